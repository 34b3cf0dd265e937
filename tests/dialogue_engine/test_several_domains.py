import pytest

from askback import Assistant, InputError
from tests.booking import ALL_SAID, Guest


@pytest.fixture(scope="module")
def assistant():
    return Assistant("restaurants,hotels")


@pytest.fixture
def guest(assistant):
    return Guest(assistant)


def test_each_domain_keeps_its_goal_and_its_item(guest):
    assert "a restaurant or a hotel" in guest.conversation.reply.text
    restaurant = guest.acts('inform(name="Baan Mali")').item
    hotel = guest.acts("switch(domain=hotels) reuse(area) inform(pricerange=cheap)")
    assert (hotel.domain, hotel.item["area"]) == ("hotels", restaurant["area"])
    back = guest.acts("switch(domain=restaurants) request(phone)")
    assert (back.domain, back.item) == ("restaurants", restaurant)
    assert restaurant["phone"] in back.text
    assert guest.acts("switch(domain=hotels)").item == hotel.item


def test_acts_on_both_sides_of_a_switch_are_applied(guest):
    guest.acts(ALL_SAID)
    reply = guest.acts(
        "affirm switch(domain=hotels) inform(name=Larkrise) reuse(day) reuse(people)"
    )
    assert (reply.call["domain"], reply.domain) == ("restaurants", "hotels")
    assert "switch(domain=hotels)" in guest.said
    assert "I haven't sent your request to book a room" in guest.acts("inform(nights=2)").text
    reply = guest.result()
    assert reply.text.startswith("Confirmed: Baan Mali")
    assert reply.text.endswith("Shall I book a room?")
    assert guest.acts("affirm").call["fields"] == {"day": "2027-03-04", "nights": 2, "people": 4}


def test_a_read_back_that_is_left_is_no_booking(guest):
    reply = guest.acts(ALL_SAID, "switch(domain=hotels) affirm")
    assert reply.call is None
    assert "I haven't sent your request to book a table" in reply.text
    assert guest.acts("switch(domain=restaurants) affirm").call is None
    assert guest.acts("affirm").call


@pytest.mark.parametrize("text", ["I also need a hotel", "can you also find me a hotel?"])
def test_asking_for_another_domain_is_no_yes(guest, text):
    guest.acts(ALL_SAID)
    reply = guest.types(text)
    assert (reply.domain, reply.call) == ("hotels", None)


def test_a_refusal_brings_the_talk_back(guest):
    guest.acts(ALL_SAID, "affirm switch(domain=hotels)")
    assert guest.result(False, field="day").domain == "restaurants"
    assert guest.said.endswith("request(day)")


def test_acts_that_only_another_domain_can_read_go_there(guest):
    assert guest.acts("inform(stars=4)").domain == "hotels"
    with pytest.raises(InputError, match="in restaurants, unknown slot 'wheels'"):
        guest.acts("inform(wheels=4)")
    with pytest.raises(InputError, match="unknown domain 'trains'"):
        guest.acts("switch(domain=trains)")


def test_nothing_to_reuse_is_owned_up_to(guest):
    reply = guest.acts("switch(domain=hotels) reuse(area)")
    assert reply.ignored == ["reuse(area)"]
    assert "no earlier area" in reply.text


def test_two_likely_domains_are_asked_about_and_the_turn_is_kept(guest):
    reply = guest.types("something expensive in the north")
    assert (reply.options, reply.item) == (["restaurants", "hotels"], None)
    reply = guest.types(reply.option_labels[1])
    assert reply.domain == "hotels"
    assert guest.conversation.state.search.constraints["area"] == "north"


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("and a hotel in the same area", "hotels"),
        ("I also need somewhere to stay", "hotels"),
        ("something with 4 stars and parking", "hotels"),
        ("what's the address?", "restaurants"),
        ("is there a cheaper one near my hotel?", "restaurants"),
        ("what about the north", "restaurants"),
    ],
)
def test_words_find_their_domain(guest, text, domain):
    assert guest.types("tell me about Baan Mali", text).domain == domain


def test_a_typed_errand(guest):
    restaurant = guest.types("book a table at Baan Mali for two tonight at 8").item
    reply = guest.types("yes, and a hotel in the same area")
    assert reply.call["fields"] == {"day": "2027-03-01", "time": "20:00", "people": 2}
    guest.result()
    hotel = guest.types("an expensive one").item
    assert hotel["area"] == restaurant["area"]
    assert restaurant["phone"] in guest.types("back to the restaurant: what's its number?").text
    call = guest.types("book the hotel for the same day, 3 nights, 2 people", "yes").call
    assert (call["item"], call["fields"]) == (
        hotel,
        {"day": "2027-03-01", "nights": 3, "people": 2},
    )


def test_starting_over_clears_every_domain(guest):
    guest.acts("inform(food=thai)", "switch(domain=hotels) inform(stars=4)")
    assert "a restaurant or a hotel" in guest.acts("restart").text
    guest.acts("switch(domain=restaurants)")
    assert guest.conversation.state.search.constraints == {}
