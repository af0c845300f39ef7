from django.urls import path
from django.views import View

urlpatterns = [
    path("work/<key>/", View.as_view(), name="work"),
]
