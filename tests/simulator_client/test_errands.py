from random import Random

import pytest

from askback import Assistant
from dialogue_core.acts import NAME
from simulator_client.environments import ENVIRONMENTS
from simulator_client.errands.backend import Backend
from simulator_client.errands.episodes import Errands, sum_up
from simulator_client.errands.goals import Place, draw_errand
from simulator_client.errands.user import ErrandUser
from tests.service.calling import askback

ASSISTANT = Assistant("restaurants,hotels")


def play(environment, count, alter=lambda reply: reply):
    errands = Errands(ASSISTANT.domains, ENVIRONMENTS[environment])

    def talk(conversation):
        return lambda said: alter(conversation.turn(**said))

    return [errands.play(talk(ASSISTANT.start()), 0, number) for number in range(count)]


def test_errands_succeed_and_equal_seeds_give_equal_ones():
    clean, noisy = sum_up(play("ser-0", 100)), play("pydial-6", 200)
    assert (clean.success, clean.faults) == (100, {})
    assert clean.calls > 100
    assert sum_up(noisy).success > 93
    assert noisy[:20] == play("pydial-6", 20)


def test_the_judge_fails_a_system_that_books_the_wrong_thing():
    def off_by_one(reply):
        if reply.call:
            reply.call["fields"]["people"] += 1
        return reply

    assert all(
        not o.success and "wrong" in o.faults for o in play("ser-0", 30, off_by_one) if o.calls
    )


@pytest.mark.parametrize(
    ("confirmations", "faults"),
    [([True], []), ([False], ["unconfirmed"]), ([True, True], ["doubled"])],
)
def test_the_judge_fails_an_unconfirmed_or_doubled_call(confirmations, faults):
    domain, random = ASSISTANT.domain, Random(0)
    user = ErrandUser(draw_errand([Place(domain, ENVIRONMENTS["ser-0"])], random), random)
    stop, item = user.stop, domain.catalogue.item(0)
    stop.task, stop.refusals, stop.searcher.venue = "book", 0, item[NAME]
    stop.searcher.goal.constraints = {}
    backend = Backend(user, random)
    for was_confirmed in confirmations:
        call = {
            "id": "c",
            "domain": domain.name,
            "task": "book",
            "item": item,
            "fields": stop.fields,
        }
        backend.answer(call, was_confirmed)
    assert backend.faults == faults


def test_over_http_the_scores_are_the_same(service_url):
    command = ("evaluate-errands", "--domain", "restaurants,tourist", "--dialogues", 10, "--json")
    assert askback(*command) == askback(*command, "--url", service_url)
