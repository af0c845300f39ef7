from django.urls import path
from django.views import View

urlpatterns = [
    path("studies/<int:study_id>/wording/", View.as_view(), name="study_wording"),
]
