"""These are the options of `seriatim study ask`, which match `study.ask` and `ChatModel` in Python."""

import json
from argparse import ArgumentParser
from contextlib import suppress
from functools import partial
from typing import Any

from grading.asking.judges import ChatModel
from grading.asking.run import Asked, ask
from grading.models import Study
from grading.work.model_desk import ModelDesk
from ordering.corpus import InputError

RUN_OPTIONS = ("name", "at_once", "limit", "retry", "dry_run")


def add_model_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="its name on the server")
    parser.add_argument(
        "--url", required=True, help="such as http://127.0.0.1:8080/v1; any key goes in OPENAI_API_KEY"
    )
    parser.add_argument("--name", help="its name in the report (default: that on the server)")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        dest="model_settings",
        metavar="NAME=VALUE",
        help="such as max_tokens=500, temperature=null, timeout=60, retries=2 or schema=false",
    )
    at_once = f"how many calls are made at once (default: {ChatModel.usual_calls_at_once})"
    parser.add_argument("--at-once", type=int, metavar="N", help=at_once)
    parser.add_argument("--limit", type=int, metavar="N", help="make at most so many calls")
    parser.add_argument("--retry", action="store_true", help="also ask again where a reply was unusable")
    parser.add_argument("--dry-run", action="store_true", help="count the calls and print a prompt")


def ask_model(study: Study, options: dict[str, Any]) -> Asked:
    model = ChatModel(options["model"], url=options["url"], **dict(map(_setting, options["model_settings"])))
    return ask(partial(ModelDesk, study), model, **{name: options[name] for name in RUN_OPTIONS})


def _setting(typed: str) -> tuple[str, Any]:
    """Split NAME=VALUE, and read the value as JSON or else as plain text."""
    name, equals, value = typed.partition("=")
    if not equals or name in ("name", "url", "api_key"):
        raise InputError("--set takes NAME=VALUE, such as max_tokens=500. A key goes in OPENAI_API_KEY.")
    with suppress(ValueError):
        return name, json.loads(value)
    return name, value
