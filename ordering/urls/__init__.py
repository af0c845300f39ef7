from ordering.urls import jobs, runs, texts

urlpatterns = [*texts.urlpatterns, *runs.urlpatterns, *jobs.urlpatterns]
