"""Sessions in an SQLite file, which several processes of one machine can share."""

import math
import sqlite3
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dialogue_core.errors import InputError
from dialogue_core.formats import Format
from service.stores.base import STAMP_BYTES, Write, trial_session, try_turns
from service.stores.sqlite_file import SqliteFile

FORMAT = Format[sqlite3.Connection]()
"""Its number is the file's `user_version`. An upgrade alters the tables, inside a transaction."""

# Format 1. A new file starts from these, and goes through the upgrades as an old one does.
_FIRST_TABLES = (
    """CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, expires REAL NOT NULL, value BLOB NOT NULL
)""",
    "CREATE INDEX IF NOT EXISTS sessions_by_expiry ON sessions (expires)",
)

# An older release takes no notice of these, so they need no new format, and it can be gone back to.
_OUTBOX = (
    "CREATE TABLE IF NOT EXISTS outbox (entry TEXT PRIMARY KEY, due REAL NOT NULL)",
    "CREATE INDEX IF NOT EXISTS outbox_by_due ON outbox (due)",
)

_SWEEP_ROWS = 200

# The plus keeps the planner off the index of expiries.
_READ = "SELECT id, CAST(value AS BLOB) FROM sessions WHERE +expires > ? AND id IN ({})"
_CREATE = """INSERT INTO sessions VALUES (?, ?, ?)
ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, value = excluded.value
WHERE expires <= ?"""
_REPLACE = f"""UPDATE sessions SET expires = ?, value = ?
WHERE id = ? AND substr(value, 1, {STAMP_BYTES}) = ?"""
_DELETE = "DELETE FROM sessions WHERE id = ? AND expires > ?"
_SWEEP = f"""DELETE FROM sessions
WHERE rowid IN (SELECT rowid FROM sessions WHERE expires <= ? LIMIT {_SWEEP_ROWS})"""
_SCHEDULE = "INSERT OR REPLACE INTO outbox VALUES (?, ?)"
_DUE = "SELECT entry FROM outbox WHERE due <= ? ORDER BY due LIMIT ?"


class SqliteStore:
    failures: tuple[type[Exception], ...] = (sqlite3.Error, OSError)

    def __init__(self, url: str) -> None:
        if not url.startswith("sqlite:///") or url == "sqlite:///":
            raise InputError("write sqlite:///relative/path.db or sqlite:////absolute/path.db")
        self._file = SqliteFile(Path(url.removeprefix("sqlite:///")).expanduser(), _prepare)
        self._trial = trial_session()

    async def read(self, sessions: Sequence[str]) -> list[bytes | None]:
        query = _READ.format(",".join("?" * len(sessions)))
        found = dict(await self._file.select(query, (time.time(), *sessions)))
        return list(map(found.get, sessions))

    async def commit(self, writes: Sequence[Write]) -> list[bool]:
        return await self._file.change(partial(_compare_and_set, writes))

    async def delete(self, session: str) -> bool:
        return bool(await self._change(_DELETE, session, time.time()))

    async def schedule(self, entries: Sequence[str], due: float) -> None:
        rows = [(entry, due) for entry in entries]
        await self._file.change(lambda database: database.executemany(_SCHEDULE, rows).rowcount)

    async def claim(self, now: float, until: float, most: int) -> list[str]:
        def lease(database: sqlite3.Connection) -> list[str]:
            entries = [entry for (entry,) in database.execute(_DUE, (now, most))]
            database.executemany(_SCHEDULE, [(entry, until) for entry in entries])
            return entries

        return await self._file.change(lease) if await self._file.select(_DUE, (now, 1)) else []

    async def dismiss(self, entry: str) -> None:
        await self._change("DELETE FROM outbox WHERE entry = ?", entry)

    async def check(self) -> None:
        await try_turns(self, [self._trial])

    async def sweep(self) -> None:
        # In small steps, so that turns get in between.
        while await self._change(_SWEEP, time.time()):
            pass
        while await self._file.change(_return_free_pages):
            pass
        await self._file.checkpoint()

    async def close(self) -> None:
        await self._file.close()

    async def _change(self, statement: str, *values: str | float) -> int:
        return await self._file.change(lambda db: db.execute(statement, values).rowcount)


def _prepare(database: sqlite3.Connection) -> None:
    _bring_up_to_date(database)
    for statement in _OUTBOX:
        database.execute(statement)


def _bring_up_to_date(database: sqlite3.Connection) -> None:
    (number,) = database.execute("PRAGMA user_version").fetchone()
    if number == FORMAT.number:
        return
    try:
        FORMAT.check(number or 1)
    except InputError as error:
        raise sqlite3.DatabaseError(f"the file is kept: {error}") from None
    if not number:
        database.execute("PRAGMA auto_vacuum = INCREMENTAL")
        database.execute("PRAGMA journal_mode = WAL")
    with database:
        database.execute("BEGIN IMMEDIATE")
        for statement in () if number else _FIRST_TABLES:
            database.execute(statement)
        FORMAT.upgrade(database, number or 1)
        database.execute(f"PRAGMA user_version = {FORMAT.number}")


def _compare_and_set(writes: Sequence[Write], database: sqlite3.Connection) -> list[bool]:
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


def _return_free_pages(database: sqlite3.Connection) -> int:
    (free,) = database.execute("PRAGMA freelist_count").fetchone()
    for _ in range(min(free, _SWEEP_ROWS)):
        database.execute("PRAGMA incremental_vacuum(1)").fetchall()
    return int(free - database.execute("PRAGMA freelist_count").fetchone()[0])
