"""What a served turn costs."""

import http.client
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean, median
from typing import Any

import msgspec
import redis

from askback.benchmarks.load import Load, put_under_load
from askback.benchmarks.processes import Server, floor_server, redis_server, service
from askback.benchmarks.rows import Row
from askback.benchmarks.workload import BATCH_TURNS, Body, Workload

_CONNECTIONS = 32
_LARGE_CATALOGUE = 100_000
_LONG_SESSION = 200
_SOAK_TURNS = 1_000_000
_FLOOR = "the empty route"


@contextmanager
def _on_redis(workload: Workload, rows: int = 0) -> Iterator[tuple[Server, Server]]:
    scratch = workload.scratch
    with redis_server(scratch) as store:
        url = f"redis://127.0.0.1:{store.port}"
        with service(workload.domain_folder(rows), url, scratch) as server:
            yield server, store


def _alternate(workload: Workload, *loads: tuple[Server, Path, int]) -> list[list[Load]]:
    """Each load in turn, several times over, so that a noisy machine affects all alike."""
    for load in loads:
        put_under_load(*load, seconds=1)
    rounds = [[put_under_load(*load, workload.seconds) for load in loads] for _ in workload.repeats]
    return [list(results) for results in zip(*rounds, strict=True)]


def throughput(workload: Workload) -> Iterator[Row]:
    requests = workload.requests()
    with (
        floor_server() as floor,
        _on_redis(workload) as (server, _),
        _on_redis(workload, _LARGE_CATALOGUE) as (large, _),
    ):
        loads = _alternate(
            workload,
            (floor, requests, _CONNECTIONS),
            (server, requests, _CONNECTIONS),
            (server, workload.batch_requests(), 1),
            (server, workload.requests("text"), _CONNECTIONS),
            (large, requests, _CONNECTIONS),
        )
    empty, served, batched, typed, searched = ([load.cpu for load in results] for results in loads)
    yield Row("A turn, at 32 connections", "CPU µs", served, _FLOOR, empty)
    yield Row("Its p99 latency", "µs", [x.p99 for x in loads[1]], "p50", [x.p50 for x in loads[1]])
    each = [cpu / BATCH_TURNS for cpu in batched]
    yield Row(f"A turn in `POST /turns` of {BATCH_TURNS}", "CPU µs", each, _FLOOR, empty)
    yield Row("A `text` turn", "CPU µs", typed, _FLOOR, empty)
    yield Row("A turn on 100,000 rows", "CPU µs", searched, "the small catalogue", served)


def latency(workload: Workload) -> Iterator[Row]:
    requests, scratch = workload.requests(), workload.scratch
    with (
        floor_server() as floor,
        _on_redis(workload) as (on_redis, _),
        service(workload.domain_folder(), f"sqlite:///{scratch}/sessions.db", scratch) as on_sqlite,
    ):
        loads = _alternate(
            workload, *((server, requests, 1) for server in (floor, on_redis, on_sqlite))
        )
    empty, *stores = ([load.p50 for load in results] for results in loads)
    for store, medians in zip(("Redis", "SQLite"), stores, strict=True):
        yield Row(f"Median latency for one client, {store}", "µs", medians, _FLOOR, empty)


def sessions(workload: Workload) -> Iterator[Row]:
    calls = workload.conversations["nbest"]
    with _on_redis(workload) as (server, store), closing(_connect(server)) as connection:
        eight_turns = [call[:8] for call in calls if len(call) >= 8]
        _advance(connection, "size", eight_turns)
        with redis.Redis(port=store.port, host="127.0.0.1") as client:
            sizes = [client.strlen(key) for key in client.scan_iter("*size-*")]
            held = [client.memory_usage(key) or 0 for key in client.scan_iter("*size-*")]
        yield Row("A stored session after 8 turns, mean", "bytes", [fmean(sizes)], "Rasa", [14_000])
        yield Row("The same, at most", "bytes", [max(sizes)])
        yield Row("The same in Redis's memory, mean", "bytes", [fmean(held)])

        chatter = [body for call in calls for body in call]
        early, late = [], []
        for repeat in workload.repeats:
            pairs = [call[:2] for call in calls if len(call) > 1][:128]
            pasts = [(chatter[n * 20 :] + chatter)[: _LONG_SESSION - 2] for n in range(len(pairs))]
            _advance(connection, f"new{repeat}", [pair[:1] for pair in pairs])
            _advance(
                connection,
                f"old{repeat}",
                [p + pair[:1] for p, pair in zip(pasts, pairs, strict=True)],
            )
            times = [
                [_time_turn(connection, f"{age}{repeat}-{n}", pair[1]) for age in ("new", "old")]
                for n, pair in enumerate(pairs)
            ]
            early.append(median(new for new, _ in times))
            late.append(median(old for _, old in times))
        yield Row(f"Turn {_LONG_SESSION} of a session", "µs", late, "turn 2", early)


def footprint(workload: Workload) -> Iterator[Row]:
    folder, scratch, starts = workload.domain_folder(), workload.scratch, []
    for repeat in workload.repeats:
        began = time.perf_counter()
        with (
            service(folder, f"sqlite:///{scratch}/start{repeat}.db", scratch) as server,
            closing(_connect(server)) as connection,
        ):
            _time_turn(connection, "first", workload.turns()[0][1])
            starts.append(time.perf_counter() - began)
    yield Row("Start to first answer", "s", starts, "Rasa", [11])

    with _on_redis(workload) as (server, _):
        batches, served = workload.batch_requests(), 0
        sizes: list[tuple[int, float]] = []
        while served < _SOAK_TURNS * min(1, workload.seconds / 5) or len(sizes) < 2:
            served += BATCH_TURNS * put_under_load(server, batches, 1, workload.seconds).requests
            sizes.append((served, server.megabytes()))
    (first, before), (last, after) = sizes[0], sizes[-1]
    yield Row("Resident memory", "MB", [before], "Rasa", [540])
    yield Row(f"The same after {last:,} turns", "MB", [after], f"after {first:,}", [before])


def _connect(server: Server) -> http.client.HTTPConnection:
    """A leaner client than httpx, whose own time would hide the server's."""
    return http.client.HTTPConnection("127.0.0.1", server.port)


def _post(connection: http.client.HTTPConnection, path: str, body: Body) -> Any:
    connection.request(
        "POST", path, msgspec.json.encode(body), {"Content-Type": "application/json"}
    )
    response = connection.getresponse()
    answer = msgspec.json.decode(response.read())
    if response.status != 200 or any("error" in result for result in answer.get("results", ())):
        raise OSError(f"{path} failed: {str(answer)[:200]}")
    return answer


def _advance(connection: http.client.HTTPConnection, prefix: str, calls: list[list[Body]]) -> None:
    for bodies in zip(*calls, strict=True):
        turns = [{"session": f"{prefix}-{number}", **body} for number, body in enumerate(bodies)]
        _post(connection, "/turns", {"turns": turns})


def _time_turn(connection: http.client.HTTPConnection, session: str, body: Body) -> float:
    began = time.perf_counter()
    _post(connection, f"/sessions/{session}/turn", body)
    return 1e6 * (time.perf_counter() - began)
