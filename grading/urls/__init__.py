from grading.urls import imported, report, studies, wording, work

urlpatterns = [
    *work.urlpatterns,  # First, because nearly every request is for one of these.
    *studies.urlpatterns,
    *wording.urlpatterns,
    *imported.urlpatterns,
    *report.urlpatterns,
]
