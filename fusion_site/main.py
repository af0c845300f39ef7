"""The one entry point, behind both `seriatim` and `manage.py`."""

import os
import sys


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "fusion_site.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
