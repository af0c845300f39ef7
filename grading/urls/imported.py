from django.urls import path

from grading.views import imported

urlpatterns = [
    path("collections/<int:collection_id>/grades/", imported.import_grades, name="import_grades"),
]
