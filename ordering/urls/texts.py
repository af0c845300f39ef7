from django.urls import path
from django.views import View

urlpatterns = [
    path("", View.as_view(), name="collections"),
    path("collections/<int:collection_id>/", View.as_view(), name="collection"),
    path("sets/<int:set_id>/", View.as_view(), name="set"),
    path("collections/<int:collection_id>/upload/", View.as_view(), name="upload"),
]
