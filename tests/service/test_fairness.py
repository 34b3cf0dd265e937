"""One caller's slow work holds no other up. Each test stalls that work, and times nothing."""

import asyncio
import json
import os
import shutil
import threading
import time
import weakref

import pytest

from dialogue_core.domain_folder import BUILT_IN
from dialogue_text.parsing import TextParser
from service.loading.policies import PolicyRegistry
from service.stores.base import TIMEOUT_SECONDS
from service.telemetry.stderr import LineWriter
from tests.service.calling import THAI, assert_refused, post, saying
from tests.service.in_process import in_process

LONG = {"asr": [{"text": "1 2 " * 250, "score": 0.03}] * 32}


@pytest.mark.parametrize(
    ("owner", "method", "slow"),
    [(TextParser, "analyse", LONG), (PolicyRegistry, "_employ", saying(THAI, policy="rules"))],
)
def test_turns_pass_a_parse_or_a_load(monkeypatch, session, owner, method, slow):
    original, began, may_end = getattr(owner, method), threading.Event(), threading.Event()

    def stall_once(*arguments, **options):
        if not began.is_set():
            began.set()
            may_end.wait(30)
        return original(*arguments, **options)

    async def overtake(http):
        await post(http, session, {"text": "thai"})
        monkeypatch.setattr(owner, method, stall_once)
        stalled = asyncio.create_task(post(http, session + "slow", slow))
        await asyncio.to_thread(began.wait)
        assert (await post(http, session, {"text": "north"})).json()["turn"] == 2
        assert not stalled.done()
        may_end.set()
        assert (await stalled).json()["turn"] == 1

    in_process(overtake)


def test_a_heavy_turn_passes_a_heavy_batch(session):
    async def overtake(http):
        turns = [LONG | {"session": f"{session}{n}"} for n in range(12)]
        many = asyncio.create_task(http.post("/turns", json={"turns": turns}))
        while not (await http.get(f"/sessions/{session}0")).is_success:
            pass
        assert (await post(http, session, LONG)).is_success
        assert_refused(await http.get(f"/sessions/{session}11"), 404)
        assert [result["turn"] for result in (await many).json()["results"]] == [1] * 12

    in_process(overtake)


def test_a_busy_worker_reports_no_outage():
    async def slow_call():
        time.sleep(TIMEOUT_SECONDS + 0.1)
        await asyncio.sleep(0.01)

    in_process(lambda http: http.runtime.guard(slow_call()))


def test_a_reload_frees_the_old_domain_and_has_the_policy_ready(tmp_path, session):
    folder = shutil.copytree(BUILT_IN / "restaurants", tmp_path / "restaurants")

    async def reload(http):
        runtime = http.runtime
        await post(http, session, {"text": "thai"})
        old = weakref.ref(runtime.domains.get("restaurants").domain.catalogue)
        os.utime(folder / "catalogue.jsonl", (1, 1))
        for _ in range(2):
            await runtime.domains.refresh(runtime.registry.prepare_for)
        assert runtime.registry.choose("default", runtime.domains.get("restaurants").domain)
        await runtime.follow_files()
        assert old() is None

    in_process(reload, domain=[str(folder)])


def test_a_stalled_log_drops_lines_and_then_says_so():
    outlet, inlet = os.pipe()
    writer, line = LineWriter(inlet), json.dumps({"event": "x" * 1000}).encode() + b"\n"
    for _ in range(5000):
        writer.write(line)
    with os.fdopen(outlet, "rb") as log:
        accounted, lost = 0, 0
        while accounted < 5000:
            entry = json.loads(log.readline())
            accounted, lost = accounted + entry.get("lines", 1), lost + entry.get("lines", 0)
    assert lost
    writer.write(line)  # Nor does a broken pipe raise.
    writer.drain()
    os.close(inlet)
