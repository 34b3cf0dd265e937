import pytest

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import BARE_SYSTEM_KINDS, GREETING, Act
from dialogue_core.description import Slot
from dialogue_core.domain_folder import load_domain
from dialogue_text.english.grammar import indefinite
from dialogue_text.wording import Wording
from tests.dialogue_text.catalogues import CARS, CLINICS, DOCTORS, HOTELS, INNS, LAPTOPS, build

ANCHOR = "offer(name=The Anchor) "


def say(domain, acts):
    return Wording(domain).say(ActReader(domain).system_acts(acts))


@pytest.mark.parametrize(
    ("acts", "text"),
    [
        (
            ANCHOR + "inform(zone=north, grade=3, type=guesthouse)",
            "The Anchor is a 3-star guesthouse in the north.",
        ),
        (
            ANCHOR + "inform(p=yes, tel=555 0101)",
            "The Anchor has free parking. The front desk number is 555 0101.",
        ),
        (ANCHOR, "How about The Anchor?"),
        ("impl-conf(type=inn) request(grade)", "OK, you want an inn. How many stars?"),
        ("select(grade=3, grade=8)", "For the grade, would you like 3-star or 8-star?"),
        (
            "offer(name={noun} & {0}) inform(grade=8, zone={value}, tel=%s {)",
            "{noun} & {0} is an 8-star place to stay in the {value}. "
            "The front desk number is %s {.",
        ),
    ],
)
def test_with_wording(acts, text):
    assert say(INNS, acts) == text


@pytest.mark.parametrize(
    ("acts", "text"),
    [
        ("request(pricerange)", "What price range would you like?"),
        ("request(stars)", "How many stars would you like?"),
        ("request(type)", "What type of hotel would you like?"),
        ("request(petsallowed)", "Should it allow pets?"),
        (
            ANCHOR + "inform(type=guesthouse, amenities=pool, amenities=gym, wifi=0)",
            "The Anchor is a guesthouse with a pool and a gym. It does not have wifi.",
        ),
        (
            ANCHOR + "inform(addr=1 Quay Lane, phone=555 0101)",
            "For The Anchor, the address is 1 Quay Lane and the phone number is 555 0101.",
        ),
        (
            "expl-conf(has_parking=yes)",
            "Just to check: you want a hotel with parking, is that right?",
        ),
        (
            "expl-conf(area=dontcare)",
            "Just to check: you don't mind about the area, is that right?",
        ),
        ("select(wifi=1, wifi=dontcare)", "Should it have wifi? Or does it not matter?"),
        (
            "select(area=north, area=dontcare)",
            "For the area, would you like north, or does it not matter?",
        ),
        (
            "request(area) select(area=north, area=south, area=east)",
            "What area would you like? You could choose north, south or east.",
        ),
        ("canthelp()", "Sorry, I know of no matching hotel."),
        ("canthelp(name=ritz)", "Sorry, I know of no hotel called ritz."),
        (
            "canthelp(stars=3, area=dontcare, petsallowed=true) canthelp.exception(name=Stay)",
            "Sorry, apart from Stay I know of no 3-star hotel that allows pets.",
        ),
        (
            "offer(name=Stay) canthelp.missing_slot_value(slot=phone, name=Stay)",
            "Sorry, I don't know the phone number of Stay.",
        ),
    ],
)
def test_without_wording(acts, text):
    assert say(HOTELS, acts) == text


@pytest.mark.parametrize(
    ("domain", "facts", "text"),
    [
        (HOTELS, "area=north", "is in the north area."),
        (HOTELS, "area=north, wifi=1", "is in the north area and has wifi."),
        (HOTELS, "wifi=0, has_parking=no", "does not have wifi or parking."),
        (HOTELS, "wifi=0, petsallowed=true", "allows pets but does not have wifi."),
        (
            HOTELS,
            "area=east, stars=3, pricerange=moderate, type=hostel",
            "is a moderately priced 3-star hostel in the east area.",
        ),
        (
            CARS,
            "body_style=SUV, make=Okapi, fuel=electric, condition=used, transmission=manual",
            "is a used electric Okapi SUV with manual transmission.",
        ),
        (CARS, "seats=7+", "has 7+ seats."),
        (
            CLINICS,
            "city=Wexcombe, languages=French",
            "is in Wexcombe. The languages include French.",
        ),
        (
            DOCTORS,
            "languages=German, accepting_new_patients=no, gender=female",
            "is a female doctor who speaks German but does not accept new patients.",
        ),
        (DOCTORS, "years_of_experience=1", "has 1 year of experience."),
    ],
)
def test_descriptions_need_no_wording(domain, facts, text):
    assert say(domain, f"offer(name=x) inform({facts})") == f"x {text}"


def test_a_phrase_that_was_written_is_kept_for_every_value():
    slots = {"name": "name", "pricerange": Slot("search", phrase="at {value} prices")}
    assert say(build("shop", slots, ("a", "cheap")), "canthelp(pricerange=cheap)") == (
        "Sorry, I know of no shop at cheap prices."
    )


def test_a_person_is_not_called_it():
    assert say(DOCTORS, "request(accepting_new_patients)") == (
        "Should the doctor accept new patients?"
    )


@pytest.mark.parametrize("values", [("3 stars", "1 star"), ("3*", "4+"), ("★★", "★★★")])
def test_stars_are_counted_however_they_are_written(values):
    inns = build("inn", {"name": "name", "stars": "search"}, *zip("ab", values, strict=True))
    assert say(inns, "request(stars)") == "How many stars would you like?"


def test_a_guesthouse_is_not_called_a_hotel():
    assert "hotel" not in say(HOTELS, ANCHOR + "inform(area=north)")


def test_values_keep_the_catalogues_spelling():
    text = say(LAPTOPS, "offer(name=ESLATE PRO) inform(isforbusinesscomputing=no, memory=32gb)")
    assert text == "eSlate Pro is not for business computing. The memory is 32 GB."


def test_plural_labels():
    assert say(CLINICS, "offer(name=Larch Dental) inform(openingHours=8-6)") == (
        "For Larch Dental, the opening hours are 8-6."
    )


def test_the_domains_greeting_replaces_the_default():
    restaurants = load_domain("restaurants")
    assert Wording(restaurants).say(GREETING) == restaurants.description.greeting
    assert "a laptop" in Wording(LAPTOPS).say(GREETING)


def test_each_bare_act_has_its_own_text():
    texts = {Wording(HOTELS).say((Act(kind),)) for kind in BARE_SYSTEM_KINDS}
    assert len(texts - {""}) == len(BARE_SYSTEM_KINDS)


@pytest.mark.parametrize(
    ("slot", "question"),
    [
        ("hastv", "Should it have a TV?"),
        ("isforbusinesscomputing", "Should it be for business computing?"),
        ("allowedforkids", "Should it allow kids?"),
        ("accepts_cards", "Should it accept cards?"),
        ("inStock", "Should it be in stock?"),
        ("waterproof", "Should it be waterproof?"),
        ("outdoor_seating", "Should it have outdoor seating?"),
        ("accepting_new_patients", "Should it accept new patients?"),
        ("speed_dial", "Should it have speed dial?"),
        ("breakfast_included", "Should it include breakfast?"),
    ],
)
def test_yes_no_slots_are_read_from_their_names(slot, question):
    domain = build("thing", {"name": "name", slot: "search"}, ("a", "true"), ("b", "false"))
    assert say(domain, f"request({slot})") == question


def test_buttons_and_labels():
    wording = Wording(HOTELS)
    pairs = [("stars", "1"), ("stars", "4"), ("wifi", "0"), ("area", "east"), ("area", "dontcare")]
    options = [wording.option(*pair) for pair in pairs]
    assert options == ["1 star", "4 stars", "No", "east", "I don't mind"]
    assert [wording.label(slot) for slot in ("addr", "has_parking")] == ["address", "parking"]


@pytest.mark.parametrize(
    "phrase",
    ["an inn", "an hour", "an LED lamp", "an 18-inch", "a 180 cm", "a European", "a used car",
     "an unusual one", "a one-bed", "a hotel"],
)  # fmt: skip
def test_a_or_an(phrase):
    assert indefinite(phrase.partition(" ")[2]) == phrase


def journeys():
    slots = {
        "name": "name",
        "from": Slot("search"),
        "to": Slot("search"),
        "leaves": Slot("filter", "time"),
        "is_paid": Slot("search", label="is paid"),
        "spicy": "search",
        "food": "search",
        "brand_name": "search",
        "day": Slot("filter", "date"),
        "weight": Slot("filter", "number", "kg"),
        "fare": Slot("filter", "number", "EUR"),
        "stops": Slot("filter", "number"),
    }
    first = ("a", "Ely", "York", "09:15", "yes", "yes", "seafood", "Rapid", "2027-03-04")
    second = ("b", "York", "Ely", "10:00", "no", "no", "thai", "Slow", "2027-03-05")
    return build(
        "trip", slots, (*first, "4.535923700000001", "9.5", "2"), (*second, "1.0", "7", "1")
    )


@pytest.mark.parametrize(
    ("acts", "text"),
    [
        ("request(from)", "Where from?"),
        ("request(leaves)", "Any preference about when it leaves?"),
        ("request(is_paid)", "Should it be paid?"),
        ("request(spicy)", "Should it be spicy?"),
        ("request(brand_name)", "What brand would you like?"),
        ("offer(name=a) inform(from=Ely, to=York, leaves=09:15)",
         "a is a trip from Ely to York. It leaves at 09:15."),
        ("offer(name=a) inform(food=seafood, is_paid=yes)",
         "a is a trip serving seafood. It is paid."),
        ("offer(name=a) inform(weight=4.535923700000001)", "For a, the weight is 4.54 kg."),
        ("offer(name=a) inform(fare=9.5, stops=2)", "a has 2 stops and costs €9.50."),
        ("canthelp.above(leaves=10:00)", "Sorry, I know of no trip that leaves after 10:00."),
        ("canthelp.at-most(day=2027-03-01)",
         "Sorry, I know of no trip (day: on or before 1 March 2027)."),
        ("impl-conf.at-least(fare=5) impl-conf.at-most(fare=9) impl-conf.lowest(stops)",
         "OK, you want a trip priced between €5 and €9, fewest stops first."),
        ("impl-conf.below(stops=3) impl-conf.deny(to=York) impl-conf.deny(to=Ely)",
         "OK, you want a trip with fewer than 3 stops that is not to York or Ely."),
        ("expl-conf.deny(is_paid=yes)",
         "Just to check: you want a trip that is not paid, is that right?"),
        ("select.at-most(fare=15) select.at-most(fare=50)",
         "For the fare, did you say at most €15 or at most €50?"),
        ("canthelp.lacks(name=night|late)",
         'Sorry, I know of no trip without "night" or "late" in the name.'),
        ("offer(name=a) canthelp.missing_slot_value(stops, name=a)",
         "Sorry, I don't know how many stops a has."),
    ],
)  # fmt: skip
def test_headings_that_are_no_nouns_and_values_that_are_numbers(acts, text):
    assert say(journeys(), acts) == text
