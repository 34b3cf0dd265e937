import httpx
from playwright.sync_api import expect

from tests.service.page.visitor import TURN


def test_a_turn_whose_reply_was_lost_is_not_applied_twice(visitor, service_url):
    def lose_reply(route):
        route.fetch()
        route.abort()

    visitor.page.route(TURN, lose_reply, times=1)
    visitor.send("thai food")
    expect(visitor.alert).to_contain_text("did not answer")
    expect(visitor.button("Try again")).to_be_focused()
    visitor.send("this must wait")

    reply = visitor.reply_to(visitor.button("Try again").click)
    assert httpx.get(f"{service_url}/sessions/{reply['session']}").json()["turn"] == 1
    expect(visitor.log.locator(".bubble.user")).to_have_text(["You: thai food"])
    expect(visitor.page.get_by_text("came from a retry")).to_be_visible()
    expect(visitor.alert).to_be_empty()
    assert visitor.say("north")["turn"] == 2


def test_a_proxys_error_page_can_be_retried(visitor):
    visitor.page.route(TURN, lambda route: route.fulfill(status=502, body="<h1>Oh"), times=1)
    visitor.send("thai food")
    expect(visitor.alert).to_contain_text("502")
    visitor.reply_to(visitor.button("Try again").click)
    expect(visitor.panel("Heard")).to_contain_text("food=thai")


def test_a_refused_message_goes_back_into_the_box(visitor):
    visitor.box.evaluate("box => box.removeAttribute('maxlength')")
    visitor.say("x" * 1001)
    expect(visitor.alert).to_contain_text("at most 1000 characters")
    expect(visitor.box).to_have_value("x" * 1001)
    assert visitor.say("thai")["turn"] == 1


def test_a_session_that_is_gone_can_be_started_again(visitor, service_url):
    httpx.delete(f"{service_url}/sessions/{visitor.say('thai')['session']}")
    visitor.send("north")
    expect(visitor.alert).to_contain_text("expired")
    visitor.button("Start again").click()
    assert visitor.wait().say("north")["matches"]["constraints"] == {"area": "north"}


def test_a_late_reply_stays_out_of_the_next_conversation(visitor):
    held = []
    visitor.page.route(TURN, lambda route: held.append(route), times=1)
    visitor.send("thai food")
    visitor.button("New conversation").click()
    visitor.wait().reply_to(held[0].continue_)
    visitor.say("north")
    expect(visitor.replies).to_have_count(2)
    expect(visitor.turn_title).to_have_text("Turn 1 of 1")
