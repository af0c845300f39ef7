from django.urls import path
from django.views import View

urlpatterns = [
    path("studies/<int:study_id>/report/", View.as_view(), name="report"),
]
