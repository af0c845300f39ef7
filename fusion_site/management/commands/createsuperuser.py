from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from fusion_site.accounts.invitations import adopt_collections
from fusion_site.models import Researcher


class Command(createsuperuser.Command):
    help = "Make an administrator's account."

    def handle(self, *args: Any, **options: Any) -> None:
        is_first = not Researcher.objects.exists()
        super().handle(*args, **options)
        if is_first:
            adopt_collections(Researcher.objects.earliest("id"))
