from django.urls import path

from grading.views import dashboard, participants, preview, studies

urlpatterns = [
    path("collections/<int:collection_id>/studies/", studies.study_list, name="studies"),
    path("collections/<int:collection_id>/studies/new/", studies.new_study, name="new_study"),
    path("studies/<int:study_id>/", dashboard.dashboard, name="study"),
    path("studies/<int:study_id>/comments/", dashboard.comments, name="study_comments"),
    path("studies/<int:study_id>/design/", studies.design, name="study_design"),
    path("studies/<int:study_id>/summaries/", studies.summaries, name="study_summaries"),
    path("studies/<int:study_id>/state/", studies.change_state, name="study_state"),
    path("studies/<int:study_id>/delete/", studies.delete, name="delete_study"),
    path("studies/<int:study_id>/preview/order/", preview.preview_order, name="preview_order"),
    path("studies/<int:study_id>/preview/grade/", preview.preview_grade, name="preview_grade"),
    path(
        "studies/<int:study_id>/preview/sources/<int:summary_id>/<int:number>/",
        preview.preview_source,
        name="preview_source",
    ),
    path("studies/<int:study_id>/participants/", participants.participant_list, name="participants"),
    path("studies/<int:study_id>/crowd/", participants.crowd, name="crowd"),
    path("studies/<int:study_id>/payment.csv", participants.payment, name="payment"),
    path("participants/<int:participant_id>/", participants.detail, name="participant"),
    path("participants/<int:participant_id>/change/", participants.change, name="change_participant"),
    path("participants/<int:participant_id>/erase/", participants.erase, name="erase_participant"),
]
