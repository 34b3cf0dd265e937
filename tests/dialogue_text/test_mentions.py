"""What the catalogue proposes, before the network chooses."""

from datetime import date
from random import Random

import pytest

from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.model import load_model
from dialogue_text.parsing.words import split
from tests.dialogue_text.catalogues import build

SHOP = build(
    "thing",
    {"name": "name", "food": "search", "park": "search", "language": "search", "blurb": "detail"},
    ("Nova 12", "italian", "Glen Vale National Park", "C++", "Wild berries and cream"),
    ("Nova 12 Pro", "pizza", "Ash Moor National Park", "C#", "A plain oak table"),
    ("Orbit S4", "seafood", "Low Fen National Park", "C", "Oak and steel"),
    ("Orbit S4+", "thai", "Low Fen National Park", "A-", "Café au lait"),
)


def proposed(domain, text, typed=True, lexicon=None):
    lexicon = lexicon or Lexicon(domain, load_model().vocabulary)
    return {
        (link.source, link.value or link.words or text[words[s.start].start : words[s.end - 1].end])
        for words in [split(text)]
        for s in lexicon.mentions(words, typed, date(2027, 1, 1))
        for link in s.links[1:]
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("some SEA FOOD", ("value", "seafood")),
        ("🍕", ("value", "pizza")),
        ("c plus plus", ("value", "C++")),
        ("c sharp", ("value", "C#")),
        ("an a minus", ("value", "A-")),
        ("the orbit s four plus", ("value", "Orbit S4+")),
        ("in glen vale", ("synonym", "Glen Vale National Park")),
        ("a talian", ("sound", "italian")),
        ("itlaian", ("sound", "italian")),
        ("with a berry", ("words", "berries")),
        ("cafe au lait", ("words", "café au lait")),
        ("the Nova 14", ("variant", "Nova 14")),
        ("the Orbit S4 Pro", ("variant", "Orbit S4 Pro")),
    ],
)
def test_it_is_proposed(text, expected):
    assert expected in proposed(SHOP, text)


def test_a_name_with_another_number_is_not_a_slip():
    assert not {value for _, value in proposed(SHOP, "nova 14", typed=False)} & {"Nova 12"}


def test_misheard_names_are_found_among_a_hundred_thousand():
    random = Random(0)
    syllables = [c + v for c in "bdfgklmnprstv" for v in ("a", "e", "i", "o", "ar", "el", "on")]
    names = {
        " ".join("".join(random.choices(syllables, k=k)) for k in (3, 2)) for _ in range(100_000)
    }
    domain = build("inn", {"name": "name"}, *((name,) for name in sorted(names)))
    lexicon = Lexicon(domain, load_model().vocabulary)
    found = 0
    for name in random.sample(sorted(names), 50):
        joined = "h" + name.replace(" ", "")[1:]  # Another first sound, and the space elsewhere.
        heard = f"tell me about {joined[:3]} {joined[3:]}"
        found += ("sound", name) in proposed(domain, heard, False, lexicon)
    assert found >= 47
