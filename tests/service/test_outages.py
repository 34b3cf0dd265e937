"""A store that fails gives a quick 503, loses nothing, and is taken up again."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from askback import Client
from tests.servers import RedisServer, Service, wait_for
from tests.service.calling import (
    CHEAP,
    NORTH,
    THAI,
    assert_refused,
    batch,
    events,
    metric,
    post,
    read,
    say,
    saying,
)
from tests.service.clusters import running_cluster
from tests.service.crowd import Crowd
from tests.service.deployment import REDIS_OPTIONS
from tests.service.relay import relay_to


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("durable"), *REDIS_OPTIONS) as server:
        yield server


@pytest.fixture(scope="module")
def relay(redis):
    with relay_to(redis.port) as relay:
        yield relay


@pytest.fixture(scope="module")
def service(tmp_path_factory, relay):
    with Service(tmp_path_factory.mktemp("service"), store=relay.url) as service:
        yield service


def assert_rides_out(service, session, outage):
    http = service.http
    say(http, session, THAI, policy="rules")
    errors = metric(http, "store_errors_total")
    with outage, ThreadPoolExecutor(4) as pool:
        for response in pool.map(lambda _: post(http, session, saying(NORTH, turn=2)), range(4)):
            assert_refused(response, 503, "store is unavailable")
            assert response.elapsed.total_seconds() < 2
        assert_refused(http.get("/readyz"), 503)
        assert http.get("/healthz").status_code == 200
    wait_for(lambda: http.get("/readyz").is_success)
    assert say(http, session, NORTH, turn=2)["turn"] == 2
    assert read(http, session)["belief"]["goals"] == {"food": {"thai": 1}, "area": {"north": 1}}
    assert metric(http, "store_errors_total") > errors
    assert events(service, "the store is failing")


@contextmanager
def down(redis):
    redis.kill()
    yield
    redis.start()


def hung(redis):
    return redis.paused()


@contextmanager
def full(redis):
    redis.call("CONFIG", "SET", "maxmemory", 1)
    yield
    redis.call("CONFIG", "SET", "maxmemory", 0)


@contextmanager
def forbidden(redis):
    redis.call("ACL", "SETUSER", "default", "resetkeys")
    yield
    redis.call("ACL", "SETUSER", "default", "allkeys")


@pytest.mark.parametrize("fault", [down, hung, full, forbidden])
def test_redis_out_of_order(service, redis, session, fault):
    assert_rides_out(service, session, fault(redis))
    assert session not in service.log()


def test_sqlite_locked_by_another_program(tmp_path, session):
    @contextmanager
    def locked():
        with closing(sqlite3.connect(tmp_path / "sessions.db")) as database:
            database.execute("BEGIN IMMEDIATE")
            yield

    with Service(tmp_path) as service:
        assert_rides_out(service, session, locked())


def test_no_route_takes_an_outage_for_an_absent_session(service, redis, session):
    http = service.http
    with down(redis):
        for response in (
            http.get("/sessions/a"),
            http.delete("/sessions/a"),
            http.post("/sessions"),
        ):
            assert_refused(response, 503)
        assert batch(http, [saying(THAI, session=session)])[0]["error"]["status"] == 503


def test_a_failover_behind_one_address_is_followed(service, redis, relay, session, tmp_path):
    @contextmanager
    def failover(successor):
        redis.call("CONFIG", "SET", "repl-diskless-sync-delay", 0)
        successor.call("REPLICAOF", "127.0.0.1", redis.port)
        wait_for(lambda: successor.call("KEYS", f"*{session}"))
        successor.call("REPLICAOF", "NO", "ONE")
        redis.call("REPLICAOF", "127.0.0.1", successor.port)
        yield
        relay.target = successor.port

    with RedisServer(tmp_path, "--repl-diskless-sync-delay", 0) as successor:
        assert_rides_out(service, session, failover(successor))
        redis.call("REPLICAOF", "NO", "ONE")
        relay.target = redis.port
    wait_for(lambda: service.http.get("/readyz").is_success)


def test_a_commit_whose_answer_is_lost_is_applied_once(service, relay, session):
    http = service.http
    say(http, session, THAI)
    relay.lose_next_commit = True
    assert_refused(post(http, session, saying(NORTH), "m2"), 503, "may have been applied")
    assert read(http, session)["turn"] == 2
    assert say(http, session, NORTH, "m2") == read(http, session)["reply"]
    with Client(service.url) as client:
        relay.lose_next_commit = True
        assert client.turn(session, **saying(CHEAP)).turn == 3
        relay.lose_next_commit = True
        assert client.turns([saying(CHEAP, session=session)])[0].turn == 4
    assert not relay.lose_next_commit


def test_killing_redis_under_load_loses_no_acknowledged_turn(service, redis):
    with Crowd([service.url]) as crowd:
        for _ in range(3):
            crowd.talk()
            redis.kill()
            redis.start()
        crowd.talk()
    crowd.assert_one_process_would_agree()


def test_it_starts_before_its_store_accepts_it_and_logs_no_password(tmp_path, session):
    with RedisServer(tmp_path) as redis:
        store = redis.url.replace("//", "//askback:hunter2@")
        with Service(tmp_path, store=store) as service:
            assert_refused(post(service.http, session, saying(THAI)), 503)
            assert_refused(service.http.get("/readyz"), 503)
            redis.call("ACL", "SETUSER", "askback", "on", ">hunter2", "~askback:*", "+@all")
            assert say(service.http, session, THAI)["turn"] == 1
    (failure,) = events(service, "the store is failing")
    assert "AuthenticationError" in failure["cause"]
    assert "hunter2" not in service.log()


def test_a_clusters_hung_primary_is_left_for_its_successor(tmp_path, session):
    options = ("--cluster-node-timeout", 2000, "--repl-diskless-sync-delay", 0)
    turns = [saying(THAI, session=f"{session}{n}", turn=1) for n in range(30)]

    def served(turn):
        results = batch(service.http, [given | {"turn": turn} for given in turns])
        return all(result.get("turn") == turn for result in results)

    with running_cluster(tmp_path, *options, spares=1) as (primary, *_, spare):
        spare.call("CLUSTER", "REPLICATE", primary.call("CLUSTER", "MYID"))
        with Service(tmp_path, store=primary.url) as service:
            wait_for(lambda: served(1))
            wait_for(lambda: spare.call("DBSIZE") == primary.call("DBSIZE") > 0)
            with primary.paused():
                assert not served(2)
                wait_for(lambda: served(2))
                wait_for(lambda: service.http.get("/readyz").is_success)
