"""An SQLite file with durable commits, used from a thread so that the event loop never waits."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from filelock import FileLock

from service.stores.base import TIMEOUT_SECONDS

_Result = TypeVar("_Result")
_Work = Callable[[sqlite3.Connection], _Result]

_LOCK_SECONDS = TIMEOUT_SECONDS * 0.75
_LOCK_POLL_SECONDS = 0.001


class SqliteFile:
    def __init__(self, path: Path, prepare: _Work[None]) -> None:
        """`prepare` sees each new connection first, while no other askback process writes."""
        self._path = path
        self._prepare = prepare
        self._connection: sqlite3.Connection | None = None
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="sqlite")
        self._changes = SimpleQueue[tuple[_Work[Any], Future[Any]]]()
        # SQLite's own wait backs off to a try every 100 ms, and so starves a busy file's writers.
        self._writing = FileLock(f"{path.resolve()}-lock", _LOCK_SECONDS, mode=0o600)

    async def select(self, query: str, values: Sequence[str | float]) -> list[Any]:
        return await self._in_thread(lambda: self._open().execute(query, values).fetchall())

    async def change(self, work: _Work[_Result]) -> _Result:
        """Returns once it is on disk. Changes that wait together are committed, or fail, as one."""
        done = Future[_Result]()
        self._changes.put((work, done))
        self._thread.submit(self._commit_waiting)
        return await asyncio.wrap_future(done)

    async def checkpoint(self) -> None:
        """The file shrinks only at a checkpoint, and an idle service would never reach one."""
        await self._in_thread(self._checkpoint)

    async def close(self) -> None:
        if self._connection:
            await self._in_thread(self._connection.close)
        self._thread.shutdown()

    async def _in_thread(self, call: Callable[[], _Result]) -> _Result:
        return await asyncio.wrap_future(self._thread.submit(call))

    def _commit_waiting(self) -> None:
        waiting = [self._changes.get() for _ in range(self._changes.qsize())]
        wanted = [(work, done) for work, done in waiting if done.set_running_or_notify_cancel()]
        if not wanted:
            return
        try:
            database = self._open()
            with self._turn_to_write(), database:
                database.execute("BEGIN IMMEDIATE")
                results = [work(database) for work, _ in wanted]
        except Exception as error:
            for _, done in wanted:
                done.set_exception(error)
        else:
            for (_, done), result in zip(wanted, results, strict=True):
                done.set_result(result)

    def _checkpoint(self) -> None:
        database = self._open()
        # It would hold turns up while it waited for a reader, such as a backup.
        database.execute("PRAGMA busy_timeout = 0")
        try:
            with self._turn_to_write():
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            database.execute(f"PRAGMA busy_timeout = {_LOCK_SECONDS * 1000:.0f}")

    def _turn_to_write(self) -> AbstractContextManager[object]:
        return self._writing.acquire(poll_interval=_LOCK_POLL_SECONDS)

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._turn_to_write():
                self._connection = self._connect()
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        if not self._path.exists():  # Closing a file that SQLite has open would drop its locks.
            self._path.touch(mode=0o600)
        database = sqlite3.connect(self._path, _LOCK_SECONDS, isolation_level=None)
        try:
            database.execute("PRAGMA synchronous = FULL")
            database.execute("PRAGMA fullfsync = ON")  # On macOS, fsync stops at the disk's cache.
            self._prepare(database)
        except BaseException:
            database.close()
            raise
        return database
