"""Wishes as chips, lists as cards, and what was ignored."""

import pytest
from playwright.sync_api import expect


def chips(visitor):
    return visitor.page.get_by_role("group", name="Your wishes").get_by_role("button")


def test_a_chip_takes_its_wish_back_and_survives_a_reload(visitor):
    visitor.say("thai or indian food, not in the centre")
    visitor.reload()
    expect(chips(visitor)).to_have_text(
        [
            "Remove area: not centre\N{MULTIPLICATION SIGN}",
            "Remove food: indian or thai\N{MULTIPLICATION SIGN}",
        ]
    )
    reply = visitor.reply_to(chips(visitor).first.click)
    assert [wish["slot"] for wish in reply["matches"]["query"]["conditions"]] == ["food"]
    expect(chips(visitor)).to_have_count(1)


@pytest.mark.parametrize("policy", ["default", "handcrafted"])
def test_a_plain_wish_can_be_taken_back_under_any_policy(visitor, policy):
    visitor.choose("Policy", policy)
    visitor.say("thai food")
    visitor.reply_to(chips(visitor).click)
    expect(chips(visitor)).to_have_count(0)


def test_a_card_of_a_list_picks_its_item(visitor):
    items = visitor.say("show me a few in the north")["items"]
    cards = visitor.log.locator(".list").get_by_role("button")
    expect(cards).to_contain_text([item["name"] for item in items])
    assert visitor.reply_to(cards.nth(1).click)["item"] == items[1]
    expect(visitor.log.get_by_role("article")).to_contain_text(items[1]["phone"])


def test_what_was_ignored_is_shown(visitor):
    visitor.choose("Policy", "handcrafted")
    visitor.say("not in the centre")
    expect(visitor.log).to_contain_text("Not applied: not in the centre")
