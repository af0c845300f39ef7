"""This is the one entry point, behind both `seriatim` and `manage.py`."""

import gc
import os
import sys

import django
from django.conf import settings
from django.core.management import ManagementUtility, get_commands, load_command_class
from django.core.management.base import BaseCommand
from django.db import DatabaseError

from fusion_site.storage import datafolder, disk
from ordering.corpus import InputError
from ordering.management.base import DatabaseCommand

COMMAND_GROUPS = {
    "Start": ["demo", "serve"],
    "Work on files": ["convert", "fuse", "shuffle", "order", "evaluate", "train", "agreement"],
    "Work on the database": [
        "import",
        "undo",
        "edit",
        "run",
        "study",
        "report",
        "createsuperuser",
        "token",
        "backup",
        "restore",
        "worker",
    ],
}
# These use no settings, models or templates, and setting those up would take longer than their work.
WITHOUT_SITE = {"convert", "fuse", "shuffle", "order", "evaluate", "train"}
# So may `serve` and `demo`. For any other command, a missing data folder means a mistyped setting.
MAY_BEGIN_A_SITE = {"import", "restore", "worker", "createsuperuser", "migrate"}
ACCOUNT_COMMANDS = {"createsuperuser", "changepassword"}


class Seriatim(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        lines = [f"usage: {self.prog_name} COMMAND [--help] ..."]
        for heading, names in COMMAND_GROUPS.items():
            lines += ["", f"{heading}:"]
            lines += [f"  {name:<15} {self.first_sentence(name)}" for name in names if name in get_commands()]
        return "\n".join(lines)

    def first_sentence(self, name: str) -> str:
        return " ".join(super().fetch_command(name).help.split()).split(". ")[0].rstrip(".")

    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        if {"help", "--help", "-h"}.isdisjoint(self.argv[1:2] + self.argv[-1:]):
            prepare_for(subcommand, command)
        return command


def prepare_for(name: str, command: BaseCommand) -> None:
    if name in MAY_BEGIN_A_SITE:
        datafolder.create()
    if isinstance(command, DatabaseCommand) or name in ACCOUNT_COMMANDS:
        from fusion_site.storage import presence, schema

        if name not in MAY_BEGIN_A_SITE:
            schema.require_data()
        schema.migrate()
        presence.announce()


def main() -> None:
    # Imports make many objects and no garbage. At the usual 700, looking for it takes a fifth of the start.
    gc.set_threshold(50_000)
    os.environ["DJANGO_SETTINGS_MODULE"] = "fusion_site.settings"
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version

        print(version("seriatim"))
        return
    if sys.argv[1:2] == ["demo"]:
        home = str(datafolder.locate() / "demo")
        os.environ.update(SERIATIM_HOME=home, DATABASE_URL="", REDIS_URL="", SERIATIM_URL="")
    try:
        if sys.argv[1:2] and sys.argv[1] in WITHOUT_SITE:
            settings.configure()
            load_command_class("ordering", sys.argv[1]).run_from_argv(sys.argv)
        else:
            django.setup()
            Seriatim(sys.argv).execute()
    except InputError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:  # Libraries wrap a failed write in errors of their own.
        if disk.is_full(error):
            sys.exit("The disk is full. Free some space, and run the command again.")
        if isinstance(error, DatabaseError):
            sys.exit(f"The database cannot be used: {error}")
        raise
