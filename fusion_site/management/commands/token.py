from typing import Any

from django.core.management.base import CommandParser

from fusion_site.accounts import tokens
from fusion_site.models import Researcher
from ordering.management.base import DatabaseCommand
from ordering.management.lookup import find_researcher


class Command(DatabaseCommand):
    help = "Print a new token, with which a script acts as a researcher. Their account page revokes it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--note", default="", help="what it is for, as the account page will show")

    def handle(self, *args: Any, username: str, note: str, **_: Any) -> None:
        self.stdout.write(tokens.issue(Researcher.objects.get(id=find_researcher(username)), note))
