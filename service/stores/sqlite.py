"""Sessions in an SQLite file, which several processes of one machine can share.

Calls take microseconds, so they run on the event loop. Only waiting for a lock is asynchronous.
"""

import asyncio
import math
import sqlite3
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from dialogue_core.errors import InputError
from service.stores.base import STAMP_BYTES, Write

_Result = TypeVar("_Result")

_FORMAT = 1
_LOCK_WAIT_SECONDS = 0.001
_SWEEP_ROWS = 500

_SCHEMA = f"""
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, expires REAL NOT NULL, value BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS sessions_by_expiry ON sessions (expires);
PRAGMA user_version = {_FORMAT};
"""
_READ = "SELECT CAST(value AS BLOB) FROM sessions WHERE id = ? AND expires > ?"
_CREATE = """INSERT INTO sessions VALUES (?, ?, ?)
ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, value = excluded.value
WHERE expires <= ?"""
_REPLACE = f"""UPDATE sessions SET expires = ?, value = ?
WHERE id = ? AND substr(value, 1, {STAMP_BYTES}) = ?"""
_SWEEP = f"""DELETE FROM sessions
WHERE rowid IN (SELECT rowid FROM sessions WHERE expires <= ? LIMIT {_SWEEP_ROWS})"""


class SqliteStore:
    failures: tuple[type[Exception], ...] = (sqlite3.Error, OSError)

    def __init__(self, url: str) -> None:
        if not url.startswith("sqlite:///") or url == "sqlite:///":
            raise InputError("write sqlite:///relative/path.db or sqlite:////absolute/path.db")
        self._path = Path(url.removeprefix("sqlite:///")).expanduser()
        self._connection: sqlite3.Connection | None = None

    async def read(self, sessions: Sequence[str]) -> list[bytes | None]:
        def select(database: sqlite3.Connection) -> list[bytes | None]:
            now = time.time()
            rows = [database.execute(_READ, (session, now)).fetchone() for session in sessions]
            return [row and row[0] for row in rows]

        return await self._transact("BEGIN", select)

    async def commit(self, writes: Sequence[Write]) -> list[bool]:
        def apply(database: sqlite3.Connection) -> list[bool]:
            now, done = time.time(), []
            for write in writes:
                expires = now + write.ttl if write.ttl else math.inf
                if write.replaces:
                    row = (expires, write.value, write.session, write.replaces)
                    done.append(database.execute(_REPLACE, row).rowcount == 1)
                else:
                    new = (write.session, expires, write.value, now)
                    done.append(database.execute(_CREATE, new).rowcount == 1)
            return done

        return await self._transact("BEGIN IMMEDIATE", apply)

    async def delete(self, session: str) -> bool:
        return bool(
            await self._change(
                "DELETE FROM sessions WHERE id = ? AND expires > ?", session, time.time()
            )
        )

    async def check(self) -> None:
        await self._change("DELETE FROM sessions WHERE 0")

    async def sweep(self) -> None:
        # In small steps, so that turns get in between.
        while await self._change(_SWEEP, time.time()):
            await asyncio.sleep(_LOCK_WAIT_SECONDS)
        while await self._transact("BEGIN IMMEDIATE", _return_free_pages):
            await asyncio.sleep(_LOCK_WAIT_SECONDS)
        # The file shrinks only at a checkpoint, and an idle service would never reach one.
        await self._transact("PRAGMA wal_checkpoint(TRUNCATE)", lambda _: None)

    async def close(self) -> None:
        if self._connection:
            self._connection.close()

    async def _change(self, statement: str, *values: str | float) -> int:
        return await self._transact(
            "BEGIN IMMEDIATE", lambda db: db.execute(statement, values).rowcount
        )

    async def _transact(self, first: str, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
        """Waits for the lock for as long as the caller lets it."""
        while True:
            try:
                with self._connection or self._connect() as database:
                    database.execute(first).fetchall()
                    return work(database)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            await asyncio.sleep(_LOCK_WAIT_SECONDS)

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():  # Closing a file that SQLite has open would drop its locks.
            self._path.touch(mode=0o600)
        database = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > _FORMAT:
                raise sqlite3.DatabaseError(f"the file's format is {version}, newer than {_FORMAT}")
            if version < _FORMAT:
                database.executescript(_SCHEMA)
            database.execute("PRAGMA synchronous = NORMAL")
        except sqlite3.Error:
            database.close()
            raise
        self._connection = database
        return database


def _return_free_pages(database: sqlite3.Connection) -> int:
    (free,) = database.execute("PRAGMA freelist_count").fetchone()
    for _ in range(min(free, _SWEEP_ROWS)):
        database.execute("PRAGMA incremental_vacuum(1)").fetchall()
    return int(free - database.execute("PRAGMA freelist_count").fetchone()[0])
