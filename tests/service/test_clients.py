"""What real HTTP clients send."""

import json
import mimetypes
import socket
import subprocess
from http.client import HTTPResponse
from urllib.parse import quote

import pytest

from tests.programs import find_program
from tests.service.calling import JSON, THAI, assert_refused, batch, post, say, saying
from tests.service.in_process import in_process


@pytest.mark.parametrize(
    ("written", "cause"), [("M%FCller", "UTF-8"), ("a%2Fb", "slash"), ("a/b", "slash")]
)
def test_an_id_that_could_be_taken_for_another_is_refused(http, written, cause):
    assert_refused(post(http, written, saying(THAI)), 422, cause)
    for method in ("GET", "DELETE"):
        assert_refused(http.request(method, f"/sessions/{written}"), 422, cause)


def test_ids_that_only_look_odd_are_kept_apart(http, session):
    for name in (session + end for end in ("ü", "\ufffd", "%FC", "%2F")):
        reply = say(http, quote(name), THAI)
        assert (reply["session"], reply["turn"]) == (name, 1)
    assert_refused(http.post(f"/sessions/{session}%2Fturn", json=saying(THAI)), 422, "slash")
    assert "slash" in batch(http, [saying(THAI, session="a/b")])[0]["error"]["detail"]


def test_a_lone_surrogate_spoils_only_its_own_turn(http, session):
    names = [session + end for end in ("😀", "a", "\ud83d", "\\ud83d")]
    texts = ["thai 😀", "thai \ud83d", "thai", "thai"]
    turns = [{"session": name, "text": text} for name, text in zip(names, texts, strict=True)]
    results = http.post("/turns", content=json.dumps({"turns": turns}), headers=JSON).json()
    outcomes = [r.get("session") or r["error"]["status"] for r in results["results"]]
    assert outcomes == [names[0], 422, 422, names[3]]


def test_curl_may_offer_http_2(service_url):
    options = ("-sS", "--http2", "--noproxy", "*", "--json", '{"policy": "rules"}')
    answer = subprocess.check_output([find_program("curl"), *options, f"{service_url}/sessions"])
    assert json.loads(answer)["policy"] == "rules"


@pytest.mark.parametrize(
    "rest",
    [
        b'Content-Length: 18\r\n\r\n{"policy":"rules"}',
        b'Transfer-Encoding: chunked\r\n\r\n12\r\n{"policy":"rules"}\r\n0\r\n\r\n',
    ],
)
def test_an_offer_to_upgrade_keeps_its_body_and_its_connection(http, rest):
    head = (
        b"POST /sessions HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        b"Upgrade: h2c\r\nConnection: Upgrade"
    )
    with socket.create_connection(("127.0.0.1", http.base_url.port), 60) as link:
        for ending in (b"\r\n", b"\r\n", b", close\r\n"):
            link.sendall(head + ending + rest)
            with HTTPResponse(link) as response:
                response.begin()
                assert json.load(response)["policy"] == "rules"


def test_scripts_have_their_own_type_whatever_the_system_says(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")

    async def fetch(http):
        headers = (await http.get("/static/scripts/main.js")).headers
        assert headers["content-type"] == "text/javascript; charset=utf-8"
        assert headers["cache-control"] == "no-cache"

    in_process(fetch)
