"""Sessions as they are stored: their format, their size and their end."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.servers import Service, wait_for
from tests.service.calling import NORTH, THAI, assert_refused, batch, post, read, say, saying

# Never write this file again: every later release must open it.
FORMAT_1 = (Path(__file__).parents[1] / "stored/format-1/handcrafted.session").read_bytes()
BELIEF = {
    "goals": {
        "food": {"italian": 0.875, "indian": 0.125},
        "pricerange": {"dontcare": 0.875},
        "area": {"north": 1.0},
    },
    "method": {"byname": 0.75, "none": 0.25},
    "requested": {"phone": 1.0},
    "conditions": {},
}
REPLY = {
    "turn": 3,
    "acts": [
        {"act": "offer", "slots": [["name", "Al Vecchio Faro"]]},
        {"act": "inform", "slots": [["phone", "01632 960513"]]},
    ],
    "text": "For Al Vecchio Faro, the phone number is 01632 960513.",
    "done": False,
    "items": [],
    "ignored": [],
    "policy": "handcrafted",
    "item": {
        "name": "Al Vecchio Faro",
        "area": "north",
        "food": "italian",
        "pricerange": "expensive",
        "addr": "96 Fellgate",
        "phone": "01632 960513",
        "postcode": "QB2 7JN",
        "signature": "pumpkin ravioli",
        "description": "a candlelit cellar that suits couples",
    },
    "options": [],
    "option_labels": [],
    "stuck": False,
}


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    folder = tmp_path_factory.mktemp("service")
    with Service(folder, store=redis_server.url, session_ttl=0) as service:
        yield service


@pytest.fixture
def key(session):
    return f"askback:session:{session}"


def test_a_session_of_format_1_opens_whole(service, redis_server, session, key):
    redis_server.call("SET", key, FORMAT_1)
    http, view = service.http, read(service.http, session)
    assert (view["turn"], view["domain"], view["policy"]) == (3, "restaurants", "handcrafted")
    assert view["belief"] == BELIEF
    assert view["reply"] == {"session": session, "domain": "restaurants", "call": None} | REPLY
    assert say(http, session, "request(phone)", "m3") == view["reply"]
    assert_refused(post(http, session, saying(NORTH), "m2"), 409, "earlier turn")
    reply = say(http, session, "request(addr)")
    assert (reply["turn"], reply["item"]["name"]) == (4, REPLY["item"]["name"])


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (b"\x63" + FORMAT_1[1:], "a newer askback wrote it in format 99"),
        (FORMAT_1[:-1], "corrupt"),
        (FORMAT_1.replace(b"north", b"south"), "corrupt"),
        (b"", "corrupt"),
        (b'{"turn": 3, "goals": {}}', "corrupt"),
    ],
    ids=["newer", "truncated", "altered", "empty", "foreign"],
)
def test_an_unreadable_session_is_refused_and_kept(
    service, redis_server, session, key, stored, cause
):
    http = service.http
    redis_server.call("SET", key, stored)
    assert_refused(post(http, session, saying(THAI)), 409, cause)
    assert_refused(http.get(f"/sessions/{session}"), 409, cause)
    assert redis_server.call("GET", key) == stored
    assert http.delete(f"/sessions/{session}").status_code == 204
    assert say(http, session, THAI)["turn"] == 1


@pytest.mark.parametrize("policy", ["default", "handcrafted", "rules"])
def test_a_session_does_not_grow_with_its_length(service, redis_server, session, key, policy):
    sizes = []
    for part in range(4):
        turns = [
            {
                "session": session,
                "policy": policy,
                "idempotency_key": f"{part}-{n}",
                "nbest": [
                    {
                        "acts": f"inform(food=dish {part}{n:02}) deny(area=x{part}{n:02})",
                        "score": 0.4,
                    },
                    {"acts": f"inform(name=inn {part}{n:02}) request(phone)", "score": 0.2},
                ],
            }
            for n in range(100)
        ]
        assert batch(service.http, turns)[-1]["turn"] == 100 * (part + 1)
        sizes.append(redis_server.call("STRLEN", key))
    assert sizes[-1] < 1.5 * sizes[0]
    assert max(sizes) < 4000


def test_expiry_can_be_turned_off(service, redis_server, session, key):
    redis_server.call("SET", key, FORMAT_1, "EX", 600)
    say(service.http, session, THAI)
    assert redis_server.call("TTL", key) == -1


def test_expiry_slides_frees_the_row_and_shows_to_the_client(tmp_path, session):
    def rows():
        with closing(sqlite3.connect(tmp_path / "sessions.db")) as database:
            return database.execute("SELECT count(*) FROM sessions").fetchone()[0]

    with Service(tmp_path, session_ttl=3) as service:
        http = service.http
        for turn in range(1, 10):
            say(http, session, THAI, turn=turn)
            time.sleep(0.4)
        assert rows() == 1
        wait_for(lambda: rows() == 0)
        assert_refused(http.get(f"/sessions/{session}"), 404)
        assert_refused(post(http, session, saying(NORTH, turn=10)), 410, "expired")
        reply = say(http, session, NORTH, explain=True)
        assert (reply["turn"], list(reply["belief"]["goals"])) == (1, ["area"])
