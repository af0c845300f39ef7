"""Assemble the API's routers, its errors, and the OpenAPI document that describes them."""

from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import URLResolver
from django.urls.resolvers import RoutePattern
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser
from pydantic_core import from_json

from fusion_site.api import asking, collections, imports, jobs, results, studies
from fusion_site.server import errors
from ordering.corpus import InputError

KEY_HEADER = "Idempotency-Key"
KEY_ADVICE = "Give each request a new random one, and the same one if you send it again: it then acts once."


class StrictJson(Parser):
    """This parser refuses NaN and halves of characters, which no database takes."""

    def parse_body(self, request: HttpRequest) -> Any:
        return from_json(request.body, allow_inf_nan=False)


# django-ninja's own page of documentation would load its scripts from another site.
api = NinjaAPI(title="Seriatim", version=version("seriatim"), openapi_url=None, parser=StrictJson())
for subject in collections, imports, jobs, studies, asking, results:
    api.add_router("", subject.router, tags=[subject.__name__.rpartition(".")[2]])
api.add_exception_handler(Http404, errors.not_found)  # type: ignore[arg-type]


@api.exception_handler(InputError)
def refuse(request: HttpRequest, error: InputError) -> HttpResponse:
    return JsonResponse({"error": str(error)}, status=HTTPStatus.BAD_REQUEST)


@api.exception_handler(HttpError)
def refuse_unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return JsonResponse({"error": f"{error}: {error.__cause__}."}, status=error.status_code)


@api.exception_handler(ValidationError)
def refuse_field(request: HttpRequest, error: ValidationError) -> HttpResponse:
    """Refuse a request by its first invalid field.

    An error's `loc` has the part of the request, the route's parameter, and then perhaps the field.
    """
    problem = error.errors[0]
    field = problem["loc"][:3][-1]
    is_unknown = problem["type"] == "extra_forbidden"
    return refuse(
        request, InputError(f"There is no option “{field}”." if is_unknown else f"{field}: {problem['msg']}.")
    )


_resolver = URLResolver(RoutePattern(""), api.urls[0])


def respond(request: HttpRequest, route: str) -> HttpResponse:
    match = _resolver.resolve(route)
    response: HttpResponse = match.func(request, **match.kwargs)
    if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED:
        return response
    allowed = response["Allow"]
    return JsonResponse(
        {"error": f"This route takes {allowed}."}, status=response.status_code, headers={"Allow": allowed}
    )


@cache
def document() -> dict[str, Any]:
    """Describe the routes, with what `entry` asks of them all."""
    described = api.get_openapi_schema(path_prefix=errors.API_PATH)
    described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    text = {"type": "string"}
    key = {"name": KEY_HEADER, "in": "header", "required": True, "description": KEY_ADVICE, "schema": text}
    refusal = {"application/json": {"schema": {"type": "object", "properties": {"error": text}}}}
    for operations in described["paths"].values():
        for method, operation in operations.items():
            operation["parameters"] += [key] * (method == "post")
            operation["responses"]["default"] = {"description": "Why it was refused.", "content": refusal}
    return described | {"security": [{"token": []}]}
