import datetime as dt

import pytest
from django.contrib.auth import get_user
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from fusion_site.accounts import invitations
from fusion_site.models import Invitation, Researcher
from ordering.models import Collection

PASSWORD = "seven herons in a row"


def sign_up(client, link, username="mira", password=PASSWORD):
    return client.post(link, {"username": username, "password1": password, "password2": password})


def new_password(password=PASSWORD):
    return {"new_password1": password, "new_password2": password}


def test_the_first_account_administers_and_adopts_collections(client, db):
    orphan = Collection.objects.create(name="Imported by a script")
    assert sign_up(client, invitations.first_account_link()).url == reverse("collections")
    researcher = get_user(client)
    assert researcher.is_superuser
    assert list(researcher.collections.all()) == [orphan]


def test_only_the_first_account_adopts_collections_when_a_command_makes_it(db):
    for name in ("first", "second"):
        Collection.objects.create(name=f"Before the {name}")
        call_command("createsuperuser", "--noinput", f"--username={name}", "--email=a@example.org")
    members = dict(Collection.objects.values_list("name", "members__username"))
    assert members == {"Before the first": "first", "Before the second": None}


def test_every_link_to_the_first_account_dies_with_it(client, db):
    earlier, later = invitations.first_account_link(), invitations.first_account_link()
    sign_up(client, later)
    assert [sign_up(Client(), link, "other").status_code for link in (earlier, later)] == [404, 404]
    assert Researcher.objects.count() == 1
    assert invitations.first_account_link() is None


@pytest.mark.parametrize("password", ["short", "password123"])
def test_a_weak_password_is_refused_and_the_link_is_kept(client, db, password):
    link = invitations.first_account_link()
    assert "password2" in sign_up(client, link, password=password).context["form"].errors
    assert sign_up(client, link).status_code == 302


def test_the_sign_in_page_says_how_to_get_the_first_account(client, db):
    assert "There is no account yet" in client.get(reverse("sign_in")).text


def test_signing_in_leads_on_only_within_the_site(client, owner):
    credentials = {"username": "owner", "password": "the owner's password"}
    assert client.post("/sign-in/?next=/account/", credentials).url == "/account/"
    assert client.post("/sign-in/?next=//elsewhere.example/", credentials).url == "/"
    client.post(reverse("sign_out"))
    assert not get_user(client).is_authenticated


def test_a_sign_in_link_works_once(client, owner):
    for _ in range(2):  # The second is made in the same second as the last sign-in.
        owner.refresh_from_db()
        link = invitations.sign_in_link(owner)
        assert client.get(link).url == "/"
        assert get_user(client) == owner
        assert Client().get(link).status_code == 404
    assert client.get(link).url == "/"


def test_a_reset_token_does_not_sign_in(client, owner):
    token = invitations.reset_link(owner).split("/")[-2]
    assert client.get(reverse("sign_in_once", args=[owner.id, token])).status_code == 404


def test_changing_a_password_needs_the_old_one_and_signs_other_browsers_out(owner, owner_client, client):
    client.force_login(owner)
    assert owner_client.post("/account/", {"old_password": "a guess", **new_password()}).status_code == 200
    owner_client.post("/account/", {"old_password": "the owner's password", **new_password()})
    assert get_user(owner_client).check_password(PASSWORD)
    assert not get_user(client).is_authenticated


def test_a_researcher_without_a_password_can_choose_one(client, db):
    client.force_login(Researcher.objects.create_user("demo"))
    client.post("/account/", new_password())
    assert get_user(client).check_password(PASSWORD)


def test_an_administrator_resets_a_password_by_a_link_that_works_once(owner, owner_client, outsider, client):
    Researcher.objects.filter(id=owner.id).update(is_superuser=True)
    link = owner_client.post(reverse("make_reset_link", args=[outsider.id])).context["link"]
    client.post(client.get(link).url, new_password())
    assert get_user(client) == outsider
    assert get_user(client).check_password(PASSWORD)
    assert Client().get(link).status_code == 404


@pytest.fixture
def invitation_link(owner_client, collection):
    return owner_client.post(reverse("members", args=[collection.id]), {"note": "For the pilot"}).context[
        "link"
    ]


def test_an_invitation_makes_one_ordinary_member(client, collection, invitation_link):
    Collection.objects.create(name="Nobody's")
    assert sign_up(client, invitation_link).url == reverse("collection", args=[collection.id])
    assert list(get_user(client).collections.all()) == [collection]
    assert not get_user(client).is_superuser
    assert sign_up(Client(), invitation_link, "another").status_code == 404


def test_a_colleague_with_an_account_joins_by_the_button_alone(client, outsider, invitation_link):
    client.force_login(outsider)
    assert "Join as outsider" in client.get(invitation_link).text
    assert not outsider.collections.exists()
    client.post(invitation_link)
    assert outsider.collections.exists()


def test_an_invitation_cannot_take_over_a_username(client, invitation_link):
    assert "username" in sign_up(client, invitation_link, "Owner").context["form"].errors


def test_an_invitation_expires(client, invitation_link):
    Invitation.objects.update(expires=timezone.now() - dt.timedelta(seconds=1))
    assert client.get(invitation_link).status_code == 404


def test_an_invitation_can_be_withdrawn(client, owner_client, collection, invitation_link):
    owner_client.post(reverse("withdraw_invitation", args=[collection.id, Invitation.objects.get().id]))
    assert client.get(invitation_link).status_code == 404


def test_a_removed_member_loses_access_and_their_invitations(client, owner_client, collection, outsider):
    collection.members.add(outsider)
    client.force_login(outsider)
    members = reverse("members", args=[collection.id])
    link = client.post(members).context["link"]
    owner_client.post(reverse("remove_member", args=[collection.id, outsider.id]))
    assert client.post(link).status_code == 404
    assert client.get(members).status_code == 404


def test_the_last_member_cannot_leave(owner, owner_client, collection):
    response = owner_client.post(reverse("remove_member", args=[collection.id, owner.id]), follow=True)
    assert "at least one member" in response.text
    assert collection.members.get() == owner


def test_the_members_page_has_a_fixed_number_of_queries(owner_client, collection, django_assert_num_queries):
    for number in range(3):
        colleague = Researcher.objects.create_user(f"colleague{number}")
        collection.members.add(colleague)
        invitations.invite(collection, colleague)
    with django_assert_num_queries(7):
        owner_client.get(reverse("members", args=[collection.id]))


def test_a_member_does_not_use_up_an_invitation(owner_client, owner, collection):
    link = invitations.invite(collection, owner)
    assert "a member already" in owner_client.post(link, follow=True).text
    assert sign_up(Client(), link).url == reverse("collection", args=[collection.id])


def test_leaving_and_removing_ask_first(owner_client, owner, outsider, collection):
    collection.members.add(outsider)
    for member, question in [(owner, "Leave <bdi>News"), (outsider, "Remove <bdi>outsider")]:
        url = reverse("remove_member", args=[collection.id, member.id])
        assert f'href="{url}"' in owner_client.get(reverse("members", args=[collection.id])).text
        assert question in owner_client.get(url).text
    assert collection.members.count() == 2
