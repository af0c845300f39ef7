from django.urls import path
from django.views import View

urlpatterns = [
    path("collections/<int:collection_id>/studies/", View.as_view(), name="studies"),
    path("studies/<int:study_id>/", View.as_view(), name="study"),
    path("studies/<int:study_id>/participants/", View.as_view(), name="participants"),
    path("studies/<int:study_id>/design/", View.as_view(), name="study_design"),
    path("studies/<int:study_id>/crowd/", View.as_view(), name="crowd"),
]
