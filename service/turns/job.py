"""One turn on its way through the service."""

import asyncio

from msgspec import Struct

from dialogue_engine.listener import Input, Listener
from dialogue_engine.reply import Reply
from dialogue_engine.request import TurnRequest
from policies.common.decisions import Exploration
from policies.learning.wire import Decision
from service.http.problems import RefusalError
from service.turns.session import fingerprint


class Job(Struct):
    session_id: str
    request: TurnRequest
    turn: int | None
    key: bytes
    body: bytes
    explain: bool
    done: asyncio.Future[Reply | RefusalError]
    exploration: Exploration | None = None
    """Set for training sessions only."""
    decision: Decision | None = None
    attempts: int = 0
    _read: tuple[Listener, Input] | None = None

    def input_for(self, listener: Listener) -> Input:
        """Parsed once, however often the turn loses a race; again only if the domain changes."""
        if self._read is None or self._read[0] is not listener:
            self._read = listener, listener.read(self.request)
        return self._read[1]

    def finish(self, result: Reply | RefusalError) -> None:
        if not self.done.done():
            self.done.set_result(result)


def new_job(
    session_id: str,
    request: TurnRequest,
    key: str | None,
    explain: bool,
    exploration: Exploration | None = None,
) -> Job:
    turn = request.pop("turn", None)
    key_hash = fingerprint(key) if key else b""
    done = asyncio.get_running_loop().create_future()
    return Job(
        session_id, request, turn, key_hash, fingerprint(request), explain, done, exploration
    )
