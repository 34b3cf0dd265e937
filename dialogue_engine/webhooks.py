"""Posts a call to its task's `url`, signed as Standard Webhooks."""

import asyncio
import base64
import logging
import os
import secrets
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import httpx
import msgspec
from filelock import FileLock
from platformdirs import user_data_path
from standardwebhooks import Webhook
from tenacity import AsyncRetrying, retry_if_result, stop_after_attempt, wait_exponential

from dialogue_core.errors import InputError
from dialogue_core.tasks.state import Result
from dialogue_engine.reply import Call
from dialogue_engine.results import result_for

SECRET_VARIABLE = "ASKBACK_WEBHOOK_SECRET"
PATIENCE_SECONDS = 7.0
"""For all attempts together. A client's usual ten seconds are not up by then."""
_ATTEMPTS, _ATTEMPT_SECONDS = 3, 5.0
_MOST_BYTES = 64 * 1024
_SHORTEST_SECRET = 24

log = logging.getLogger("askback")


class Webhooks:
    def __init__(self) -> None:
        self._given = _signer(secret) if (secret := os.environ.get(SECRET_VARIABLE)) else None

    async def post(self, url: str, call: Call) -> Result | None:
        """None if the outcome is unknown. Every attempt has the call's id."""
        retrying = AsyncRetrying(
            stop=stop_after_attempt(_ATTEMPTS),
            wait=wait_exponential(0.25),
            retry=retry_if_result(lambda result: result is None),
            retry_error_callback=lambda _: None,
        )
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await retrying(self._attempt, url, call)
        except TimeoutError:
            return None

    async def close(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        # Without a limit, one slow backend cannot use up the connections of the others.
        return httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_keepalive_connections=20))

    @cached_property
    def _signer(self) -> Webhook:
        return self._given or _signer(_own_secret(user_data_path("askback") / "webhook-secret"))

    async def _attempt(self, url: str, call: Call) -> Result | None:
        try:
            async with asyncio.timeout(_ATTEMPT_SECONDS):
                return result_for(call, await self._exchange(url, call))
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            # The error's own text may quote the URL, or the user.
            cause = str(error) if isinstance(error, _StatusError) else type(error).__name__
            fields = {"domain": call["domain"], "task": call["task"], "call": call["id"]}
            log.warning("a call has no result", extra={"fields": fields | {"cause": cause}})
            return None

    async def _exchange(self, url: str, call: Call) -> dict[str, object]:
        body, now = msgspec.json.encode(call), datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": call["id"],
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(call["id"], now, body.decode()),
        }
        content = b""
        async with self._http.stream("POST", url, content=body, headers=headers) as response:
            async for chunk in response.aiter_bytes():
                if len(content := content + chunk) > _MOST_BYTES:
                    raise _StatusError(f"the answer has more than {_MOST_BYTES} bytes")
        # A backend may refuse a booking with 409 or 422. Any other failure says nothing of it.
        if not (response.is_success or response.status_code in (400, 409, 422)):
            raise _StatusError(f"HTTP {response.status_code}")
        return msgspec.json.decode(content, type=dict[str, object])


class _StatusError(ValueError):
    """Its text is safe to log."""


def _signer(secret: str) -> Webhook:
    try:
        key = base64.b64decode(secret.removeprefix("whsec_") + "==")
    except ValueError:
        key = b""
    if len(key) < _SHORTEST_SECRET:
        raise InputError(
            f"{SECRET_VARIABLE} must be whsec_ and the base64 of at least {_SHORTEST_SECRET} bytes"
        )
    return Webhook(key)


def _own_secret(path: Path) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}-lock", mode=0o600):
        path.touch(mode=0o600)
        if not path.read_bytes():
            path.write_bytes(b"whsec_" + base64.b64encode(secrets.token_bytes(32)))
    log.warning(f"{SECRET_VARIABLE} is not set, so calls are signed with the secret in {path}")
    return path.read_text(encoding="ascii").strip()
