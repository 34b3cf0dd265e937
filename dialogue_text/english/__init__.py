"""General English, shared by text in and text out. The words themselves are in the TOML files."""

import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec
from dateutil.parser import parserinfo
from msgspec import Struct

_Table = TypeVar("_Table")


class Phrases(list[str]):
    """Written as one comma-separated string."""


class NumberWords(Struct, forbid_unknown_fields=True):
    remainders: Phrases
    counts: dict[str, float]
    multiples: dict[str, float]
    coins: dict[str, float]
    decades: dict[str, int]


class Topic(Struct, forbid_unknown_fields=True):
    """Something that many catalogues have a column for."""

    names: Phrases
    labels: dict[str, str] = {}
    phrases: dict[str, str] = {}
    phrases_for_people: dict[str, str] = {}
    adjectives: dict[str, str] = {}
    orders: tuple[str, str] | None = None
    names_kinds: bool = False


class Meanings(Struct, forbid_unknown_fields=True):
    equivalents: list[Phrases]
    phrase_order: Phrases
    headings: list[Phrases]
    errands: list[Phrases]
    topics: list[Topic]


class SlotNames(Struct, forbid_unknown_fields=True):
    parts: Phrases
    endings: Phrases
    verbs: Phrases
    allowable: Phrases
    before_adjectives: Phrases
    adjectives: Phrases
    adjective_endings: Phrases
    countable: Phrases
    padding: Phrases
    casts: Phrases
    noun_endings: Phrases
    event_verbs: dict[str, str]
    prepositions: Phrases
    written_out: dict[str, str]


class Words(Struct, forbid_unknown_fields=True):
    function_words: Phrases
    assent: Phrases
    beside_assent: Phrases
    vague_nouns: Phrases
    people: Phrases
    prepositions: Phrases
    numbers: Phrases
    months: Phrases
    spellings: dict[str, str]


def _split(_: type, text: str) -> Phrases:
    return Phrases(phrase.strip() for phrase in text.split(","))


def _load(name: str, shape: type[_Table]) -> _Table:
    text = (Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), shape, dec_hook=_split)


MEANINGS = _load("meanings", Meanings)
NUMBER_WORDS = _load("numbers", NumberWords)
SLOT_NAMES = _load("slot_names", SlotNames)
WORDS = _load("words", Words)
WEEKDAYS = {name.lower(): day for day, names in enumerate(parserinfo.WEEKDAYS) for name in names}
WEEKDAYS |= {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}

_NO_TOPIC = Topic(Phrases())


def topic_of(name: str) -> Topic:
    """The first topic that has a slot name, given as words."""
    return next((topic for topic in MEANINGS.topics if name in topic.names), _NO_TOPIC)


def topic_words(noun: str) -> list[str]:
    """The other ways to ask for a kind of thing."""
    return [other for group in MEANINGS.errands if noun in group for other in group]
