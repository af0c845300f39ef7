from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="form_page.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", LoginView.as_view(template_name="form_page.html"), name="account"),
    path("collections/<int:collection_id>/members/", LoginView.as_view(), name="members"),
    path("", include("ordering.urls")),
    path("", include("grading.urls")),
]
