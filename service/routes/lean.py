"""Routes that validate their own input.

FastAPI's dependency solving costs more than a whole turn. These endpoints take the bare request,
check it with pydantic, and declare for the OpenAPI document what they take.
"""

from collections.abc import Callable, Coroutine
from typing import Any

import msgspec
from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import TypeAdapter

from dialogue_core.errors import InputError
from dialogue_engine.validation import Validator
from service.http.problems import MEDIA_TYPE
from service.http.schema import SessionAddress
from service.http.session_ids import MAX_ID_LENGTH
from service.runtime import Runtime

SCHEMAS = "#/components/schemas/"

_MEANINGS = {
    400: "The Host is not allowed",
    401: "The key is missing or wrong",
    404: "There is no such thing",
    408: "The body came too slowly",
    409: "It conflicts with the session, or the stored session cannot be read",
    410: "The session is gone",
    413: "The body is too large",
    415: "The body is not JSON",
    422: "The input is wrong, and `detail` says how",
    503: "Try again after `Retry-After` seconds",
}
_encode = msgspec.json.Encoder().encode
_addresses = Validator(SessionAddress)

SESSION_ID = {
    "name": "id",
    "in": "path",
    "required": True,
    "description": "Chosen by the client.",
    "example": "s1",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_ID_LENGTH},
}


class LeanRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def runtime_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


def session_id(request: Request) -> str:
    return _addresses.from_python(request.path_params)["id"]


def flag(request: Request, name: str) -> bool:
    if not request.scope["query_string"]:
        return False
    try:
        return _booleans.validate_python(request.query_params.get(name, False))
    except ValueError:
        raise InputError(f"{name} must be true or false") from None


_booleans = TypeAdapter(bool)


def json_response(content: object, status: int = 200) -> Response:
    return Response(_encode(content), status, media_type="application/json")


def takes(shape: type, examples: dict[str, Any], required: bool = True) -> dict[str, Any]:
    """The OpenAPI description of a JSON body."""
    content = {
        "schema": {"$ref": SCHEMAS + shape.__name__},
        "examples": {name: {"value": value} for name, value in examples.items()},
    }
    return {"requestBody": {"required": required, "content": {"application/json": content}}}


def may_fail(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": {"$ref": SCHEMAS + "Problem"}}}
    return {
        status: {"description": _MEANINGS[status], "content": content}
        for status in (400, 401, 408, 413, 415, *statuses)
    }
