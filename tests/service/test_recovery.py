"""Readiness tells the truth, and damage can be outlived and mended."""

import asyncio
import re
import shutil
import sqlite3
import threading
from contextlib import closing

import psutil
import pytest

from dialogue_core.domain_folder import BUILT_IN
from dialogue_core.errors import InputError
from dialogue_core.formats import Format
from policies.models.folder import ModelFolder
from service.stores import open_store, sqlite
from service.stores.base import Write
from service.stores.sqlite_file import SqliteFile
from tests.conftest import ROOT
from tests.servers import ASKBACK, RedisServer, Service, wait_for
from tests.service.calling import THAI, assert_refused, events, post, say, saying
from tests.service.clusters import running_cluster
from tests.service.in_process import in_process
from tests.service.model_files import release


def documented_acl():
    manual = (ROOT / "docs" / "operations.md").read_text()
    return re.search(r"^ACL SETUSER .*", manual, re.MULTILINE)[0].split()


async def assert_serves(http):
    for _ in range(2):
        assert (await http.get("/readyz")).is_success
    turns = [saying(THAI, session=f"s{n}") for n in range(20)]
    results = (await http.post("/turns", json={"turns": turns})).json()["results"]
    assert [result["turn"] for result in results] == [1] * 20
    assert (await http.delete("/sessions/s0")).is_success


async def assert_is_out(http):
    assert_refused(await http.get("/readyz"), 503)
    assert_refused(await post(http, "s1", saying(THAI)), 503, "store is unavailable")


def test_the_documented_acl_is_enough_and_no_refusal_is_swallowed(tmp_path):
    async def forbid_each(http):
        await assert_serves(http)
        for command in ("mget", "eval", "getrange", "set"):
            redis.call("ACL", "SETUSER", "askback", f"-{command}")
            await assert_is_out(http)
            if command != "mget":
                assert_refused(await http.post("/sessions"), 503)
            redis.call("ACL", "SETUSER", "askback", f"+{command}")

    with RedisServer(tmp_path) as redis:
        redis.call(*documented_acl())
        in_process(forbid_each, store=redis.url.replace("//", "//askback:PASSWORD@"))


def test_a_cluster_is_found_without_info_and_each_primary_is_checked(tmp_path):
    async def forbid_one(http):
        await assert_serves(http)
        nodes[2].call("ACL", "SETUSER", "askback", "-eval")
        assert_refused(await http.get("/readyz"), 503)

    with running_cluster(tmp_path) as nodes:
        for node in nodes:
            node.call(*documented_acl(), "+cluster|slots", "+command", "+asking")
        in_process(forbid_one, store=nodes[0].url.replace("//", "//askback:PASSWORD@"))


def test_each_script_has_one_key_and_a_foreign_key_spoils_only_its_session(tmp_path):
    async def serve(http):
        await assert_serves(http)
        redis.call("LPUSH", "askback:session:list", 1)
        assert_refused(await post(http, "list", saying(THAI)), 409, "corrupt")

    with RedisServer(tmp_path, "--slowlog-log-slower-than", 0) as redis:
        in_process(serve, store=redis.url)
        commands = [entry[3] for entry in redis.call("SLOWLOG", "GET", 128)]
    assert {command[2] for command in commands if command[0] == b"EVAL"} == {b"1"}


def test_a_session_that_was_not_stored_is_not_announced():
    async def lose(writes):
        return [False]

    async def begin(http):
        http.runtime.store.commit = lose
        assert_refused(await http.post("/sessions"), 503)

    in_process(begin)


def test_a_full_disk_fails_readiness(tmp_path):
    with Service(tmp_path) as service:
        say(service.http, "s", THAI)
        process, anything = psutil.Process(service.process.pid), psutil.RLIM_INFINITY
        size = (tmp_path / "sessions.db-wal").stat().st_size
        process.rlimit(psutil.RLIMIT_FSIZE, (size, anything))
        assert_refused(service.http.get("/readyz"), 503)
        assert_refused(service.http.post("/sessions"), 503)
        process.rlimit(psutil.RLIMIT_FSIZE, (anything, anything))
        assert service.http.get("/readyz").is_success


def test_sqlite_syncs_each_commit_and_waiting_changes_share_one(tmp_path):
    statements, began, may_end = [], threading.Event(), threading.Event()

    async def change():
        file = SqliteFile(tmp_path / "db", lambda db: db.set_trace_callback(statements.append))
        first = asyncio.create_task(file.change(lambda _: (began.set(), may_end.wait(30))))
        await asyncio.to_thread(began.wait)
        rest = asyncio.gather(*(file.change(lambda _, n=n: n) for n in range(5)))
        await asyncio.sleep(0)
        may_end.set()
        await first
        assert await rest == list(range(5))
        assert await file.select("PRAGMA synchronous", ()) == [(2,)]
        await file.close()

    asyncio.run(change())
    assert statements.count("COMMIT") == 2


def test_an_older_sqlite_file_is_upgraded(tmp_path, monkeypatch):
    async def write(session):
        store = open_store(f"sqlite:///{tmp_path / 'db'}")
        await store.commit([Write(session, b"", b"value", 0)])
        await store.close()

    asyncio.run(write("old"))
    monkeypatch.setattr(sqlite, "FORMAT", Format(lambda db: db.execute("CREATE TABLE more (x)")))
    asyncio.run(write("new"))
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        assert database.execute("PRAGMA user_version").fetchall() == [(2,)]
        assert database.execute("SELECT count(*) FROM sessions LEFT JOIN more").fetchone() == (2,)


def test_workers_outlive_a_broken_edit_but_not_their_supervisor(tmp_path, session):
    folder = shutil.copytree(BUILT_IN / "restaurants", tmp_path / "restaurants")
    command = (*ASKBACK, "serve", "--domain", f"{folder},tourist")
    with Service(tmp_path, command, workers=2) as service:
        supervisor = psutil.Process(service.process.pid)
        wait_for(lambda: len(events(service, "Application startup complete.")) == 2)
        (folder / "domain.toml").write_text("name = ")
        for child in supervisor.children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        wait_for(lambda: len(events(service, "Application startup complete.")) == 4)
        assert say(service.http, session, THAI)["turn"] == 1
        assert len(service.http.get("/domains").json()) == 2
        workers = supervisor.children()
        supervisor.kill()
        try:
            wait_for(lambda: not any(map(_is_running, workers)))
        finally:
            for worker in filter(_is_running, workers):
                worker.kill()


def _is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_damaged_list_of_promotions_gives_way_and_is_mended(tmp_path):
    folder = ModelFolder(tmp_path)
    shipped = folder.history("default")
    model = release(folder, "default", b"")
    (tmp_path / "default" / "promoted.json").write_bytes(b"")
    assert folder.find("default") == model
    (tmp_path / "default" / ".promoted.spare.json").unlink()
    assert folder.history("default") == shipped
    assert "unreadable" in folder.promotions("default").damage
    folder.promote(model)
    assert (folder.find("default"), folder.promotions("default").damage) == (model, "")


def test_a_rollback_passes_over_files_that_are_gone_or_broken(tmp_path):
    def check(model):
        if model.path.read_bytes() != b"good":
            raise InputError("broken")

    folder = ModelFolder(tmp_path)
    models = [release(folder, "mine", content) for content in (b"good", b"bad", b"good", b"good")]
    models[2].path.unlink()
    assert folder.roll_back("mine", check) == models[0]
    assert folder.history("mine") == [1]
    with pytest.raises(InputError, match="no earlier version"):
        folder.roll_back("mine", check)
