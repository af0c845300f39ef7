from django.contrib.auth.views import LogoutView
from django.urls import include, path

from fusion_site.accounts.views import account, entry, members
from fusion_site.server import errors, health
from ordering.views.lazy import View

urlpatterns = [
    # First, because the answer round is the commonest request and patterns are tried in turn.
    path("", include("grading.urls")),
    path("", include("ordering.urls")),
    path("sign-in/", entry.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("once/<int:researcher_id>/<token>/", entry.sign_in_once, name="sign_in_once"),
    path("invitation/<token>/", entry.invitation, name="invitation"),
    path("reset/<uidb64>/<token>/", entry.ResetPassword.as_view(), name="reset_password"),
    path("account/", account.account, name="account"),
    path("account/tokens/", account.make_token, name="make_token"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke_token"),
    path("researchers/", account.researchers, name="researchers"),
    path("researchers/<int:researcher_id>/reset/", account.make_reset_link, name="make_reset_link"),
    path("collections/<int:collection_id>/members/", members.members, name="members"),
    path(
        "collections/<int:collection_id>/members/<int:researcher_id>/remove/",
        members.remove,
        name="remove_member",
    ),
    path(
        "collections/<int:collection_id>/invitations/<int:invitation_id>/withdraw/",
        members.withdraw,
        name="withdraw_invitation",
    ),
    path("api/<path:route>", View("fusion_site.api.entry.enter"), name="api"),
    path("health/", health.health, name="health"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
