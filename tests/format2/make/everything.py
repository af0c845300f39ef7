"""The order in which it all happened."""

import datetime as dt

from django.db import connection
from django.db.models import F
from django.test import Client

from fusion_site.accounts import invitations
from fusion_site.models import Invitation, Researcher
from grading.models import Assignment, Study
from ordering.jobs import worker
from ordering.models import Collection
from ordering.store.imports import starting, uploads
from tests.format2.make import designed, imported, keeping, offline, texts
from tests.format2.make.commands import imports, table
from tests.format2.make.people import choices, people

PASSWORDS = {"owner": "the owner's password", "colleague": "a colleague's password"}


def make_researchers(news):
    owner = Researcher.objects.create_superuser("owner", password=PASSWORDS["owner"])
    news.members.add(owner, Researcher.objects.create_user("colleague", password=PASSWORDS["colleague"]))
    invitation = invitations.invite(news, owner, "A third researcher")
    Invitation.objects.update(expires=dt.datetime(2200, 1, 1, tzinfo=dt.UTC))
    client = Client(HTTP_HOST="localhost")
    client.force_login(owner)
    return client, invitation


def queue_an_import():
    """No worker gets to it before the upgrade."""
    path = table("Queued.csv", imported.rows(imported.ABSENT[:2], errors=range(5, -1, -1)))
    meaning = {"scale": {"": "0-5"}, "better": {"": "lower"}, "ranks": False, "model_judges": []}
    arguments = {"name": "", "column": None, "question": None, "questions": [], "mapping": {}, **meaning}
    with uploads.packed(uploads.files_at([path])) as package:
        return starting.start(Collection.objects.get(name="Elsewhere"), "import_grades", package, **arguments)


def make(site):
    keeping.keep_release()
    client, invitation = make_researchers(texts.make_news())
    texts.make_texts()
    designed.make_default()
    designed.make_closed_studies()
    designed.make_studies_of_texts()
    designed.make_drafts()
    crowd = designed.make_crowd()
    imported.make_placeholders()
    imported.make_scales()
    imported.make_models()
    imported.read_back(client)
    offline.work_offline(site, designed.make_open_studies())
    # Every lease has run out by the time of a test, so it must have for the exports too.
    Assignment.objects.update(expires=F("expires") - dt.timedelta(hours=2))
    client.get(f"/studies/{Study.objects.get(name='Numerals').id}/report/")
    worker.drain()
    studies, refitted = keeping.keep_exports(client), keeping.keep_weights(client)
    connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
    queued = queue_an_import()
    keeping.keep_databases(site)
    keeping.keep_facts(
        {
            "passwords": PASSWORDS,
            "invitation": invitation,
            "crowd_link": f"/join/{crowd.crowd_token}/",
            "queued_job": queued.id,
            "collections": {
                each.name: {"id": each.id, "systems": dict(each.systems.values_list("name", "id"))}
                for each in Collection.objects.order_by("id")
            },
            "refitted": refitted,
            "imports": imports,
            "studies": studies,
            "people": people,
            "choices": choices,
        }
    )
