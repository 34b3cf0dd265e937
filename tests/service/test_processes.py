"""Several workers, and the ways that processes end."""

import json
import socket
from contextlib import closing
from http.client import HTTPResponse

import httpx
import psutil
import pytest

from tests.servers import Service, wait_for
from tests.service.calling import THAI, events, metric, say, saying
from tests.service.crowd import Crowd


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    with Service(tmp_path_factory.mktemp("workers"), workers=2, store=redis_server.url) as service:
        yield service


def workers_of(service, starts=2):
    wait_for(lambda: len(events(service, "Application startup complete.")) >= starts)
    children = psutil.Process(service.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def test_metrics_add_up_over_workers_whichever_is_asked(service, session):
    first, second = workers_of(service)
    totals = []
    for turn, idle in enumerate((first, second, first), 1):
        idle.suspend()
        with httpx.Client(base_url=service.url, timeout=60, trust_env=False) as http:
            for _ in range(2):
                reply = say(http, session, THAI, explain=True, turn=turn, policy="rules")
            labels = {"domain": "restaurants", "policy": reply["policy"]}
            route = {"route": "/sessions/{id}/turn", "status": "200"}
            totals.append(
                (
                    metric(http, "turns_total", **labels),
                    metric(http, "retries_total"),
                    metric(http, "request_seconds_count", **route),
                )
            )
        idle.resume()
    assert totals == [(1, 1, 2), (2, 2, 4), (3, 3, 6)]


def test_killing_workers_under_load_loses_no_acknowledged_turn(service):
    with Crowd([service.url]) as crowd:
        for worker in workers_of(service):
            crowd.talk()
            worker.kill()
        assert len(workers_of(service, starts=4)) == 2
        crowd.talk()
    crowd.assert_one_process_would_agree()
    assert events(service, "request")  # Which parses every line that the workers wrote together.


def test_killing_the_service_under_load_loses_nothing_from_sqlite(tmp_path):
    with Service(tmp_path) as service:
        with Crowd([service.url]) as crowd:
            crowd.talk()
            service.kill()
            service.start()
            crowd.talk()
        crowd.assert_one_process_would_agree()


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_finishes_a_turn_in_flight(tmp_path, redis_server, session, workers):
    body = json.dumps(saying(THAI)).encode()
    head = (
        f"POST /sessions/{session}/turn HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with (
        Service(tmp_path, store=redis_server.url, workers=workers) as service,
        socket.create_connection(("127.0.0.1", service.port), 60) as link,
    ):
        link.sendall(head.encode())
        assert link.recv(1000).startswith(b"HTTP/1.1 100")
        service.process.terminate()
        wait_for(lambda: "Waiting for connections to close" in service.log())
        link.sendall(body)
        with closing(HTTPResponse(link)) as response:
            response.begin()
            assert json.load(response)["turn"] == 1
        service.process.wait(60)
    assert redis_server.call("KEYS", f"*{session}")
    assert events(service, "request")[-1]["route"] == "/sessions/{id}/turn"
    assert '"level":"error"' not in service.log()
