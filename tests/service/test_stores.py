"""One suite for every store."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from dialogue_core.errors import InputError
from service.stores import open_store
from service.stores.base import STAMP_BYTES, Write
from tests.servers import wait_for

every_store = pytest.mark.parametrize("store_url", ["sqlite", "redis", "cluster"], indirect=True)

A, B, C = (bytes([n]) * STAMP_BYTES + b"\x00\xff value" for n in (0, 10, 255))


class Waiting:
    """A store whose calls block."""

    def __init__(self, url):
        self.store, self.runner = open_store(url), asyncio.Runner()

    def __getattr__(self, name):
        return lambda *arguments: self.runner.run(getattr(self.store, name)(*arguments))

    def swap(self, session, old, new, ttl=0):
        return self.commit([Write(session, old[:STAMP_BYTES], new, ttl)]) == [True]


@pytest.fixture
def store(store_url):
    store = Waiting(store_url)
    with store.runner, closing(store):
        store.check()
        yield store


@every_store
def test_a_write_needs_the_stamp_of_what_is_there(store, session):
    assert not store.swap(session, A, B)
    assert store.read([session]) == [None]
    assert store.swap(session, b"", A)
    assert not store.swap(session, b"", B)
    assert not store.swap(session, C, B)
    assert store.swap(session, A, B)
    assert not store.swap(session, A, C)
    assert store.read([session]) == [B]


@every_store
def test_each_write_of_a_batch_stands_alone_and_in_order(store, session):
    names = [f"{session} {{{n % 7}}} é'\"*{n}" for n in range(300)]
    taken = store.commit([Write(name, b"", A, 0) for name in names[::3]])
    assert taken == [True] * 100
    won = store.commit([Write(name, b"", B + name.encode(), 0) for name in names])
    assert won == [False, True, True] * 100
    values = [B + name.encode() if new else A for name, new in zip(names, won, strict=True)]
    assert store.read([*names, session]) == [*values, None]


@every_store
def test_one_of_many_rivals_wins(store, store_url, session):
    async def race():
        rivals = [open_store(store_url) for _ in range(8)]
        writes = [Write(session, A[:STAMP_BYTES], bytes([n + 1]) * 20, 0) for n in range(8)]
        won = await asyncio.gather(*(r.commit([w]) for r, w in zip(rivals, writes, strict=True)))
        for rival in rivals:
            await rival.close()
        return [write.value for write, (first,) in zip(writes, won, strict=True) if first]

    store.swap(session, b"", A)
    assert store.runner.run(race()) == store.read([session])


@every_store
def test_a_deleted_session_is_not_brought_back_by_a_turn_in_flight(store, session):
    store.swap(session, b"", A)
    assert (store.delete(session), store.delete(session)) == (True, False)
    assert not store.swap(session, A, B)
    assert store.swap(session, b"", C)


@every_store
def test_the_latest_write_sets_the_expiry(store, session):
    names = [session + suffix for suffix in ("slid", "for ever", "left")]
    store.commit([Write(name, b"", A, 2) for name in names])
    assert store.swap(names[0], A, B, 600)
    assert store.swap(names[1], A, B, 0)
    wait_for(lambda: store.read(names[2:]) == [None])
    store.sweep()
    assert store.read(names) == [B, B, None]


@every_store
def test_an_expired_session_is_gone_before_any_sweep(store, session):
    store.swap(session, b"", A, 1)
    wait_for(lambda: store.read([session]) == [None])
    assert not store.delete(session)
    assert store.swap(session, b"", B)


@pytest.mark.parametrize("store_url", ["cluster"], indirect=True)
def test_a_cluster_shares_the_sessions_out(store, cluster, session):
    store.commit([Write(f"{session}{n}", b"", A, 0) for n in range(100)])
    assert all(node.call("KEYS", f"*{session}*") for node in cluster)


@pytest.mark.parametrize("store_url", ["redis"], indirect=True)
def test_redis_frees_expired_sessions_that_nobody_reads(store, redis_server, session):
    redis_server.call("FLUSHALL")
    store.commit([Write(f"{session}{n}", b"", A, 2) for n in range(100)])
    assert redis_server.call("DBSIZE") == 100
    wait_for(lambda: redis_server.call("DBSIZE") == 0)


def test_a_sweep_shrinks_the_sqlite_files(tmp_path):
    def size():
        return sum(file.stat().st_size for file in tmp_path.iterdir())

    store = Waiting(f"sqlite:///{tmp_path / 'sessions.db'}")
    with store.runner, closing(store):
        store.commit([Write(str(n), b"", A * 40, 1) for n in range(2000)])
        assert size() > 2e6
        time.sleep(1.1)
        store.sweep()
        assert size() < 1e5
        assert (tmp_path / "sessions.db").stat().st_mode & 0o077 == 0


def test_a_newer_sqlite_file_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(sqlite3.DatabaseError, match="in format 2"):
        asyncio.run(open_store(f"sqlite:///{tmp_path / 'new.db'}").check())


@pytest.mark.parametrize(
    "url",
    [
        "postgres://:hunter2@127.0.0.1",
        "hunter2",
        "sqlite://hunter2",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter2@127.0.0.1?no_such_option=1",
        "redis://:hunter2@127.0.0.1?decode_responses=true",
    ],
)
def test_a_bad_url_is_refused_at_once_and_never_quoted(url):
    with pytest.raises(InputError) as refusal:
        open_store(url)
    assert "hunter2" not in str(refusal.value)
