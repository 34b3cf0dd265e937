"""Each limit lets its last value through, and refuses the next."""

import asyncio
import json

import pytest

from dialogue_engine.listener import Input, Listener
from policies.manager import Manager
from service.http import middleware
from service.telemetry.logs import JsonFormatter
from tests.service.calling import JSON, NORTH, THAI, assert_refused, batch, post, saying
from tests.service.in_process import in_process

KIB, MIB = 1024, 1024**2


@pytest.mark.parametrize(
    ("limit", "body"),
    [
        (32, lambda n: {"nbest": [{"acts": "hello", "score": 0.01}] * n}),
        (32, lambda n: {"asr": [{"text": "hello", "score": 0.01}] * n}),
        (64, lambda n: saying([{"act": "hello"}] * n)),
        (64, lambda n: saying("hello " * n)),
        (1000, lambda n: {"text": "é" * n}),
        (200, lambda n: saying(f"inform(food={'x' * n})")),
    ],
)
def test_the_limits_of_a_turn(http, session, limit, body):
    assert post(http, session, body(limit)).status_code == 200
    assert_refused(post(http, session, body(limit + 1)), 422, str(limit))


def test_the_lengths_of_ids_and_keys(http, session):
    assert post(http, session.ljust(200, "x"), saying(THAI), "k" * 200).status_code == 200
    assert_refused(post(http, "x" * 201, saying(THAI)), 422, "200")
    assert_refused(post(http, session, saying(THAI), "k" * 201), 422, "200")


def test_the_size_of_a_batch(http, session):
    turns = [{"session": f"{session}{n}", "nbest": []} for n in range(1025)]
    assert_refused(http.post("/turns", json={"turns": turns}), 422, "1024")
    assert [result["turn"] for result in batch(http, turns[:1024])] == [1] * 1024
    (result,) = batch(http, [{"session": session, "text": "x" * 128 * KIB}])
    assert "131072 bytes" in result["error"]["detail"]


@pytest.mark.parametrize(
    ("path", "body", "limit"),
    [("/sessions/big/turn", b'{"text": ""}', 128 * KIB), ("/turns", b'{"turns": []}', 4 * MIB)],
)
def test_the_size_of_a_body_whether_declared_or_not(http, path, body, limit):
    assert http.post(path, content=body.ljust(limit), headers=JSON).status_code == 200
    for content in (body.ljust(limit + 1), iter([body.ljust(limit), b" "])):
        assert_refused(http.post(path, content=content, headers=JSON), 413, str(limit))


def test_work_beyond_the_queue_is_refused_whole(session):
    async def flood(http):
        def send(group):
            turns = [{"session": f"{session}{group}-{n}", "nbest": []} for n in range(1024)]
            return http.post("/turns", json={"turns": turns})

        responses = await asyncio.gather(*map(send, range(5)))
        assert [response.status_code for response in responses] == [200] * 4 + [503]
        assert_refused(responses[4], 503, "too many turns")
        assert (await send(4)).json()["results"][0]["turn"] == 1

    in_process(flood)


def test_stalled_uploads_hold_bounded_memory_for_a_bounded_time(session, monkeypatch):
    monkeypatch.setattr(middleware, "MAX_UPLOAD_SECONDS", 1)

    async def stalling():
        yield b" " * 4 * MIB
        await asyncio.sleep(60)

    async def stall(http):
        uploads = [http.post("/turns", content=stalling(), headers=JSON) for _ in range(10)]
        statuses = [response.status_code for response in await asyncio.gather(*uploads)]
        assert statuses == [408] * 8 + [503] * 2
        assert (await post(http, session, saying(THAI))).status_code == 200

    in_process(stall)


@pytest.mark.parametrize(
    ("owner", "method"), [(Listener, "read"), (Input, "hear"), (Manager, "take_turns")]
)
def test_a_turn_that_crashes_takes_no_other_with_it(session, monkeypatch, caplog, owner, method):
    original = getattr(owner, method)

    def crash_on_thai(self, *arguments):
        result = original(self, *arguments)
        if "thai" in repr((self, arguments)):
            raise KeyError("thai")
        return result

    monkeypatch.setattr(owner, method, crash_on_thai)

    async def crash(http):
        turns = [
            saying(acts, session=f"{session}{n}") for n, acts in enumerate((NORTH, THAI, NORTH))
        ]
        first, crashed, last = (await http.post("/turns", json={"turns": turns})).json()["results"]
        assert (first["turn"], crashed["error"]["status"], last["turn"]) == (1, 500, 1)
        assert_refused(await http.get(f"/sessions/{session}1"), 404)

    in_process(crash)
    (line,) = map(JsonFormatter().format, caplog.records)
    assert json.loads(line)["error"] == "KeyError"
    assert "'thai'" not in line
