"""These judges answer a screen with a Python function, or with a model on a chat server."""

import inspect
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from grading.asking.exchange import LONGEST_FAILURE, Json, ModelScreen
from ordering.corpus import InputError
from ordering.output.phrases import listed

SECRET_SETTING = re.compile(r"key|secret|password|authorization|header|query|token$", re.IGNORECASE)
REFUSED_SETTINGS = {
    "model": "The model's name is given on its own, not as a setting.",
    "messages": "The messages are made from the study's screens.",
    "stream": "Each reply is read whole, so leave it out.",
    "n": "Each screen gets one reply, so leave it out.",
    "response_format": "It is made from the study's questions, and “schema” turns it off.",
    "base_url": "Give the server's address as “url”.",
    "max_retries": "Give it as “retries”.",
}
NOT_AWAITED = "Give a plain function instead, such as lambda screen: asyncio.run(judge(screen))."
UNFINISHED = {
    "length": "The reply was cut off at its limit of tokens.",
    "content_filter": "The server's content filter withheld the reply.",
}


class Said(NamedTuple):
    """A `Said` is the outcome of one call, as the caller sees it. `text` is None if no reply came."""

    text: str | None
    failure: str = ""
    version: str = ""
    # Further calls would fail in the same way.
    ends_the_run: bool = False
    # This is the likely cause, in case the study finds no answer in the text.
    hint: str = ""


class AutomaticJudge(ABC):
    name: str
    # These are stored with the study, and are published in its report.
    settings: Json
    usual_calls_at_once: int

    @abstractmethod
    def prompt(self, screen: ModelScreen, sources: list[Json]) -> str:
        """Return all that the judge would get of a screen, for a researcher to read."""

    @abstractmethod
    def reply(self, screen: ModelScreen, sources: list[Json]) -> Said:
        """Make one call. Several threads may do this at once."""


class FunctionJudge(AutomaticJudge):
    # A function may not be safe to run in several threads.
    usual_calls_at_once = 1

    def __init__(self, function: Callable[[Json], Any]) -> None:
        _check_function(function)
        self.function, self.name, self.settings = function, "", {}

    def prompt(self, screen: ModelScreen, sources: list[Json]) -> str:
        return _readable(self._plain(screen, sources))

    def reply(self, screen: ModelScreen, sources: list[Json]) -> Said:
        try:
            answer = self.function(self._plain(screen, sources))
        except Exception as error:
            # Its message may hold a secret, so only the caller is told it.
            return Said(None, f"The function raised {type(error).__name__}.\n{error}")
        if inspect.isawaitable(answer):
            if inspect.iscoroutine(answer):
                answer.close()  # Otherwise Python warns that it was never awaited.
            return Said(None, f"The function returned something to await. {NOT_AWAITED}", ends_the_run=True)
        text = json.dumps(answer, ensure_ascii=False, skipkeys=True, default=_as_plain_value)
        keys = [f"“{key}”" for key in screen.form["properties"]]
        if not isinstance(answer, dict):
            wanted = f"a dictionary of answers by question key ({listed(keys, most=3)})"
            return Said(text, f"The function returned {_described(answer)}, not {wanted}."[:LONGEST_FAILURE])
        missing = [f"“{key}”" for key in screen.form["properties"] if key not in answer]
        return Said(text, hint=f"The function's dictionary lacks {listed(missing)}." if missing else "")

    @staticmethod
    def _plain(screen: ModelScreen, sources: list[Json]) -> Json:
        asked = {"kind": screen.kind, "instructions": screen.instructions, "questions": screen.questions}
        return deepcopy(asked | screen.material | {"sources": sources})


def _check_function(function: Any) -> None:
    """Refuse what can answer no screen, before asking fixes a draft's design."""
    if function is ChatModel or isinstance(function, str):
        raise InputError('Give a chat model with its server: seriatim.ChatModel("NAME", url="ADDRESS").')
    if not callable(function):
        raise InputError(f"Give a function of one screen, or a ChatModel, not {_described(function)}.")
    if inspect.iscoroutinefunction(function):
        raise InputError(f"The function is async, and nothing here awaits it. {NOT_AWAITED}")
    try:
        # A decorator may pass on other arguments than it takes, so its own signature counts.
        inspect.signature(function, follow_wrapped=False).bind({})
    except TypeError as error:
        raise InputError(f"The function must take one argument, the screen: {error}.") from None
    except ValueError:  # Some built-in functions have no signature.
        pass


def _described(value: object) -> str:
    """Name a value by its type alone, since the value itself may hold a secret."""
    return "None" if value is None else f"a value of the type {type(value).__name__}"


class ChatModel(AutomaticJudge):
    """A `ChatModel` is a model on a server that speaks OpenAI's chat protocol.

    `url` is the server's address, such as http://127.0.0.1:8080/v1.
    `api_key` defaults to OPENAI_API_KEY. It is sent to that server alone, and neither it nor the address is
    stored. `schema=False` is for a server that cannot hold a reply to a JSON Schema. Other keywords, such as
    `max_tokens`, go into each request and into the report. The temperature is 0, and `None` leaves it out.
    """

    usual_calls_at_once = 4

    def __init__(
        self,
        name: str,
        *,
        url: str,
        api_key: str | None = None,
        timeout: float = 300,
        retries: int = 5,
        schema: bool = True,
        **settings: Any,
    ) -> None:
        try:
            import openai
        except ImportError:
            raise InputError("A chat model needs the extra “chat”: pip install 'seriatim[chat]'") from None
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"Give the name by which the server knows the model, not {name!r}.")
        if not isinstance(api_key, str | None):
            raise InputError(f"The API key must be a string, not {_described(api_key)}.")
        self._key = (api_key or os.environ.get("OPENAI_API_KEY", "")).strip()
        if not self._key.isascii() or not self._key.isprintable():
            raise InputError("The API key has characters that no key has.")
        if not _is_address(url):
            raise InputError("Give the model server's address, such as http://127.0.0.1:8080/v1.")
        if not (isinstance(timeout, int | float) and timeout > 0):
            raise InputError(f"“timeout” must be a number of seconds above 0, not {timeout!r}.")
        if type(retries) is not int or retries < 0:
            raise InputError(f"“retries” must be a whole number from 0, not {retries!r}.")
        if not isinstance(schema, bool):
            raise InputError("“schema” must be true or false. The schema is made from the study's questions.")
        self._options = _request_options(settings)
        self.name, self.settings = name, {"model": name, **self._options, "schema": schema}
        self._client = openai.OpenAI(
            base_url=url, api_key=self._key or "none", timeout=timeout, max_retries=retries
        )

    def __repr__(self) -> str:
        return f"ChatModel({self.name!r})"

    def prompt(self, screen: ModelScreen, sources: list[Json]) -> str:
        return "\n\n".join(f"[{each['role']}]\n{each['content']}" for each in _messages(screen, sources))

    def reply(self, screen: ModelScreen, sources: list[Json]) -> Said:
        said = self._call(screen, sources)
        return said._replace(
            text=said.text and self._without_key(said.text),
            failure=self._without_key(said.failure),
            version=self._without_key(said.version),
        )

    def _call(self, screen: ModelScreen, sources: list[Json]) -> Said:
        """Call the server.

        The client itself obeys a rate limit, and tries again after a time-out or a fault.
        """
        import openai

        body = {"model": self.name, "messages": _messages(screen, sources), **self._options}
        if self.settings["schema"]:
            form = {"name": "answer", "strict": True, "schema": screen.form}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        try:
            # The typed `chat.completions.create` sends the same, and takes longer to load and to run.
            return _said_in(self._client.post("/chat/completions", body=body, cast_to=object))
        except openai.APITimeoutError:
            return Said(None, "The model's server timed out.")
        except openai.APIConnectionError:
            return Said(None, "The model's server cannot be reached.", ends_the_run=True)
        except openai.APIStatusError as error:
            is_lasting = error.status_code in (401, 403, 404, 429)
            failure = f"The model's server answered with the status {error.status_code}.\n{error.message}"
            return Said(None, failure, ends_the_run=is_lasting)
        except (AttributeError, LookupError, TypeError, ValueError):
            return Said(None, "What the model's server sent is no chat completion.")

    def _without_key(self, text: str) -> str:
        """Hide the API key in a text. A short key is a placeholder, and may be a word of an answer."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _is_address(url: object) -> bool:
    if not isinstance(url, str) or not re.match(r"https?://[^/\s]", url, re.IGNORECASE):
        return False
    try:
        return urlsplit(url).port != 0
    except ValueError:
        return False


def _request_options(settings: Json) -> Json:
    for name in settings:
        if name in REFUSED_SETTINGS:
            raise InputError(f"“{name}” cannot be a setting. {REFUSED_SETTINGS[name]}")
        if SECRET_SETTING.search(name):
            raise InputError(
                f"“{name}” cannot be a setting. It may hold a secret, and settings are published."
            )
    options = {name: value for name, value in ({"temperature": 0} | settings).items() if value is not None}
    try:
        return dict(json.loads(json.dumps(options, allow_nan=False)))
    except (TypeError, ValueError) as error:
        raise InputError(f"The settings must be plain JSON: {error}.") from None


def _messages(screen: ModelScreen, sources: list[Json]) -> list[Any]:
    """Return a screen's chat messages.

    Its texts stand apart as JSON strings, which nothing in them can end.
    """
    material = ({"sources": sources} if sources else {}) | screen.material
    return [
        {"role": "system", "content": screen.instructions},
        {"role": "user", "content": _readable(material)},
    ]


def _said_in(completion: Any) -> Said:
    choice, version = completion["choices"][0], str(completion.get("model") or "")
    if refusal := choice["message"].get("refusal"):
        return Said(str(refusal), "The model refused to answer.", version)
    failure = UNFINISHED.get(choice.get("finish_reason"), "")
    return Said(str(choice["message"].get("content") or ""), failure, version)


def _readable(material: Json) -> str:
    return json.dumps(material, ensure_ascii=False, indent=1)


def _as_plain_value(value: Any) -> Any:
    """Turn numpy's and torch's numbers into Python's. Anything else becomes an object that is no answer."""
    return value.tolist() if hasattr(value, "tolist") else {"type": type(value).__name__}
