from celery import shared_task

from ordering import worker


@shared_task(ignore_result=True)
def work() -> None:
    """A wake-up call. It names no job, so a lost or repeated message does no harm."""
    worker.drain()
