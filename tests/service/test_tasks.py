"""Calls and results over HTTP."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from askback import Assistant
from tests.askback.test_docs import TASKS, examples
from tests.booking import Guest
from tests.servers import Server, Service, free_port, wait_for
from tests.service.backends import BOOKING, SECRET, Backend, with_url
from tests.service.calling import assert_refused, batch, metric, post, read, say, saying


@pytest.fixture(scope="module")
def running_backend():
    with Backend() as backend:
        yield backend


@pytest.fixture
def backend(running_backend, monkeypatch):
    monkeypatch.setattr(running_backend, "answer", running_backend.answer)
    running_backend.calls.clear()
    return running_backend


@pytest.fixture(scope="module")
def calling(tmp_path_factory, running_backend):
    folder = tmp_path_factory.mktemp("calling")
    with Service(folder, domain=f"{with_url(folder, running_backend.url)},hotels") as service:
        yield service


def test_a_frontend_answers_a_call(http, session):
    say(http, session, BOOKING)
    with ThreadPoolExecutor(4) as threads:
        calls = [
            reply["call"] for reply in threads.map(say, [http] * 4, [session] * 4, ["affirm"] * 4)
        ]
    assert calls == [read(http, session)["reply"]["call"]] * 4
    result = {"result": {"id": calls[0]["id"], "ok": True, "facts": {"reference": 17}}}
    done = post(http, session, result).json()
    assert (done["turn"], done["call"]) == (6, None)
    assert "The reference is 17" in done["text"]
    assert post(http, session, {"result": result["result"] | {"ok": False}}).json() == done
    assert_refused(post(http, f"no-{session}", result), 410)


def test_a_sessions_domains_are_fixed_by_its_first_turn(http):
    greeting = http.post("/sessions", json={"domain": "restaurants, tourist"}).json()
    session = greeting["session"]
    assert say(http, session, "switch(domain=tourist) inform(type=pub)")["domain"] == "tourist"
    typed = post(
        http,
        session,
        {"text": "I want a restaurant", "domain": "tourist,restaurants"},
        explain=True,
    )
    assert typed.json()["domain"] == "restaurants"
    assert_refused(
        post(http, session, saying("hello", domain="tourist")), 409, "restaurants,tourist"
    )
    assert_refused(post(http, "fresh", saying("hello", domain="tourist,trains")), 422, "trains")


def test_askback_makes_the_call_within_the_turn_and_a_retry_makes_none(calling, backend, session):
    say(calling.http, session, BOOKING)
    assert backend.calls == []
    reply = say(calling.http, session, "affirm", turn=2)
    (call,) = backend.calls
    assert (reply["turn"], reply["call"], call["fields"]["people"]) == (2, None, 4)
    assert call["id"] in reply["text"]
    assert say(calling.http, session, "affirm", turn=2) == reply
    assert backend.calls == [call]
    assert metric(calling.http, "calls_total", outcome="done") >= 1


def test_a_batch_makes_its_calls_too(calling, backend, session):
    turns = [saying(acts, session=session + n) for acts in (BOOKING, "affirm") for n in "ab"]
    replies = batch(calling.http, turns)[2:]
    assert [reply["text"][:10] for reply in replies] == ["Confirmed:"] * len(backend.calls)


@pytest.mark.parametrize(
    "answer", [(500, {"ok": True}), (200, {"id": "another", "ok": True}), (200, "OK"), (302, {})]
)
def test_an_unknown_outcome_is_told_as_such_and_tried_until_it_is_known(
    calling, backend, session, answer
):
    working, backend.answer = backend.answer, lambda call: answer
    say(calling.http, session, BOOKING)
    reply = say(calling.http, session, "affirm")
    assert "don't know the outcome" in reply["text"]
    backend.answer = working
    wait_for(lambda: not read(calling.http, session)["reply"]["call"])
    assert len(backend.calls) > 3
    assert all(call == reply["call"] for call in backend.calls)
    later = say(calling.http, session, "request(phone)", turn=3)
    assert later["text"].startswith("Confirmed: Baan Mali")
    assert later["item"]["phone"] in later["text"]


def test_a_slow_backend_holds_up_no_other_session(calling, backend, session):
    release, working = threading.Event(), backend.answer
    backend.answer = lambda call: release.wait(30) and working(call)
    say(calling.http, session, BOOKING)
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(say, calling.http, session, "affirm")
        wait_for(lambda: backend.calls)
        assert say(calling.http, f"other-{session}", BOOKING)["turn"] == 1
        assert not waiting.done()
        release.set()
    assert waiting.result()["text"].startswith("Confirmed")


def test_neither_the_url_nor_a_value_is_shown(calling, backend, session):
    backend.answer = lambda call: (422, {"ok": "2027-12-24"})
    say(calling.http, session, BOOKING.replace("friday", "friday, time=21:47"))
    say(calling.http, session, "inform(time=21:47)")
    assert say(calling.http, session, "affirm")["call"]
    calling.http.delete(f"/sessions/{session}")
    shown = [
        calling.http.get(path).text for path in ("/metrics", "/domains", "/domains/restaurants")
    ]
    assert "a call has no result" in calling.log()
    for secret in ("hidden", "21:47", "2027-12-24", session):
        assert not any(secret in text for text in (*shown, calling.log()))


class Example(Server):
    def answers(self):
        with suppress(httpx.TransportError):
            return (
                httpx.post(f"http://127.0.0.1:{self.port}/book", trust_env=False).status_code == 401
            )
        return False


def test_the_documented_backend_checks_signatures_refuses_and_books(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKBACK_WEBHOOK_SECRET", SECRET)
    port = free_port()
    code = examples(TASKS, "python")[0].replace("9000", str(port))
    guest = Guest(Assistant(with_url(tmp_path, f"http://127.0.0.1:{port}/book")))
    with Example([sys.executable, "-c", code], tmp_path, port):
        refusal = guest.acts(BOOKING.replace("20:00", "19:00"), "affirm")
        assert refusal.text.endswith("19:00 is full. Would you like 18:30?")
        assert "The reference is B1" in guest.types("yes", "yes").text
        monkeypatch.setenv("ASKBACK_WEBHOOK_SECRET", "whsec_" + "b3RoZXJz" * 4)
        assert guest.acts(f"start(task=book) {BOOKING}", "affirm").call
