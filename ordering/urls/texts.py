from django.urls import path

from ordering.views import browsing, deleting, editing, uploads

COLLECTION = "collections/<int:collection_id>"

urlpatterns = [
    path("", uploads.home, name="collections"),
    path(f"{COLLECTION}/", browsing.collection_page, name="collection"),
    path(f"{COLLECTION}/settings/", editing.collection_settings, name="collection_settings"),
    path(f"{COLLECTION}/delete/", deleting.delete_collection, name="collection_delete"),
    path(f"{COLLECTION}/download/", browsing.download, {"shuffled": False}, name="download"),
    path(f"{COLLECTION}/shuffled/", browsing.download, {"shuffled": True}, name="download_shuffled"),
    path(f"{COLLECTION}/upload/", uploads.texts, name="upload"),
    path(f"{COLLECTION}/orderings/", uploads.orderings, name="upload_orderings"),
    path(f"{COLLECTION}/references/", uploads.references, name="upload_references"),
    path("imports/<int:job_id>/", uploads.outcome, name="import"),
    path("imports/<int:job_id>/decide/", uploads.decide, name="import_decide"),
    path("sets/<int:set_id>/", browsing.set_page, name="set"),
    path("sets/<int:set_id>/delete/", deleting.delete_set, name="set_delete"),
    path("sets/<int:set_id>/pick/", editing.new_summary, name="summary_new"),
    path("documents/<int:document_id>/", editing.document_page, name="document"),
    path("documents/<int:document_id>/sentences/", editing.document_sentences, name="document_sentences"),
    path("summaries/<int:summary_id>/edit/", editing.edit_summary, name="summary_edit"),
    path("summaries/<int:summary_id>/delete/", deleting.delete_summary, name="summary_delete"),
]
