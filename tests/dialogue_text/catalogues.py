"""Small invented catalogues. Only the inns have any wording."""

from dialogue_core.description import Description, Slot
from dialogue_core.domain import Domain


def build(noun, slots, *rows):
    """`slots` maps a name to a role or a Slot; each row gives its cells in that order."""
    described = {name: Slot(s) if isinstance(s, str) else s for name, s in slots.items()}
    items = [dict(zip(slots, row, strict=True)) for row in rows]
    return Domain(Description(1, "test", described, noun), items)


HOTELS = build(
    "hotel",
    {
        "name": "name", "type": "search", "area": "search", "stars": "search",
        "pricerange": "search", "has_parking": "filter", "wifi": "filter", "petsallowed": "filter",
        "amenities": "filter", "addr": "detail", "phone": "detail", "price_per_night": "detail",
    },
    ("The Anchor", "guesthouse", "north", "3", "cheap", "yes", "1", "true", ["pool", "gym"],
     "1 Quay Lane", "555 0101", "£60"),
    ("Bellwether Lodge", "hotel", "centre", "4", "moderate", "no", "0", "false", ["sauna"],
     "2 Fell Road", "555 0102", "£95"),
    ("Hôtel Zéphyr", "hotel", "south", "5", "expensive", "yes", "1", "false", ["pool", "sauna"],
     "3 Kiln Street", None, "£210"),
    ("Stay", "hostel", "east", "1", "cheap", "no", "1", "true", [], "4 Low Row", "555 0104", "£20"),
)  # fmt: skip

INNS = build(
    "place to stay",
    {
        "name": "name",
        "type": Slot("search", phrase="{value}"),
        "grade": Slot("search", phrase="{value}-star {noun}", ask="How many stars?"),
        "zone": Slot("search", label="part of town", phrase="in the {value}",
                     synonyms={"north": ["uptown"]}),
        "p": Slot("filter", label="free parking", aliases=["garage"]),
        "tel": Slot("detail", label="front desk number", aliases=["reception"]),
    },
    ("The Anchor", "guesthouse", "3", "north", "yes", "555 0101"),
    ("{noun} & {0}", "inn", "8", "{value}", "no", "%s {"),
)  # fmt: skip

LAPTOPS = build(
    "laptop",
    {
        "name": "name", "brand": "search", "memory": "search", "batteryrating": "search",
        "colour": "search", "isforbusinesscomputing": "search", "touchscreen": "filter",
        "price": "detail", "weight": "detail",
    },
    ("Finch X1-200", "Norvik", "8 GB", "good", "silver", "1", "no", "£700", "1.2 kg"),
    ("Finch X1-300", "Norvik", "16 GB", "excellent", "space grey", "0", "yes", "£900", "1.3 kg"),
    ("eSlate Pro", "Okapi", "32 GB", "standard", "black", "1", "yes", "£1,500", "2 kg"),
)  # fmt: skip

CLINICS = build(
    "clinic",
    {
        "name": "name", "specialty": "search", "city": "search", "languages": "filter",
        "accepts_new_patients": "filter", "wheelchair_accessible": "filter",
        "openingHours": "detail", "email": "detail",
    },
    ("Dr Amara Okonjo", "Dermatology", "Port Ellery", ["English", "French"], "yes", "yes", "9-5",
     "desk@okonjo.example"),
    ("Larch Dental", "Dentistry", "Wexcombe", ["English"], "no", "yes", "8-6", None),
    ("Tolliver Practice", "Neurology", "New Wexcombe", ["Polish"], "yes", "no", "10-4", None),
)  # fmt: skip

DOCTORS = build(
    "doctor",
    {
        "name": "name", "gender": "search", "languages": "search", "insurance": "search",
        "accepting_new_patients": "search", "years_of_experience": "detail",
    },
    ("Dr Mira Lind", "female", ["German", "English"], "public", "no", "1"),
    ("Dr Jonas Kaya", "male", ["Turkish"], "private", "yes", "22"),
)  # fmt: skip

CARS = build(
    "car",
    {
        "name": "name", "make": "search", "body_style": "search", "fuel": "search",
        "transmission": "search", "condition": "search", "seats": "search", "year": "search",
        "mileage": "detail",
    },
    ("Corva GT", "Okapi", "SUV", "electric", "manual", "used", "7+", "2021", "23,500"),
    ("Brisa LX", "Norvik", "saloon", "diesel", "automatic", "new", "5", "2000", "12"),
)  # fmt: skip
