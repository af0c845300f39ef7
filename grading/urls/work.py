from django.urls import path

from grading.views import join, work

urlpatterns = [
    path("p/<slug:token>/", work.enter, name="enter"),
    path("join/<slug:token>/", join.join, name="join"),
    path("work/<slug:key>/", work.work, name="work"),
    path("work/<slug:key>/next/", work.next_work, name="next_work"),
    path("work/<slug:key>/answer/", work.answer, name="answer"),
    path("work/<slug:key>/sources/<slug:task_key>/<int:number>/", work.source, name="source"),
]
