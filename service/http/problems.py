"""Errors as `application/problem+json` (RFC 9457)."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

import msgspec
from starlette.responses import Response

from dialogue_engine.problems import ProblemType
from policies.models.folder import UnknownModelError

MEDIA_TYPE = "application/problem+json"


@dataclass
class Problem:
    type: str
    """The kind of problem, for a program to act on."""
    title: str
    status: int
    detail: str
    """The cause, fit to show to a developer."""


class RefusalError(Exception):
    """A request that is not served."""

    def __init__(
        self, kind: ProblemType, detail: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(detail)
        self.problem = Problem(kind.value, HTTPStatus(kind.status).phrase, kind.status, detail)
        self._headers = {"Retry-After": "1"} if kind.status == 503 else headers

    def response(self) -> Response:
        body = msgspec.json.encode(self.problem)
        return Response(body, self.problem.status, self._headers, MEDIA_TYPE)


def refusal_of(bad_input: Exception) -> RefusalError:
    unknown = isinstance(bad_input, UnknownModelError)
    kind = ProblemType.UNKNOWN_POLICY if unknown else ProblemType.INVALID_INPUT
    return RefusalError(kind, str(bad_input))
