"""The small interface behind which sessions are kept."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

STAMP_BYTES = 16
"""Every value begins with this many bytes that no other value of its session began with."""

TIMEOUT_SECONDS = 1.4
"""A call that takes longer is cancelled."""


class Write(Struct, gc=False):
    session: str
    replaces: bytes
    """The stamp of the value that was read, or nothing if there was none."""
    value: bytes
    ttl: int
    """Seconds to keep it, or 0 for ever."""


class Store(Protocol):
    failures: tuple[type[Exception], ...]
    """What it raises when it is out of order."""

    async def read(self, sessions: Sequence[str]) -> list[bytes | None]: ...

    async def commit(self, writes: Sequence[Write]) -> list[bool]:
        """Compare and set, each write by itself. False means that another came first.

        It must never resend a write: the second copy would look like a lost race.
        """

    async def delete(self, session: str) -> bool: ...

    async def check(self) -> None:
        """Raise unless it could take a write now."""

    async def sweep(self) -> None:
        """Free the space of expired sessions."""

    async def close(self) -> None: ...
