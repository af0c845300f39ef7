from django.urls import path

from ordering.views import jobs

urlpatterns = [
    path("collections/<int:collection_id>/activity/", jobs.activity, name="activity"),
    path("jobs/<int:job_id>/", jobs.detail, name="job"),
    path("jobs/<int:job_id>/status/", jobs.status, name="job_status"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job_cancel"),
    path("jobs/<int:job_id>/again/", jobs.run_again, name="job_again"),
]
