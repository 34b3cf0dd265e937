"""The English that an import knows. `english.toml` holds it, and says what each list is for."""

import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

Words = frozenset[str]


class _English(Struct, forbid_unknown_fields=True):
    names: Words
    identifiers: Words
    contacts: Words
    prose: Words
    categories: Words
    asked_numbers: Words
    internal: Words
    amounts: Words
    durations: Words
    moments: Words
    dates: Words
    dimensions: Words
    flexible: Words
    not_units: Words
    short_units: Words
    lowest: list[str]
    highest: list[str]
    origins: Words
    destinations: Words
    given_names: Words
    family_names: Words
    not_nouns: Words
    collections: Words
    coordinates: Words
    totals: Words
    missing: Words
    ticks: Words
    crosses: Words
    negations: list[str]
    opposites: list[tuple[str, str]]
    plain_yeses: Words
    trailing_yeses: Words
    plain_headings: Words
    verbs: Words
    ladders: list[list[str]]
    not_plural: tuple[str, ...]
    plurals: list[tuple[str, str]]
    nutrients: dict[str, Words]
    openings: dict[str, str]
    abbreviations: dict[str, str]
    directions: dict[str, str]


ENGLISH = msgspec.convert(
    tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")), _English
)
