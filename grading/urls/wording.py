from django.urls import path

from grading.views import wording

urlpatterns = [
    path("studies/<int:study_id>/wording/", wording.wording, name="study_wording"),
]
