from django.urls import path

from ordering.views import runs, summary, systems

urlpatterns = [
    path("collections/<int:collection_id>/run/", runs.run, name="run"),
    path("collections/<int:collection_id>/fuse/", runs.fuse, name="fuse"),
    path("collections/<int:collection_id>/train/", runs.train, name="train"),
    path("fusions/<int:job_id>/", runs.fused, name="fused"),
    path("collections/<int:collection_id>/systems/", systems.overview, name="systems"),
    path(
        "collections/<int:collection_id>/systems/orderings/", systems.download_all, name="download_orderings"
    ),
    path("systems/<int:system_id>/", systems.detail, name="system"),
    path("systems/<int:system_id>/orderings/", systems.download, name="system_orderings"),
    path("systems/<int:system_id>/weights/", systems.weights, name="system_weights"),
    path("systems/<int:system_id>/fill/", systems.fill, name="system_fill"),
    path("systems/<int:system_id>/delete/", systems.delete, name="system_delete"),
    path("summaries/<int:summary_id>/", summary.summary_page, name="summary"),
]
