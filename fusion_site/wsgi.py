from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

application = WSGIHandler()
reverse("sign_in")  # Imports every view now, so that the first visitor does not wait for it.
