from django.urls import path
from django.views import View

urlpatterns = [
    path("collections/<int:collection_id>/systems/", View.as_view(), name="systems"),
    path("collections/<int:collection_id>/run/", View.as_view(), name="run"),
    path("collections/<int:collection_id>/fuse/", View.as_view(), name="fuse"),
    path("summaries/<int:summary_id>/", View.as_view(), name="summary"),
]
