"""One turn on its way through the service."""

import asyncio

from msgspec import Struct

from dialogue_core.tasks.state import Result
from dialogue_engine.listener import Input, Reads
from dialogue_engine.reply import Call, Reply
from dialogue_engine.request import TurnRequest
from policies.common.decisions import Exploration
from policies.learning.wire import Decision
from service.http.problems import RefusalError
from service.turns.casting import Cast, Wanted
from service.turns.session import fingerprint

# Work is reckoned in bytes of a request. A turn, and a text to parse, cost this much beside theirs.
_TURN_WORK = 64
_TEXT_WORK = 200

LIGHT_WORK = 4096
"""A live user's turn stays under this, with ten hypotheses each from a recogniser and an SLU."""

LEASE_SECONDS = 12
"""How long a worker has to itself to make a call, before any other may take it up."""
RETRY_SECONDS = 24 * 3600
"""How long a call is tried for."""


class Outgoing(Struct, frozen=True):
    """A call that the service itself has to make."""

    session_id: str
    call: Call
    posted: float
    result: Result | None = None
    """If it has come already, and the user has not been told."""

    @property
    def entry(self) -> str:
        """Its name in the outbox."""
        return f"{self.call['id']} {self.session_id}"


class Job(Struct):
    session_id: str
    request: TurnRequest
    turn: int | None
    key: bytes
    body: bytes
    explain: bool
    work: int
    """An estimate of what it costs to serve."""
    slow_to_read: bool
    done: asyncio.Future[Reply | RefusalError]
    exploration: Exploration | None = None
    """Set for training sessions only."""
    decision: Decision | None = None
    attempts: int = 0
    loaded: tuple[Wanted, Cast] | None = None
    """What it left a batch to wait for."""
    read_by: Reads | None = None
    outgoing: Outgoing | None = None
    """The call that this turn has made, whose result its reply should wait for."""
    result: Result | None = None
    """Set if it is no turn, and only brings the result of an outgoing call."""
    is_awaited: bool = False
    """Whether that result will be shown, in place of the reply that made the call."""
    _input: Input | Exception | None = None

    def read(self, listener: Reads) -> None:
        """Once, however often the turn loses a race; again only if the domain changes."""
        try:
            self._input = listener.read(self.request)
        except Exception as error:  # It may not count: a retry gets its stored reply.
            self._input = error
        self.read_by = listener

    def input(self) -> Input:
        if isinstance(self._input, Exception):
            raise self._input
        assert self._input is not None
        return self._input

    def finish(self, result: Reply | RefusalError) -> None:
        # Whoever keeps a finished job must not keep an old catalogue, or a long parse, alive.
        self.loaded = self.read_by = self._input = None
        if not self.done.done():
            self.done.set_result(result)


def new_job(
    session_id: str,
    request: TurnRequest,
    size: int,
    key: str | None,
    explain: bool,
    exploration: Exploration | None = None,
) -> Job:
    turn = request.pop("turn", None)
    key_hash = fingerprint(key) if key else b""
    texts = len(request.get("asr") or ()) + bool(request.get("text"))
    work = size + _TURN_WORK + texts * _TEXT_WORK
    slow = texts > 0 or work > LIGHT_WORK
    done = asyncio.get_running_loop().create_future()
    body = fingerprint(request)
    return Job(session_id, request, turn, key_hash, body, explain, work, slow, done, exploration)
