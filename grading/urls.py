from django.urls import path

from ordering.views.lazy import views_in

view = views_in("grading.views")

urlpatterns = [
    # Participants' addresses come first, because nearly every request is for one of them.
    path("p/<slug:token>/", view("work.enter"), name="enter"),
    path("join/<slug:token>/", view("join.join"), name="join"),
    path("work/<slug:key>/", view("work.work"), name="work"),
    path("work/<slug:key>/next/", view("work.next_work"), name="next_work"),
    path("work/<slug:key>/answer/", view("work.answer"), name="answer"),
    path("work/<slug:key>/consent/", view("work.give_consent"), name="consent"),
    path("work/<slug:key>/check/", view("work.answer_check"), name="answer_check"),
    path("work/<slug:key>/replies/", view("work.give_replies"), name="replies"),
    path("work/<slug:key>/here/", view("work.here"), name="here"),
    path("work/<slug:key>/leave/", view("work.leave"), name="leave"),
    path("work/<slug:key>/withdraw/", view("work.withdraw"), name="withdraw"),
    path("work/<slug:key>/sources/<slug:task_key>/<int:number>/", view("work.source"), name="source"),
    path("collections/<int:collection_id>/studies/", view("studies.study_list"), name="studies"),
    path("collections/<int:collection_id>/studies/new/", view("studies.new_study"), name="new_study"),
    path("studies/<int:study_id>/", view("dashboard.dashboard"), name="study"),
    path("studies/<int:study_id>/comments/", view("dashboard.comments"), name="study_comments"),
    path("studies/<int:study_id>/design/", view("studies.design"), name="study_design"),
    path("studies/<int:study_id>/design/adopt/", view("budget.adopt"), name="adopt_design"),
    path("studies/<int:study_id>/study.toml", view("studies.download"), name="study_file"),
    path("studies/<int:study_id>/questions/", view("questions.questions"), name="study_questions"),
    path("studies/<int:study_id>/checks/", view("questions.checks"), name="study_checks"),
    path(
        "studies/<int:study_id>/questionnaire/", view("questions.questionnaire"), name="study_questionnaire"
    ),
    path("studies/<int:study_id>/summaries/", view("studies.summaries"), name="study_summaries"),
    path("studies/<int:study_id>/state/", view("studies.change_state"), name="study_state"),
    path("studies/<int:study_id>/delete/", view("studies.delete"), name="delete_study"),
    path("studies/<int:study_id>/preview/order/", view("preview.preview_order"), name="preview_order"),
    path("studies/<int:study_id>/preview/grade/", view("preview.preview_grade"), name="preview_grade"),
    path(
        "studies/<int:study_id>/preview/sources/<int:set_id>/<int:number>/",
        view("preview.preview_source"),
        name="preview_source",
    ),
    path("studies/<int:study_id>/participants/", view("participants.participant_list"), name="participants"),
    path("studies/<int:study_id>/crowd/", view("crowd.crowd"), name="crowd"),
    path("studies/<int:study_id>/payment/", view("crowd.pay"), name="pay"),
    path("studies/<int:study_id>/payment/statuses/", view("crowd.import_statuses"), name="import_statuses"),
    path("studies/<int:study_id>/bonuses.txt", view("crowd.bonuses"), name="bonuses"),
    path("studies/<int:study_id>/payment.csv", view("crowd.payment"), name="payment"),
    path("participants/<int:participant_id>/", view("participants.detail"), name="participant"),
    path("participants/<int:participant_id>/change/", view("participants.change"), name="change_participant"),
    path("participants/<int:participant_id>/erase/", view("participants.erase"), name="erase_participant"),
    path("studies/<int:study_id>/wording/", view("wording.wording"), name="study_wording"),
    path("collections/<int:collection_id>/grades/", view("imported.import_grades"), name="import_grades"),
    path("imports/<int:job_id>/grades/", view("imported.preview_grades"), name="grades_preview"),
    path("studies/<int:study_id>/report/", view("report.report"), name="report"),
    path("studies/<int:study_id>/report/files/<path:name>", view("report.report_file"), name="report_file"),
    path(
        "studies/<int:study_id>/report/raw/<slug:name>.<slug:extension>",
        view("report.raw_file"),
        name="report_raw",
    ),
    path("studies/<int:study_id>/report/identities.csv", view("report.identities"), name="report_identities"),
    path("studies/<int:study_id>/report/texts/", view("behind.texts"), name="report_texts"),
    path("studies/<int:study_id>/items/<int:item_id>/", view("report.item"), name="report_item"),
]
