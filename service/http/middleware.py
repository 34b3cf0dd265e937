"""What every request passes through: access checks, size limits, an id, a log line and metrics."""

import asyncio
import hmac
import os
import re
import time
from functools import lru_cache
from itertools import count

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError
from service.http.session_ids import check_path
from service.settings import Settings
from service.telemetry.logs import Access, AccessLog, log
from service.telemetry.metrics import Metrics

MAX_BODY_BYTES = 128 * 1024
MAX_BATCH_BYTES = 4 * 1024 * 1024
MAX_BYTES_IN_FLIGHT = 32 * 1024 * 1024
"""For batches, and as many again for the rest, which batches therefore can't crowd out."""
MAX_UPLOAD_SECONDS = 20

_BATCH_PATHS = ("/turns", "/training/turns")
_OPEN_PATHS = ("/healthz", "/readyz", "/")
_OPEN_PREFIX = "/static/"
_REQUEST_ID = re.compile(rb"[\w.:-]{1,64}")


class RequestMiddleware:
    """Pure ASGI middleware. It reads the body, and leaves it in the scope as `body`."""

    def __init__(
        self, app: ASGIApp, settings: Settings, metrics: Metrics, access_log: AccessLog | None
    ) -> None:
        self._app = app
        self._key = settings.api_key.encode()
        self._hosts = {host.lower() for host in (*settings.allowed_hosts, settings.host)}
        self._knows_host = lru_cache(maxsize=64)(self._check_host)
        self._metrics = metrics
        self._access_log = access_log
        self._bytes_in_flight = {MAX_BODY_BYTES: 0, MAX_BATCH_BYTES: 0}
        """By the limit of their requests."""
        self._id_prefix, self._id_counter = os.urandom(6).hex().encode(), count()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 0
        headers = dict(scope["headers"])
        request_id = headers.get(b"x-request-id")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = b"%s-%x" % (self._id_prefix, next(self._id_counter))

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"].append((b"x-request-id", request_id))
            await send(message)

        body = scope["body"] = bytearray()
        limit = MAX_BATCH_BYTES if scope["path"] in _BATCH_PATHS else MAX_BODY_BYTES
        try:
            self._admit(scope["path"], headers)
            check_path(scope["method"], scope["raw_path"])
            if await self._read_body(limit, headers, receive, body):
                await self._app(scope, receive, send_with_id)
        except RefusalError as refusal:
            await refusal.response()(scope, receive, send_with_id)
        except Exception:
            log.exception("request failed", extra={"fields": {"request_id": request_id.decode()}})
            if not status:
                failure = RefusalError(
                    ProblemType.FAULT, "askback failed; its log has this request's id"
                )
                await failure.response()(scope, receive, send_with_id)
        finally:
            self._bytes_in_flight[limit] -= len(body)
        return self._record(scope, request_id, status or 499, time.perf_counter() - began)

    def _admit(self, path: str, headers: dict[bytes, bytes]) -> None:
        if not self._key:
            # Without this, a web page could reach a local service by rebinding its own DNS name.
            if not self._knows_host(headers.get(b"host", b"")[:300]):
                raise RefusalError(
                    ProblemType.UNKNOWN_HOST, "this Host is not among ASKBACK_ALLOWED_HOSTS"
                )
        elif path not in _OPEN_PATHS and not path.startswith(_OPEN_PREFIX):
            scheme, _, key = headers.get(b"authorization", b"").partition(b" ")
            if not (hmac.compare_digest(key, self._key) and scheme.lower() == b"bearer"):
                challenge = {"WWW-Authenticate": "Bearer"}
                raise RefusalError(
                    ProblemType.WRONG_KEY, "send the key as Authorization: Bearer …", challenge
                )

    def _check_host(self, header: bytes) -> bool:
        host = re.sub(r":\d*$", "", header.decode("latin-1").lower())
        return host in self._hosts or "*" in self._hosts

    async def _read_body(
        self, limit: int, headers: dict[bytes, bytes], receive: Receive, body: bytearray
    ) -> bool:
        """False if the client left."""
        declared = int(headers.get(b"content-length", 0))
        deadline = time.monotonic() + MAX_UPLOAD_SECONDS
        while max(declared, len(body)) <= limit:
            message = await (_before(deadline, receive) if body else receive())
            if message["type"] != "http.request":
                return False
            chunk = message.get("body", b"")
            body += chunk
            self._bytes_in_flight[limit] += len(chunk)
            if chunk and self._bytes_in_flight[limit] > MAX_BYTES_IN_FLIGHT:
                raise RefusalError(
                    ProblemType.OVERLOADED, "too much work is waiting; nothing was changed"
                )
            if not message.get("more_body") and len(body) <= limit:
                # Browsers let any site post forms and plain text without asking first.
                if body and not headers.get(b"content-type", b"").lower().startswith(
                    b"application/json"
                ):
                    raise RefusalError(
                        ProblemType.NOT_JSON, "send the body as Content-Type: application/json"
                    )
                return True
        raise RefusalError(ProblemType.TOO_LARGE, f"the body may have at most {limit} bytes")

    def _record(self, scope: Scope, request_id: bytes, status: int, seconds: float) -> None:
        # A template, with no id in it.
        route = scope["route"].path if "route" in scope else "other"
        self._metrics.latency(route, status).observe(seconds)
        if self._access_log:
            milliseconds = int(seconds * 1e5) / 100
            self._access_log.add(
                Access(
                    time.time(), request_id.decode(), scope["method"], route, status, milliseconds
                )
            )


async def _before(deadline: float, receive: Receive) -> Message:
    """The rest of a body. Stalled uploads would otherwise hold the bytes in flight for ever."""
    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            return await receive()
    except TimeoutError:
        raise RefusalError(
            ProblemType.SLOW_BODY, f"the body must arrive in {MAX_UPLOAD_SECONDS} seconds"
        ) from None
