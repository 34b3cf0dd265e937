"""No turn is lost or doubled when two processes share a store."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from askback import Assistant
from tests.servers import wait_for
from tests.service.calling import (
    CHEAP,
    JSON,
    NORTH,
    THAI,
    assert_refused,
    batch,
    metric,
    post,
    read,
    say,
    saying,
)

pytestmark = pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)


@pytest.fixture(scope="module")
def replicas(start_replicas, store_url):
    return start_replicas(store=store_url)


@pytest.fixture
def one(replicas):
    return replicas[0].http


@pytest.fixture
def other(replicas):
    return replicas[1].http


def test_a_retry_by_number_gets_the_first_reply(one, other, session):
    say(one, session, THAI, turn=1)
    first, before = say(one, session, NORTH, turn=2, policy="default"), read(one, session)
    reordered = {"policy": "default", "turn": 2, "nbest": [{"score": 1.0, "acts": NORTH}]}
    assert post(other, session, reordered).json() == first
    assert_refused(post(other, session, saying(CHEAP, turn=2)), 409, "another body")
    assert_refused(post(other, session, saying(THAI, turn=1)), 409, "next turn is 3")
    assert_refused(post(other, session, saying(THAI, turn=4)), 409, "next turn is 3")
    assert read(other, session) == before


def test_a_retry_by_key_gets_the_first_reply_without_its_explanation(one, other, session):
    first, before = say(one, session, THAI, "m1", explain=True), read(one, session)
    again = say(other, session, THAI, "m1", explain=True)
    assert "belief" not in again
    assert again == before["reply"] == {field: first[field] for field in again}
    assert_refused(post(other, session, saying(NORTH), "m1"), 409, "another body")
    assert read(other, session) == before


def test_a_late_retry_of_any_of_the_last_16_keys_is_refused(one, other, session):
    for n in range(20):
        say(one, session, THAI, f"m{n}")
    for n in range(4, 19):
        assert_refused(post(other, session, saying(THAI), f"m{n}"), 409, "earlier turn")
    say(one, session, THAI)
    assert_refused(post(other, session, saying(THAI), "m19"), 409, "earlier turn")
    assert read(other, session)["turn"] == 21


def at_once(replicas, sessions, bodies, headers=JSON):
    """For each session, both requests are sent before either answer is read."""
    with (
        closing(HTTPConnection("127.0.0.1", replicas[0].port, timeout=60)) as first,
        closing(HTTPConnection("127.0.0.1", replicas[1].port, timeout=60)) as second,
    ):
        for session in sessions:
            for link, body in zip((first, second), bodies, strict=True):
                link.request(
                    "POST", f"/sessions/{session}/turn", json.dumps(body).encode(), headers
                )
            yield [json.load(link.getresponse()) for link in (first, second)]


def test_none_of_1000_simultaneous_pairs_loses_a_turn(replicas, one, session):
    sessions = [f"{session}-{n}" for n in range(1000)]
    bodies = [saying(acts, policy="rules") for acts in (THAI, NORTH)]
    for replies in at_once(replicas, sessions, bodies):
        assert sorted(reply["turn"] for reply in replies) == [1, 2]
    for name in sessions:
        assert read(one, name)["belief"]["goals"] == {"food": {"thai": 1}, "area": {"north": 1}}


def test_a_retry_that_races_its_original_is_applied_once(replicas, session):
    sessions = [f"{session}-{n}" for n in range(200)]
    keyed = JSON | {"Idempotency-Key": "m1"}
    for first, second in at_once(replicas, sessions, [saying(THAI)] * 2, keyed):
        assert first == second
        assert first["turn"] == 1


def test_a_turn_that_loses_a_race_is_counted_and_taken_again(one, other, session):
    def conflicts():
        return metric(one, "conflicts_total") + metric(other, "conflicts_total")

    def race():
        rounds.append(None)
        turns = [saying(THAI, session=f"{session}-{n}") for n in range(200)]
        ours, theirs = pool.map(batch, (one, other), (turns, turns))
        numbers = {(a["turn"], b["turn"]) for a, b in zip(ours, theirs, strict=True)}
        last = 2 * len(rounds)
        assert numbers <= {(last - 1, last), (last, last - 1)}
        return conflicts() > before

    before, rounds = conflicts(), []
    with ThreadPoolExecutor(2) as pool:
        wait_for(race)


def test_a_conversation_goes_on_after_a_kill_and_a_restart(replicas, one, session):
    conversation = Assistant().start(session)

    def take(acts):
        reply, expected = (
            say(one, session, acts, explain=True),
            conversation.explain_turn(**saying(acts)),
        )
        assert (reply["turn"], reply["text"]) == (expected.turn, expected.text)
        assert reply["belief"]["goals"] == expected.belief.goals

    take("inform(food=italian)")
    take(NORTH)
    for replica in replicas:
        replica.kill()
    replicas[0].start()
    take("request(phone)")
    take("reqalts")
    replicas[1].start()


def test_a_crowd_of_side_requests_is_no_outage(replicas, session):
    links = [HTTPConnection("127.0.0.1", replicas[0].port, timeout=60) for _ in range(200)]
    for link in links:  # New connections would be accepted one by one, and make no crowd.
        link.request("GET", "/readyz")
        link.getresponse().read()
    with replicas[0].paused():
        for link in links:
            link.request("GET", f"/sessions/{session}")
    statuses = set()
    for link in links:
        with closing(link):
            statuses.add(link.getresponse().status)
    assert statuses == {404}
