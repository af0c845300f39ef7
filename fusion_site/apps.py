from django.apps import AppConfig


class FusionSiteConfig(AppConfig):
    name = "fusion_site"

    def ready(self) -> None:
        # Makes ours the app that `shared_task` sends through.
        import fusion_site.celery  # noqa: F401
