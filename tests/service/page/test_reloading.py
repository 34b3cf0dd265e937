import httpx
import pytest
from playwright.sync_api import expect

from tests.service.page.visitor import TURN


def test_a_reload_resumes_the_conversation_and_the_settings(visitor):
    visitor.choose("Domain", "tourist")
    visitor.choose("Policy", "handcrafted")
    first = visitor.say("a pub")
    visitor.page.get_by_label("Noise").fill("15")
    visitor.say("tell me about Acqua Salata")
    before = visitor.page.locator("body").aria_snapshot()

    assert visitor.reload().page.locator("body").aria_snapshot() == before
    reply = visitor.say("cheap")
    assert (reply["session"], reply["turn"]) == (first["session"], 3)
    expect(visitor.log.get_by_text("noise 15%")).to_have_count(2)


@pytest.mark.parametrize("was_applied", [False, True])
def test_a_message_caught_by_a_reload_is_applied_once(visitor, was_applied):
    def lose(route):
        if was_applied:
            route.fetch()
        route.abort()

    visitor.page.route(TURN, lose, times=1)
    visitor.send("thai food")
    expect(visitor.alert).to_contain_text("did not answer")
    assert visitor.reply_to(visitor.page.reload)["turn"] == 1
    expect(visitor.log.locator(".bubble.user")).to_have_text(["You: thai food"])
    assert visitor.say("north")["matches"]["constraints"] == {"food": "thai", "area": "north"}


@pytest.mark.parametrize("fate", ["expired", "moved on"])
def test_a_session_that_cannot_be_resumed_leaves_its_settings(visitor, service_url, fate):
    visitor.choose("Domain", "tourist")
    session = f"{service_url}/sessions/{visitor.say('a pub')['session']}"
    if fate == "expired":
        httpx.delete(session)
    else:
        httpx.post(f"{session}/turn", json={"text": "cheap"})
    expect(visitor.reload().alert).to_contain_text("this is a new one")
    expect(visitor.page.get_by_label("Domain")).to_have_value("tourist")
    assert visitor.say("a pub")["turn"] == 1


def test_an_outage_during_a_reload_loses_nothing(visitor):
    visitor.say("thai food")
    visitor.page.route("**/sessions/*", lambda route: route.fulfill(status=503), times=1)
    visitor.page.reload()
    visitor.button("Try again").click()
    assert visitor.wait().say("north")["turn"] == 2


def test_the_page_works_without_storage(visitor):
    visitor.page.add_init_script(
        "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('off') } })"
    )
    assert visitor.reload().say("thai food")["turn"] == 1
