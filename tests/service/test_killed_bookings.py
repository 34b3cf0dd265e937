"""Workers and Redis are killed during bookings. Set BOOKINGS for a longer run."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import psutil
import pytest

from askback import Client
from tests.servers import RedisServer, Service, wait_for
from tests.service.backends import BOOKING, Backend, with_url
from tests.service.calling import say, saying

BOOKINGS = int(os.environ.get("BOOKINGS", 120))
BETWEEN_KILLS = 40


def test_each_confirmed_booking_reaches_the_backend_under_one_id(tmp_path):
    """Even guests book a table, whose task has a URL, and odd ones a room, whose task has none."""

    def book(number):
        room = "inform(name=Larkrise, day=friday, nights=2, people=2)"
        session, domain = f"guest-{number}", ("restaurants", "hotels")[number % 2]
        client.turn(session, **saying(room if number % 2 else BOOKING, domain=domain))
        reply = client.turn(session, **saying("affirm"))
        if number % 2:
            backend.calls.append(reply.call)
            result = {"id": reply.call["id"], "ok": True, "facts": {"reference": reply.call["id"]}}
            reply = client.turn(session, result=result)
        finished.append(number)
        return reply.call["id"] if reply.call else reply.text.partition("reference is ")[2][:37]

    def slowly(call):
        time.sleep(0.05)
        return working(call)

    finished, random = [], Random(0)
    with (
        Backend() as backend,
        RedisServer(tmp_path, "--appendonly", "yes", "--appendfsync", "always") as redis,
        Service(
            tmp_path, domain=f"{with_url(tmp_path, backend.url)},hotels", store=redis.url, workers=2
        ) as service,
        Client(service.url, retries=40) as client,
        ThreadPoolExecutor(8) as guests,
    ):
        working, backend.answer = backend.answer, slowly
        ids = guests.map(book, range(BOOKINGS))
        for kill in range(1, BOOKINGS // BETWEEN_KILLS):
            wait_for(lambda: len(finished) >= kill * BETWEEN_KILLS, 120)  # noqa: B023
            if kill % 2:
                with suppress(psutil.NoSuchProcess):
                    random.choice(workers_of(service)).kill()
            else:
                redis.kill()
                redis.start()
        ids = list(ids)
        wait_for(lambda: redis.call("ZCARD", "askback:outbox") == 0)
    assert len(set(ids)) == BOOKINGS
    assert {call["id"] for call in backend.calls} == set(ids)


def workers_of(service):
    children = psutil.Process(service.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


@pytest.mark.parametrize("store_url", ["sqlite", "cluster"], indirect=True)
def test_a_call_is_made_though_its_worker_and_its_user_are_gone(tmp_path, store_url, session):
    with Backend() as backend:
        working, backend.answer = backend.answer, lambda call: (503, {})
        with Service(tmp_path, domain=with_url(tmp_path, backend.url), store=store_url) as service:
            say(service.http, session, BOOKING)
            call = say(service.http, session, "affirm")["call"]
            service.kill()
            backend.calls.clear()
            backend.answer = working
            service.start()
            assert wait_for(lambda: backend.calls) == [call]
