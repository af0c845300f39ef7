"""A script's mistakes in asking a model or inviting people get a message that names the cause."""

import functools

import pytest

from grading.models import Participant
from seriatim import ChatModel, InputError
from tests.factories import make_study
from tests.scripts import connected

URL = "http://127.0.0.1:8080/v1"


@pytest.fixture
def study(collection, owner):
    make_study(collection)
    return connected(owner).collection("News").study("Pilot")


async def awaited(screen):
    return {}


def answering(answer):
    return lambda screen: {question["key"]: answer for question in screen["questions"]}


def test_a_wrong_argument_is_refused_before_the_draft_is_fixed(collection, owner):
    make_study(collection, opened=False)
    draft = connected(owner).collection("News").study("Pilot")
    for model, options, words in [
        (awaited, {}, "is async"),
        (lambda text, question: {}, {}, "one argument, the screen: missing .* 'question'"),
        ("tiny", {}, r"ChatModel\("),
        (ChatModel, {}, r"ChatModel\("),
        (None, {}, "not None"),
        (len, {"name": None}, 'name="mine"'),
        (len, {"name": 3}, "name must be a string, not 3"),
        (len, {"at_once": "4"}, "at once, .* not '4'"),
        (len, {"limit": 0}, "limit .* not 0"),
        (len, {"retry": 3}, "True or False, not 3"),
    ]:
        with pytest.raises(InputError, match=words):
            draft.ask(model, **{"name": "mine"} | options)
    assert draft.status()["state"] == "draft"


def test_what_a_function_returned_is_named(study):
    mistakes = [
        (lambda screen: None, "returned None, not a dictionary of answers by question key"),
        (lambda screen: "Good", "returned a value of the type str, not a dictionary"),
        (lambda screen: awaited(screen), "something to await"),
        (lambda screen: {"wrong": 3}, 'dictionary lacks “.*”. One such reply: {"wrong": 3}'),
        (answering(99), 'answers. One such reply: {".*": 99}'),
    ]
    for number, (function, words) in enumerate(mistakes):
        with pytest.raises(InputError, match=words):
            study.ask(function, name=f"mine {number}", limit=2)


def test_a_decorator_may_supply_an_argument(study):
    def judge(screen, level):
        return answering(level)(screen)

    decorated = functools.wraps(judge)(lambda screen: judge(screen, 3))
    assert study.ask(decorated, name="mine", dry_run=True).planned > 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"stream": True}, "“stream” cannot be a setting. Each reply is read whole"),
        ({"n": 3}, "one reply"),
        ({"base_url": URL}, "as “url”"),
        ({"max_retries": 2}, "as “retries”"),
        ({"name": None}, "knows the model, not None"),
        ({"url": None}, "server's address"),
        ({"url": "http://127.0.0.1:port/v1"}, "server's address"),
        ({"api_key": 3}, "key must be a string"),
        ({"timeout": None}, "“timeout” .* not None"),
        ({"retries": -1}, "“retries” .* not -1"),
        ({"schema": {"type": "object"}}, "true or false"),
    ],
)
def test_a_chat_model_names_its_wrong_option(options, words):
    with pytest.raises(InputError, match=words):
        ChatModel(**{"name": "tiny", "url": URL} | options)


def test_an_invitation_names_the_role_and_the_wrong_value(study):
    for who, words in [
        ("Ann", r"judges: .* a list such as \[\"Ann\"\], not 'Ann'"),
        (2.5, "whole number .* not 2.5"),
        (True, "not True"),
        (-1, "from 0 to 2000, .* not -1"),
        (["Ann", None], "each name .* not None"),
        (["Ann", ""], "each name .* not ''"),
    ]:
        with pytest.raises(InputError, match=words):
            study.invite(who)
    assert not Participant.objects.exists()
    assert [link.note for link in study.invite({"Ann"}) + study.invite(iter(["Bo"]))] == ["Ann", "Bo"]
