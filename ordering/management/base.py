"""These are the base classes of all our commands."""

import io
import re
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from ordering.corpus import InputError


class FileCommand(BaseCommand):
    """A `FileCommand` needs no database. Bad input ends it with a message, not a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, *args: Any, **options: Any) -> CommandParser:
        parser = super().create_parser(*args, **options)
        # As from Python 3.13 on, so that “--scale -2-2” is an option and its value.
        parser._negative_number_matcher = re.compile(r"-\.?\d")
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        # Results are files: UTF-8 whatever the locale, and with the line ends that we write, on Windows too.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from error


class DatabaseCommand(FileCommand):
    """A `DatabaseCommand` works on the site's database, which `main()` makes ready first."""
