from django.urls import path
from django.views import View

urlpatterns = [
    path("collections/<int:collection_id>/grades/", View.as_view(), name="import_grades"),
]
