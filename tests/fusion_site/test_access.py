"""Who may reach each URL. A new URL fails here until it is given a rule."""

from django.db import transaction
from django.test import Client
from django.urls import reverse

from fusion_site.models import Researcher
from grading.people.participants import link
from tests.factories import make_participant, make_study
from tests.fusion_site.world import named_patterns, populate

FORM_TYPE = "application/x-www-form-urlencoded"

EVERYONE = {"anonymous", "participant", "another study's participant", "another researcher", "owner"}
RESEARCHERS = {"another researcher", "owner"}
ADMINISTRATORS = MEMBERS = {"owner"}
THAT_PARTICIPANT = {"participant"}

RULES = [
    (EVERYONE, "sign_in health"),
    # These hold a secret, which is what lets a visitor in.
    (EVERYONE, "enter join invitation sign_in_once reset_password"),
    (THAT_PARTICIPANT, "work next_work answer answer_check source consent replies here leave withdraw"),
    (RESEARCHERS, "collections account make_token sign_out"),
    ({"owner"}, "revoke_token"),
    (set(), "api"),  # No cookie counts there. Its routes are walked in api/test_api_access.py.
    (ADMINISTRATORS, "researchers make_reset_link"),
    (MEMBERS, "members remove_member withdraw_invitation"),
    (MEMBERS, "collection collection_settings collection_delete download download_shuffled"),
    (MEMBERS, "upload upload_orderings upload_references import import_decide import_grades grades_preview"),
    (MEMBERS, "set set_delete document document_sentences summary summary_new summary_edit summary_delete"),
    (MEMBERS, "upload_texts upload_scores rows_preview import_undo set_rename system_rename"),
    (MEMBERS, "document_new document_edit document_delete"),
    (MEMBERS, "run fuse fused train activity job job_status job_cancel job_again"),
    (MEMBERS, "fused_texts summary_text"),
    (MEMBERS, "adopt_design"),
    (MEMBERS, "systems download_orderings system system_orderings system_weights system_fill system_delete"),
    (
        MEMBERS,
        "studies new_study study study_comments study_design study_summaries study_state study_wording",
    ),
    (MEMBERS, "delete_study preview_order preview_grade preview_source crowd payment"),
    (
        MEMBERS,
        "study_file study_questions study_checks study_questionnaire pay bonuses import_statuses",
    ),
    (MEMBERS, "participants participant change_participant erase_participant"),
    (MEMBERS, "report report_file report_raw report_identities report_item report_texts"),
]
ALLOWED = {name: visitors for visitors, names in RULES for name in names.split()}


def cookies_of_visitors(world):
    colleague = Researcher.objects.create_user("another")
    stranger = make_participant(make_study(colleague.collections.create(name="Another"), sets=1))
    browsers = {visitor: Client() for visitor in EVERYONE}
    browsers["participant"].get(link(world.annotator.token))
    browsers["another study's participant"].get(link(stranger.token))
    browsers["another researcher"].force_login(colleague)
    browsers["owner"].force_login(world.owner)
    return {
        visitor: browser.cookies.output(attrs=[""], header="", sep=";")
        for visitor, browser in browsers.items()
    }


@transaction.atomic
def visit(method, url, cookies, **options):
    """A request that leaves nothing changed."""
    form = "action=exclude" * (method == "POST")  # One view is not found without an action.
    response = Client(**options).generic(method, url, form, FORM_TYPE, HTTP_COOKIE=cookies)
    transaction.set_rollback(True)
    return response


def is_let_in(response):
    is_sent_to_sign_in = response.get("Location", "").startswith(f"{reverse('sign_in')}?next=")
    return response.status_code not in (401, 403, 404, 405) and not is_sent_to_sign_in


def test_every_url_has_a_rule():
    assert {name for name, _ in named_patterns()} == set(ALLOWED)


def test_every_url_lets_in_only_those_whom_its_rule_names(db, tmp_path):
    world = populate(tmp_path, reports=False)
    cookies = cookies_of_visitors(world)
    let_in, forgeable, guessable = {}, [], []
    for name, parameters in named_patterns():
        url = world.url(name, parameters)
        let_in[name] = {
            visitor
            for visitor in EVERYONE
            if any(is_let_in(visit(method, url, cookies[visitor])) for method in ("GET", "POST"))
        }
        forged = (visit("POST", url, cookies[visitor], enforce_csrf_checks=True) for visitor in let_in[name])
        if any(response.status_code not in (403, 405) for response in forged):
            forgeable.append(name)
        if "token" in parameters and is_let_in(visit("GET", f"{url[:-1]}0/", "")):
            guessable.append(name)
    assert let_in == ALLOWED
    assert (forgeable, guessable) == ([], [])
