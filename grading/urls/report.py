from django.urls import path

from grading.views import report

urlpatterns = [
    path("studies/<int:study_id>/report/", report.report, name="report"),
    path("studies/<int:study_id>/report/files/<path:name>", report.report_file, name="report_file"),
    path(
        "studies/<int:study_id>/report/raw/<slug:name>.<slug:extension>", report.raw_file, name="report_raw"
    ),
    path("studies/<int:study_id>/report/identities.csv", report.identities, name="report_identities"),
    path("studies/<int:study_id>/items/<int:item_id>/", report.item, name="report_item"),
]
