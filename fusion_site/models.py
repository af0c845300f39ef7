from django.contrib.auth.models import AbstractUser


class Researcher(AbstractUser):
    """Someone who signs in. Participants have links instead."""
