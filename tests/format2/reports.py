"""Prints the JSON report of each study that it is given, on a line of its own.

One process runs the command for them all, since starting takes far longer than a small report does.
"""

import os
import sys

import django
from django.core.management import call_command

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "fusion_site.settings"
    django.setup()
    for study in sys.argv[1:]:
        call_command("report", study, "--json")
