"""Lists, counts, comparisons and earlier items."""

import pytest

from askback import Assistant
from dialogue_core.state import REMEMBERED_ITEMS
from tests.shopping import HOTELS, ROWS, Shopping, has, hotels, kinds


@pytest.fixture(params=["default", "eager"])
def shop(request):
    return Shopping(policy=request.param)


def prices(reply):
    return [item.get("price") for item in reply.items]


def test_a_list_is_best_first_and_goes_on(shop):
    reply = shop("lowest(price) list()")
    assert (prices(reply), reply.item) == (["48", "55", "85"], reply.items[0])
    assert reply.text.startswith(
        "I have 7 matches for a hotel, cheapest first. Here are 3: (1) Wren"
    )
    assert prices(shop("list(count=4)")) == ["92", "160", "260", None]
    assert prices(shop("deny(area=hills) list(count=2)")) == ["55", "85"]
    assert shop("request(phone)").items == []


def test_an_older_model_shows_a_list_too():
    assert prices(Shopping(policy="default@1")("lowest(price) list()")) == ["48", "55", "85"]


def test_a_list_that_nothing_matched_comes_once_something_does(shop):
    assert shop("below(price=10) list()").items == []
    assert prices(shop("below(price=60) highest(price)")) == ["55", "48"]


def test_counting_and_then_seeing_them(shop):
    reply = shop("inform(area=centre) count()")
    assert has(reply, "matches(count=3)")
    assert len(shop("affirm()").items) == 3


def test_a_comparison_gives_the_whole_of_a_short_list(shop):
    reply = shop("inform(amenities=pool) inform(name=Palace) inform(name=Dune Inn) compare()")
    assert has(reply, "item.inform(amenities=pool) item.inform(amenities=gym)")


def test_the_options_are_those_that_still_match(shop):
    reply = shop("at-least(stars=3) deny(area=hills) options(area)")
    assert (reply.options, reply.text[:40]) == (
        ["centre", "beach"],
        "For the area, I have centre and beach. W",
    )


def test_many_numbers_are_given_as_a_range():
    rows = [(f"Inn {n}", *ROWS[0][1:4], str(40 + n), *ROWS[0][5:]) for n in range(30)]
    assert "from £40 up to £69" in Shopping(hotels(rows))("options(price)").text


def test_picking_from_a_list_and_going_back_to_it(shop):
    shop("lowest(price) list()")
    assert has(shop("pick(position=2) request(phone)"), "offer(name=Bunks) inform(phone=03)")
    assert prices(shop("back()")) == ["48", "55", "85"]
    assert shop("pick(position=-1)").item["name"] == "Dune Inn"
    assert shop("reqalts()").item["price"] == "92"


def test_alternatives_follow_the_order_and_earlier_ones_can_be_recalled(shop):
    offered = [shop(said).item["price"] for said in ("highest(price)", "reqalts()", "reqalts()")]
    assert offered == ["260", "160", "92"]
    assert shop("back()").item["price"] == "160"
    assert has(shop("recall(position=1) request(phone)"), "inform(phone=01)")


def test_like_the_second_but_cheaper(shop):
    shop("highest(price) list()")
    assert shop("pick(position=2) lower(price)").item["price"] == "92"


@pytest.mark.parametrize("said", ["pick(position=9)", "back()", "compare()"])
def test_a_reference_to_nothing_is_owned_up_to(shop, said):
    shop("inform(name=Lido)")
    reply = shop(said)
    assert (reply.ignored, reply.item["name"]) == ([said], "Lido")


@pytest.mark.parametrize(
    "turns",
    [
        ["inform(name=Palace) inform(name=Lido) compare()"],
        ["inform(name=Palace)", "compare() inform(name=Lido)"],
        ["inform(name=Palace)", "inform(name=Lido)", "compare()"],
        ["highest(price) list()", "compare() pick(position=1) pick(position=2)"],
    ],
)
def test_a_comparison_states_what_differs(shop, turns):
    reply = shop(*turns)
    assert prices(reply) == ["260", "160"]
    assert all(fact in reply.text for fact in ("£260", "£160", "beach", "centre"))


def test_a_namesake_is_another_item(shop):
    first, second = shop("contains(name=wren)"), shop("reqalts()")
    assert {first.item["phone"], second.item["phone"]} == {"02", "06"}
    assert "canthelp.exception" in kinds(shop("reqalts()"))


def test_a_copy_of_a_row_is_not():
    shop = Shopping(hotels([ROWS[0], ROWS[0], ROWS[1]]))
    assert shop("highest(price)", "reqalts()").item["name"] == "Wren Inn"


def test_the_first_item_is_remembered_in_a_long_conversation():
    rows = [(f"Inn {n}", *ROWS[0][1:4], str(40 + n), *ROWS[0][5:]) for n in range(60)]
    shop = Shopping(hotels(rows))
    offered = [shop(said).item["price"] for said in ["lowest(price)", *["reqalts()"] * 39]]
    assert offered == [str(price) for price in range(40, 80)]
    assert shop("recall(position=1)").item["price"] == "40"
    assert shop(f"recall(position={REMEMBERED_ITEMS - 1})").ignored


def test_items_keep_their_identity_through_a_new_import():
    shop = Shopping()
    shop("contains(name=wren) lowest(price) list()", "pick(position=2)")
    repriced = hotels([(*row[:4], "99", *row[5:]) for row in reversed(ROWS)], revision="2")
    shop.conversation, state = Assistant(repriced).start(), shop.conversation.state
    shop.conversation.state = state
    assert has(shop("request(phone)"), "inform(phone=02)")
    assert has(shop("pick(position=1) request(phone)"), "inform(phone=06)")


def test_the_item_stays_until_another_takes_its_place(shop):
    item = shop("inform(name=Lido)").item
    assert [shop.say(said).item for said in ("thankyou()", "help()", "bye()")] == [item] * 3
    assert shop.say("restart()").item is None


def test_typed():
    talk = Assistant(HOTELS).start()
    talk.turn(text="under £100, cheapest first")
    assert prices(talk.turn(text="show me a few")) == ["48", "55", "85"]
    assert "03" in talk.turn(text="what's the phone number of the second one?").text
    assert "4 matches" in talk.turn(text="how many are there?").text
    reply = talk.turn(text="that's too expensive")
    reply = talk.turn(text="yes") if reply.text.startswith("Just to check") else reply
    assert reply.item["price"] == "48"


def test_another_after_a_pick_is_the_next_of_the_list(shop):
    shop("inform(area=centre) list()", "pick(position=1)")
    assert [shop("reqalts()").item["price"] for _ in range(2)] == ["92", "55"]
    assert "canthelp" in kinds(shop("reqalts()"))


def test_a_list_says_which_item_lacks_an_excluded_fact(shop):
    reply = shop("deny(area=hills) inform(stars=2) list()")
    assert "don't know the area of Yurt" in reply.text


def test_a_name_and_a_list_give_its_namesakes(shop):
    assert prices(shop("inform(name=Wren Inn) list()")) == ["92", "48"]
    assert shop("pick(position=2)").item["area"] == "hills"
