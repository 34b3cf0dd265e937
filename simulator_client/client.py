"""An HTTP client for the service. Every turn carries a key, so a retry is never applied twice."""

import os
import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Self, Unpack
from urllib.parse import quote

import httpx
import msgspec

from dialogue.domain import Description, Domain
from dialogue.errors import InputError
from dialogue.reply import ExplainedReply, Reply
from dialogue.request import TurnRequest

_RETRIED_STATUSES = (502, 503, 504)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 2.0


class ServiceError(OSError):
    """The service refused a request, or could not be reached (then `status` is 0)."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"{detail} (HTTP {status})" if status else detail)
        self.status = status
        self.detail = detail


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
        self._retries = retries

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
        waiting = list(range(len(keyed)))
        for attempt in range(self._retries + 1):
            if not waiting:
                break
            _pause(attempt)
            batch = {"turns": [keyed[position] for position in waiting]}
            answers = self._request("POST", f"/turns{_query(explain)}", batch)["results"]
            for position, answer in zip(waiting, answers, strict=True):
                results[position] = _error(answer["error"]) if "error" in answer else _reply(answer)
            waiting = [p for p in waiting if getattr(results[p], "status", 0) in _RETRIED_STATUSES]
        return list(results.values())

    def training_turns(self, batch: Mapping[str, Any]) -> Any:
        return self._request("POST", "/training/turns", batch)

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
        for attempt in range(self._retries + 1):
            _pause(attempt)
            try:
                response = self._http.request(method, path, content=content, headers=headers)
            except httpx.TransportError as error:
                server = self._http.base_url.netloc.decode()
                failure = ServiceError(0, f"no answer from {server}: {error}")
                continue
            if response.is_success:
                return _content(response)
            is_problem = response.headers.get("content-type") == "application/problem+json"
            detail = response.json()["detail"] if is_problem else response.reason_phrase
            failure = ServiceError(response.status_code, detail)
            if response.status_code not in _RETRIED_STATUSES:
                break
        raise failure


def _content(response: httpx.Response) -> Any:
    try:
        return msgspec.json.decode(response.content or b"null")
    except msgspec.DecodeError:
        raise ServiceError(response.status_code, "the answer is not JSON; check the URL") from None


def _pause(attempt: int) -> None:
    if attempt:
        time.sleep(min(_FIRST_PAUSE_SECONDS * 2 ** (attempt - 1), _LONGEST_PAUSE_SECONDS))


def _address(session: str) -> str:
    # Dots are escaped too, or an id of ".." would climb out of the path.
    return "/sessions/" + quote(session, safe="").replace(".", "%2E")


def _query(explain: bool) -> str:
    return "?explain=true" if explain else ""


def _reply(answer: dict[str, Any]) -> Reply:
    return msgspec.convert(answer, ExplainedReply if "belief" in answer else Reply)


def _error(problem: dict[str, Any]) -> ServiceError:
    return ServiceError(problem["status"], problem["detail"])
