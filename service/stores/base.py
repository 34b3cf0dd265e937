"""The small interface behind which sessions are kept."""

import os
from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

STAMP_BYTES = 16
"""Every value begins with this many bytes that no other value of its session began with."""

TIMEOUT_SECONDS = 1.4
"""A call that takes longer is cancelled."""

# More than most sessions, so that a disk with room for this has room for a turn.
_TRIAL_BYTES = 4096
_TRIAL_TTL_SECONDS = 60


class StoreError(Exception):
    """A store answered, but not as it should."""


class Write(Struct, gc=False):
    session: str
    replaces: bytes
    """The stamp of the value that was read, or nothing if there was none."""
    value: bytes
    ttl: int
    """Seconds to keep it, or 0 for ever."""


class Store(Protocol):
    failures: tuple[type[Exception], ...]
    """What it raises when it is out of order, beside `StoreError`."""

    async def read(self, sessions: Sequence[str]) -> list[bytes | None]: ...

    async def commit(self, writes: Sequence[Write]) -> list[bool]:
        """Compare and set, each write by itself. False means that another came first.

        It must never resend a write: the second copy would look like a lost race.
        """

    async def delete(self, session: str) -> bool: ...

    async def schedule(self, entries: Sequence[str], due: float) -> None:
        """Put entries in the outbox, or move them, to be claimed from that Unix time."""

    async def claim(self, now: float, until: float, most: int) -> list[str]:
        """Entries that are due. Nobody else gets them before `until`."""

    async def dismiss(self, entry: str) -> None:
        """Take an entry out of the outbox."""

    async def check(self) -> None:
        """Raise unless any session could be read and committed now. One check runs at a time."""

    async def sweep(self) -> None:
        """Free the space of expired sessions."""

    async def close(self) -> None: ...


def trial_session() -> str:
    """A name for `try_turns`. No client can use it, since it has a slash."""
    return f"ready/{os.urandom(8).hex()}"


async def try_turns(store: Store, sessions: Sequence[str]) -> None:
    """Ask of the store just what turns do."""
    for _ in range(2):  # The last trial's value may expire between the read and the commit.
        stamps = [(value or b"")[:STAMP_BYTES] for value in await store.read(sessions)]
        writes = [
            Write(session, stamp, os.urandom(_TRIAL_BYTES), _TRIAL_TTL_SECONDS)
            for session, stamp in zip(sessions, stamps, strict=True)
        ]
        if all(await store.commit(writes)):
            return
    raise StoreError("a write that had no rival was not taken")
