from celery import shared_task
from django.db import connection

from ordering.jobs import queue, worker


@shared_task(name=queue.WAKE_TASK, ignore_result=True)
def work() -> None:
    """Do all queued work.

    The message that calls this names no job, so losing or repeating it does no harm.
    """
    try:
        worker.drain()
    finally:
        # An idle worker keeps no connection, so a restart of the database leaves it none that is dead.
        connection.close()
