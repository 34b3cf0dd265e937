import pytest

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import Act
from dialogue_core.description import Slot
from dialogue_core.domain_folder import load_domain
from dialogue_core.notation import to_short
from dialogue_text.parsing import TextParser
from tests.dialogue_text.catalogues import CARS, CLINICS, DOCTORS, HOTELS, INNS, LAPTOPS, build

RESTAURANTS = load_domain("restaurants")
OFFER = "offer(name=The Anchor) inform(area=north)"


def misread(*case):
    """The shipped network gets it wrong, or is not sure enough."""
    return pytest.param(*case, marks=pytest.mark.xfail(strict=False))


def parse(domain, text, system=""):
    return TextParser(domain).parse([(text, 1.0)], ActReader(domain).system_acts(system))


def scores(domain, text, system=""):
    return {to_short(guess.acts): guess.score for guess in parse(domain, text, system)}


def assert_read_as(domain, text, system, expected):
    best = parse(domain, text, system)[0]
    assert set(best.acts) == set(ActReader(domain).user_acts(expected))
    assert best.score > 0.5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A cheap hostel up north", "inform(pricerange=cheap, type=hostel, area=north)"),
        ("Hi! A 4-star guest house", "hello inform(stars=4, type=guesthouse)"),
        ("three stars, downtown", "inform(stars=3, area=centre)"),
        ("a rating of 5", "inform(stars=5)"),
        misread("7 stars", "inform(stars=7)"),
        ("north, no, south", "inform(area=south)"),
        ("north or south", "inform(area=north, area=south)"),
        ("a pool and a gym", "require(amenities=gym, amenities=pool)"),
        ("with parking and no Wi-Fi", "inform(has_parking=yes, wifi=no)"),
        ("we're bringing our dog", "inform(petsallowed=yes)"),
        ("pets are not allowed", "inform(petsallowed=no)"),
        ("neither parking nor wifi", "inform(has_parking=no, wifi=no)"),
        ("not in the centre", "deny(area=centre)"),
        ("no hostels", "deny(type=hostel)"),
        ("cheap but not north or east", "inform(pricerange=cheap) deny(area=north, area=east)"),
        ("I don't think I want the south", "deny(area=south)"),
        ("I have no car so I need the centre", "inform(area=centre)"),
        ("a gym too and a cheap price", "inform(amenities=gym, pricerange=cheap)"),
        ("I don't mind the price or the area", "inform(pricerange=dontcare, area=dontcare)"),
        ("price doesn't matter, north please", "inform(pricerange=dontcare, area=north)"),
        ("I don't need parking but wifi is a must", "inform(has_parking=dontcare, wifi=yes)"),
        ("it doesn't have to be cheap", "inform(pricerange=dontcare)"),
        misread("anywhere is fine", "inform(area=dontcare)"),
        ("is there anywhere in the south?", "inform(area=south)"),
        ("any hostels with a pool?", "inform(type=hostel, amenities=pool)"),
        ("tell me about the anchor", "inform(name=The Anchor)"),
        ("does hotel zephyr have parking?", "inform(name=Hôtel Zéphyr) request(has_parking)"),
        ("I want to stay in the east", "inform(area=east)"),
        ("a place called Stay", "inform(name=Stay)"),
        ("Help!", "help"),
        ("let's start again", "restart"),
        ("sorry?", "repeat"),
    ],
)
def test_opening_lines(text, expected):
    assert_read_as(HOTELS, text, "welcomemsg", expected)


@pytest.mark.parametrize(
    ("system", "text", "expected"),
    [
        ("request(stars)", "four please", "inform(stars=4)"),
        ("request(stars)", "one", "inform(stars=1)"),
        ("request(stars)", "the cheap one", "inform(pricerange=cheap)"),
        ("request(stars)", "I don't mind", "inform(this=dontcare)"),
        ("request(stars)", "any, but with wifi", "inform(this=dontcare, wifi=yes)"),
        ("request(area)", "I don't mind the north", "inform(area=north)"),
        ("request(area)", "what areas are there?", "options(area)"),
        ("request(type)", "the hostel", "inform(type=hostel)"),
        ("request(wifi)", "yes please", "inform(wifi=1)"),
        ("request(wifi)", "not really", "inform(wifi=0)"),
        ("request(wifi)", "No, I don't mind", "inform(this=dontcare)"),
        ("expl-conf(wifi=1)", "no", "negate"),
        ("expl-conf(area=north)", "ok", "affirm"),
        ("expl-conf(area=north)", "that's not right", "negate"),
        ("expl-conf(area=north)", "no south", "negate inform(area=south)"),
        ("select(area=north, area=south)", "the second one", "inform(area=south)"),
        ("select(area=north, area=south)", "either", "inform(this=dontcare)"),
        (OFFER, "Where is it, and what's the number?", "request(addr) request(phone)"),
        (OFFER, "could you repeat the telephone number", "request(phone)"),
        (OFFER, "I don't need the address, just the phone", "request(phone)"),
        (OFFER, "is it cheap?", "confirm(pricerange=cheap)"),
        misread(OFFER, "is the guesthouse in the centre", "confirm(area=centre)"),
        (OFFER, "does that have wifi", "request(wifi)"),
        (OFFER, "is there parking?", "request(has_parking)"),
        (OFFER, "is there another with parking?", "reqalts inform(has_parking=yes)"),
        misread(OFFER, "is it possible to get one in the south", "inform(area=south)"),
        (OFFER, "what about the south", "reqalts inform(area=south)"),
        (OFFER, "that's too expensive", "deny(pricerange=expensive)"),
        (OFFER, "Thanks, that's all", "thankyou bye"),
    ],
)
def test_replies(system, text, expected):
    assert_read_as(HOTELS, text, system, expected)


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        (LAPTOPS, "a Norvik with 16GB of RAM", "inform(brand=Norvik, memory=16 GB)"),
        misread(LAPTOPS, "a good battery", "inform(batteryrating=good)"),
        (LAPTOPS, "not for business", "inform(isforbusinesscomputing=0)"),
        (LAPTOPS, "how heavy is the finch x1 200", "inform(name=Finch X1-200) request(weight)"),
        (CLINICS, "a dentist in new wexcombe", "inform(specialty=Dentistry, city=New Wexcombe)"),
        misread(CLINICS, "when is Larch Dental open",
                "inform(name=Larch Dental) request(openingHours)"),
        (INNS, "3 star, uptown, with a garage", "inform(grade=3, zone=north, p=yes)"),
        (INNS, "what's the front desk number", "request(tel)"),
        (RESTAURANTS, "what kind of food is it", "request(food)"),
        (RESTAURANTS, "any kind of food", "inform(food=dontcare)"),
    ],
)  # fmt: skip
def test_other_catalogues(domain, text, expected):
    assert_read_as(domain, text, "", expected)


@pytest.mark.parametrize("text", ["", " ?! ", "asdf qwer", misread("my name is Bo")])
def test_nothing_understood(text):
    assert parse(LAPTOPS, text) == []


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        (HOTELS, "expnsive", "inform(pricerange=expensive)"),
        (HOTELS, "in the nroth", "inform(area=north)"),
        (HOTELS, "Bellwether", "inform(name=Bellwether Lodge)"),
        (HOTELS, "a place called Grand Budapest", "inform(name=grand budapest)"),
        (CLINICS, "a neurologist", "inform(specialty=Neurology)"),
        (LAPTOPS, "gray", "inform(colour=space grey)"),
        (RESTAURANTS, "klingon food", "inform(food=klingon)"),
    ],
)
def test_slips_and_unknown_values(domain, text, expected):
    assert to_short(parse(domain, text)[0].acts) == expected


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        (HOTELS, "is there a gym?", "confirm(amenities=gym)"),
        (HOTELS, "is there a cheap one?", "inform(pricerange=cheap)"),
        (HOTELS, "which ones have parking?", "inform(has_parking=yes)"),
        (DOCTORS, "does she take public insurance?", "confirm(insurance=public)"),
        (DOCTORS, "does he speak German", "confirm(languages=German)"),
        (DOCTORS, "how experienced is she?", "request(years_of_experience)"),
        misread(DOCTORS, "who is accepting new patients?", "inform(accepting_new_patients=yes)"),
        (CARS, "a 2021 five-seater", "inform(year=2021, seats=5)"),
        (CARS, "a sedan", "inform(body_style=saloon)"),
        misread(
            CARS, "who makes it, and how many miles has it done?", "request(make) request(mileage)"
        ),
        (CARS, "got any electric ones?", "inform(fuel=electric)"),
        (CARS, "no diesel", "deny(fuel=diesel)"),
    ],
)
def test_follow_ups_to_an_offer(domain, text, expected):
    assert_read_as(domain, text, "offer(name=x)", expected)


def test_asking_for_something_unknown_is_not_indifference():
    assert "hovercraft" in to_short(parse(CARS, "got any hovercraft?")[0].acts)


def test_a_built_in_synonym_yields_to_a_value_of_that_spelling():
    inns = build("inn", {"name": "name", "type": "search"}, ("a", "B&B"), ("b", "guesthouse"))
    assert scores(inns, "a b&b please") == {"inform(type=B&B)": 1}


def test_a_value_of_two_slots_is_settled_by_the_question_or_the_slots_name():
    cars = build(
        "car", {"name": "name", "paint": "search", "trim": "search"}, ("Vole", "teal", "teal")
    )
    rivals = scores(cars, "teal")
    assert 0.1 < rivals["inform(paint=teal)"] < 0.9 > rivals["inform(trim=teal)"] > 0.1
    assert scores(cars, "teal", "request(trim)") == {"inform(trim=teal)": 1}
    assert scores(cars, "teal paint", "request(trim)") == {"inform(paint=teal)": 1}


def test_everyday_words_are_names_only_where_a_name_is_expected():
    bars = build(
        "bar",
        {"name": Slot("name", synonyms={"Ask": ["the oracle"]}), "area": "search"},
        ("Ask", "north"),
        ("The Place", "south"),
    )
    assert scores(bars, "may I ask which area the place is in") == {"request(area)": 1}
    assert "inform(name=Ask)" in scores(bars, "the oracle")
    assert scores(bars, "Ask", "request(name)") == {"inform(name=Ask)": 1}
    assert scores(bars, "one called The Place") == {"inform(name=The Place)": 1}


def test_a_recognisers_alternatives_add_up_by_meaning():
    alternatives = [("cheap north", 0.4), ("north and cheap", 0.2), ("south", 0.3), ("um", 0.1)]
    nbest = TextParser(HOTELS).parse(alternatives, ())
    assert [guess.acts for guess in nbest] == [
        (Act("inform", "area", "north"), Act("inform", "pricerange", "cheap")),
        (Act("inform", "area", "south"),),
    ]
    assert [guess.score for guess in nbest] == pytest.approx([0.6, 0.3])


def test_a_recognisers_stray_word_is_not_a_constraint():
    nbest = TextParser(RESTAURANTS).parse([("klingon food", 0.6), ("thai food", 0.4)], ())
    assert to_short(nbest[0].acts) == "inform(food=thai)"
    assert not any("klingon" in to_short(guess.acts) for guess in nbest)


def test_names_are_found_among_many_alike():
    rows = [(f"Harbour Rooms {number}", "north") for number in range(3000)]
    many = build("hotel", {"name": "name", "area": "search"}, *rows)
    assert scores(many, "harbour rooms 2718") == {"inform(name=Harbour Rooms 2718)": 1}
    assert not any("inform" in acts for acts in scores(many, "harbour rooms"))
