from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from fusion_site.accounts import invitations, tokens
from fusion_site.models import Researcher
from fusion_site.server import serving
from grading.models import Study
from grading.people import participants
from ordering import addresses
from ordering.management.base import FileCommand

LABEL = "Demo visitor"
TOKEN_NOTE = "Printed by the demo"


class Command(FileCommand):
    help = (
        "Serve a sample study, in a data folder of its own. Each start prints fresh links to the same work."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=addresses.DEFAULT_PORT, help="default: %(default)s")

    def handle(self, *args: Any, port: int, **_: Any) -> None:
        serving.serve(greet, port=port)


def greet(url: str) -> Iterator[str]:
    from fusion_site.management.sample import create_sample_study

    researcher = Researcher.objects.filter(username="demo").first() or Researcher.objects.create_superuser(
        "demo"
    )
    study = Study.objects.filter(participants__kind="simulated").first() or create_sample_study(researcher)
    yield f"Researcher: {url}{invitations.sign_in_link(researcher)}"
    for role in ("annotator", "judge"):
        roles = participants.ROLES[role]
        if visitor := study.participants.filter(label=LABEL, **roles).first():
            token = participants.reissue(visitor)
        else:
            [(visitor, token)] = participants.invite(study, 1, labels=[LABEL], **roles)
        yield f"{role.capitalize()}: {url}{participants.link(token)}"
    researcher.tokens.filter(note=TOKEN_NOTE).delete()
    yield f"Token: {tokens.issue(researcher, TOKEN_NOTE)}"
