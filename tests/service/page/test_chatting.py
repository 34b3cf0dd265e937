import pytest
from playwright.sync_api import expect


def test_an_offer_has_a_card_and_its_follow_ups_are_answered(visitor):
    item = visitor.say("tell me about Baan Mali")["item"]
    card = visitor.log.get_by_role("article")
    for fact in item.values():
        expect(card).to_contain_text(fact)

    visitor.reply_to(visitor.button("phone number?").click)
    expect(visitor.replies.last).to_contain_text(item["phone"])
    expect(card).to_have_count(1)
    assert visitor.reply_to(visitor.button("Thanks, goodbye").click)["done"]
    expect(visitor.quick_replies).to_have_text(["Start over"])


def test_quick_replies_are_the_options(visitor):
    question = visitor.say("help")
    expect(visitor.quick_replies).to_have_text([*question["option_labels"], "I don't mind"])
    answer = visitor.reply_to(visitor.quick_replies.first.click)
    assert list(answer["matches"]["constraints"].values()) == question["options"][:1]


@pytest.mark.parametrize("domain", ["restaurants", "tourist"])
def test_every_starter_is_understood(visitor, domain):
    visitor.choose("Domain", domain)
    *starters, _ = visitor.quick_replies.all_text_contents()
    assert len(starters) >= 3
    for starter in starters:
        (act,) = visitor.say(starter)["heard"][0]["acts"]
        assert (act["act"], act["slots"][0][1]) == ("inform", starter.partition(": ")[2])


def test_the_starters_answer_the_greetings_question(visitor):
    visitor.choose("Domain", "tourist")
    kinds = [f"kind of place: {kind}" for kind in ("restaurant", "pub", "coffee shop")]
    expect(visitor.quick_replies).to_have_text([*kinds, "Help"])


@pytest.mark.parametrize(
    ("greeting", "starters"),
    [
        ("Polish or Korean tonight?", ["food: polish", "food: korean"]),
        ("I know cafes and bars. Which?", ["kind of place: coffee shop", "kind of place: pub"]),
        ("Hungry for food? ", ["food"] * 5),
        ("I know good food. Which part of town?", ["area"] * 5),
        ("Which area, and what food?", ["area", "food"]),
    ],
)
def test_the_starters_follow_any_greeting(visitor, greeting, starters):
    visitor.alter_replies("**/sessions", text=greeting)
    visitor.choose("Domain", "tourist")
    expect(visitor.quick_replies).to_have_count(len(starters) + 1)
    expect(visitor.quick_replies).to_contain_text(starters)


def test_a_double_click_sends_one_message(visitor):
    mouse, place = visitor.page.mouse, visitor.quick_replies.first.bounding_box()
    mouse.move(place["x"] + 20, place["y"] + 10)
    visitor.reply_to(lambda: (mouse.down(), mouse.up()))
    visitor.quick_replies.first.hover()  # The reply came between the two clicks.
    mouse.down(click_count=2)
    mouse.up(click_count=2)
    expect(visitor.log.locator(".bubble.user")).to_have_count(1)
    assert visitor.reply_to(visitor.quick_replies.first.click)["turn"] == 2


def test_start_over_starts_over_under_every_policy(visitor):
    picker = visitor.page.get_by_label("Policy").locator("option")
    policies = picker.evaluate_all("options => options.map(option => option.value)")
    assert len(policies) >= 3
    visitor.alter_replies(done=True)
    for policy in policies:
        visitor.choose("Policy", policy)
        visitor.say("thai food")
        visitor.button("Start over").click()
        expect(visitor.replies).to_have_count(1)
        reply = visitor.wait().say("in the north")
        assert reply["matches"]["constraints"] == {"area": "north"}
        assert reply["policy"].startswith(policy)


def test_a_constraint_that_matches_nothing_can_be_dropped(visitor):
    assert visitor.say("afghan food")["matches"]["count"] == 0
    assert visitor.reply_to(visitor.button("food: don't mind").click)["matches"]["count"] == 113


def test_the_way_out_is_offered_while_an_earlier_item_lingers(visitor):
    visitor.alter_replies(item={"name": "Baan Mali"})
    visitor.say("afghan food")
    expect(visitor.quick_replies).to_have_text(["food: don't mind", "Help", "Start over"])


def test_a_confirmation_offers_yes_and_no(visitor):
    visitor.alter_replies(acts=[{"act": "expl-conf", "slots": [["food", "thai"]]}])
    visitor.say("thai")
    expect(visitor.quick_replies).to_have_text(["Yes", "No"])


def test_getting_nowhere_is_pointed_out(visitor):
    notice = visitor.log.get_by_text("hand over to a person")
    visitor.say("qwzx")
    expect(notice).to_have_count(0)
    assert any(visitor.say("qwzx")["stuck"] for _ in range(5))
    expect(notice).to_be_visible()


def test_the_pickers_start_a_new_conversation(visitor):
    first = visitor.say("thai")
    visitor.choose("Policy", "handcrafted")
    visitor.choose("Domain", "tourist")
    expect(visitor.replies).to_have_count(1)
    reply = visitor.say("a pub")
    assert (reply["turn"], reply["policy"]) == (1, "handcrafted")
    assert reply["matches"]["constraints"] == {"type": "pub"}
    assert reply["session"] != first["session"]


def test_noise_makes_the_hearing_doubtful(visitor):
    assert visitor.say("cheap thai food")["heard"][0]["score"] == 1
    visitor.page.get_by_label("Noise").fill("60")
    assert visitor.say("cheap thai food")["heard"][0]["score"] < 1
    expect(visitor.log.get_by_text("noise 60%")).to_have_count(1)
