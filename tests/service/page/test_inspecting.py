import pytest
from playwright.sync_api import expect


def test_the_panels_show_the_explanation(visitor):
    reply = visitor.say("indian food")
    expect(visitor.panel("Heard").locator(".bar")).to_have_text(["inform(food=indian)100%"])

    share = reply["belief"]["goals"]["food"]["indian"]
    bar = visitor.panel("Belief").locator(".bar", has_text="indian")
    expect(bar).to_contain_text(f"{share:.0%}")
    assert float(bar.evaluate("bar => bar.style.getPropertyValue('--share')")) == share

    matches = visitor.panel("Matches")
    expect(matches).to_contain_text(f"{reply['matches']['count']} of 113")
    expect(matches).to_contain_text(reply["matches"]["items"][0]["name"])

    decision = visitor.panel("Decision")
    expect(decision.locator(".bar")).to_have_count(len(reply["action_scores"]))
    expect(decision.locator(".bar:visible")).to_have_count(len(reply["allowed_actions"]))
    expect(decision.locator(".bar", has_text="chosen").locator("code")).to_have_text(
        reply["action"]
    )


@pytest.mark.parametrize(("offered", "more"), [(0, 15), (6, 15), (12, 15), (None, 16)])
def test_the_matches_begin_with_the_offered_item(visitor, offered, more):
    items = [{"name": f"Inn {number}", "food": "thai"} for number in range(20)]
    item = {"name": "Near miss", "food": "greek"} if offered is None else items[offered]
    matches = {"query": {"conditions": [], "order": None}, "count": 20, "items": items[:8]}
    acts = [{"act": kind, "slots": []} for kind in ("offer", "unmet")[: 1 + (offered is None)]]
    visitor.alter_replies(item=item, matches=matches, acts=acts)
    visitor.say("thai food")
    rows = visitor.panel("Matches").get_by_role("listitem")
    expect(rows.first).to_contain_text(f"{item['name']}offered")
    expect(rows.filter(has_text="offered")).to_have_count(1)
    expect(visitor.panel("Matches")).to_contain_text(f"and {more} more")


def test_a_reflex_is_shown_apart_from_the_scores(visitor):
    visitor.say("goodbye")
    expect(visitor.panel("Decision").locator(".reflex code")).to_have_text("bye")
    expect(visitor.panel("Decision").locator(".bar", has_text="chosen")).to_have_count(0)


def test_earlier_turns_are_reached_by_click_and_by_arrow(visitor):
    for text in ("indian food", "in the north", "cheap"):
        visitor.say(text)
    visitor.box.press("ArrowLeft")  # Moves the caret.
    expect(visitor.turn_title).to_have_text("Turn 3 of 3")

    visitor.log.get_by_text("indian food", exact=False).first.click()
    expect(visitor.panel("Heard")).to_contain_text("food=indian")
    visitor.page.keyboard.press("ArrowLeft")
    visitor.page.keyboard.press("ArrowRight")
    expect(visitor.panel("Heard")).to_contain_text("area=north")
    visitor.button("Later turn").click()
    expect(visitor.turn_title).to_have_text("Turn 3 of 3")
    expect(visitor.button("Later turn")).to_be_disabled()
