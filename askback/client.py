"""An HTTP client for the service. Every turn carries a key, so a retry is never applied twice."""

import os
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack
from urllib.parse import quote

import httpx
import msgspec
from tenacity import (
    Retrying,
    retry_if_exception,
    retry_if_result,
    stop_after_attempt,
    wait_exponential,
)

from dialogue_core.description import Description
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from dialogue_engine.reply import ExplainedReply, Reply
from dialogue_engine.request import TurnRequest

_RETRIED_STATUSES = (0, 502, 503, 504)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 2.0


class ServiceError(OSError):
    """The service refused a request, or could not be reached (then `status` is 0)."""

    def __init__(self, status: int, detail: str, type: str = "about:blank") -> None:
        super().__init__(f"{detail} (HTTP {status})" if status else detail)
        self.status = status
        self.detail = detail
        self.type = type
        """The kind of problem, as in `urn:askback:unknown-policy`."""


class Client:
    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        api_key: str | None = None,
        retries: int = 6,
        timeout: float = 10.0,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        """`api_key` defaults to `ASKBACK_API_KEY`."""
        headers = {"Content-Type": "application/json"}
        if key := api_key or os.environ.get("ASKBACK_API_KEY"):
            headers["Authorization"] = f"Bearer {key}"
        url = url if "://" in url else f"http://{url}"
        try:
            self._http = httpx.Client(
                base_url=url, headers=headers, timeout=timeout, transport=transport
            )
        except httpx.InvalidURL as error:
            raise InputError(f"the service's URL is wrong: {error}") from None
        self._retrying = Retrying(
            stop=stop_after_attempt(retries + 1),
            wait=wait_exponential(_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS),
            retry=retry_if_exception(_is_passing),
            reraise=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def start(self, domain: str | None = None, policy: str | None = None) -> Reply:
        """A fresh session, and its greeting."""
        wishes = {"domain": domain, "policy": policy}
        return msgspec.convert(self._request("POST", "/sessions", wishes), Reply)

    def turn(
        self,
        session: str,
        *,
        explain: bool = False,
        key: str | None = None,
        **said: Unpack[TurnRequest],
    ) -> Reply:
        """Take a turn. Give the message's own id as `key` if your side may send it again too.

        With `explain`, the result is an `ExplainedReply`, unless it took a retry.
        """
        path = f"{_address(session)}/turn{_query(explain)}"
        headers = {"Idempotency-Key": key or uuid.uuid4().hex}
        return _reply(self._request("POST", path, said, headers))

    def turns(
        self, turns: Sequence[Mapping[str, Any]], explain: bool = False
    ) -> list[Reply | ServiceError]:
        """A batch: each turn is a request with its `session`. A refused turn gets its error."""
        keyed = [{"idempotency_key": uuid.uuid4().hex, **turn} for turn in turns]
        results: dict[int, Reply | ServiceError] = {}

        def send(waiting: list[int]) -> bool:
            batch = {"turns": [keyed[position] for position in waiting]}
            answers = self._request("POST", f"/turns{_query(explain)}", batch)["results"]
            results.update(zip(waiting, map(_result, answers), strict=True))
            return any(map(_is_passing, results.values()))

        def unanswered() -> list[int]:
            return [n for n in range(len(keyed)) if n not in results or _is_passing(results[n])]

        # After the last attempt, a turn that still fails keeps its error.
        again = self._retrying.copy(
            retry=retry_if_result(bool), retry_error_callback=lambda _: None
        )
        again(lambda: send(unanswered()))
        return list(results.values())

    def training_turns(self, batch: Mapping[str, Any]) -> Any:
        """Raises the first refused turn's error."""
        answer = self._request("POST", "/training/turns", batch)
        for result in answer["results"]:
            if "error" in result:
                raise _error(result["error"])
        return answer

    def session(self, session: str) -> dict[str, Any]:
        view: dict[str, Any] = self._request("GET", _address(session))
        return view

    def delete(self, session: str) -> None:
        """Forget a session, if there is one."""
        try:
            self._request("DELETE", _address(session))
        except ServiceError as error:
            if error.status != 404:
                raise

    def domains(self) -> list[dict[str, Any]]:
        return list(self._request("GET", "/domains"))

    def domain(self, name: str | None = None) -> Domain:
        """A copy of a served domain; by default the first."""
        export = self._request(
            "GET", f"/domains/{quote(name or self.domains()[0]['name'], safe='')}"
        )
        return Domain(msgspec.convert(export["description"], Description), export["items"])

    def models(self) -> list[dict[str, Any]]:
        return list(self._request("GET", "/models"))

    def _request(
        self, method: str, path: str, body: object = None, headers: dict[str, str] | None = None
    ) -> Any:
        content = None if body is None else msgspec.json.encode(body)
        return self._retrying(self._send, method, path, content, headers)

    def _send(
        self, method: str, path: str, content: bytes | None, headers: dict[str, str] | None
    ) -> Any:
        try:
            response = self._http.request(method, path, content=content, headers=headers)
        except httpx.TransportError as error:
            server = self._http.base_url.netloc.decode()
            raise ServiceError(0, f"no answer from {server}: {error}") from None
        if response.is_success:
            return _content(response)
        if response.headers.get("content-type") == "application/problem+json":
            raise _error(response.json())
        raise ServiceError(response.status_code, response.reason_phrase)


def _is_passing(outcome: object) -> bool:
    """Whether it is a failure that may be over by the next attempt."""
    return isinstance(outcome, ServiceError) and outcome.status in _RETRIED_STATUSES


def _content(response: httpx.Response) -> Any:
    try:
        return msgspec.json.decode(response.content or b"null")
    except msgspec.DecodeError:
        raise ServiceError(response.status_code, "the answer is not JSON; check the URL") from None


def _address(session: str) -> str:
    # Dots are escaped too, or an id of ".." would climb out of the path.
    return "/sessions/" + quote(session, safe="").replace(".", "%2E")


def _query(explain: bool) -> str:
    return "?explain=true" if explain else ""


def _reply(answer: dict[str, Any]) -> Reply:
    return msgspec.convert(answer, ExplainedReply if "belief" in answer else Reply)


def _result(answer: dict[str, Any]) -> Reply | ServiceError:
    return _error(answer["error"]) if "error" in answer else _reply(answer)


def _error(problem: dict[str, Any]) -> ServiceError:
    return ServiceError(problem["status"], problem["detail"], problem.get("type", ""))
