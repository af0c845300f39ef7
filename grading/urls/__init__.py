from grading.urls import imported, report, studies, wording, work

urlpatterns = [
    *studies.urlpatterns,
    *wording.urlpatterns,
    *imported.urlpatterns,
    *report.urlpatterns,
    *work.urlpatterns,
]
