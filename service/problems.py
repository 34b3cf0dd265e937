"""Errors as `application/problem+json` (RFC 9457)."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

import msgspec
from starlette.responses import Response

MEDIA_TYPE = "application/problem+json"


@dataclass
class Problem:
    type: str
    title: str
    status: int
    detail: str
    """The cause, fit to show to a developer."""


class RefusalError(Exception):
    """A request that is not served, with its status."""

    def __init__(self, status: int, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(detail)
        self.problem = Problem("about:blank", HTTPStatus(status).phrase, status, detail)
        self._headers = {"Retry-After": "1"} if status == 503 else headers

    def response(self) -> Response:
        body = msgspec.json.encode(self.problem)
        return Response(body, self.problem.status, self._headers, MEDIA_TYPE)
