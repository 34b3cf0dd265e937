"""What a column's heading says: its slot's name, its label, its unit, and hints at its role."""

import re
import unicodedata
from collections.abc import Set

from dialogue_core.description import RESERVED_SLOTS
from dialogue_core.importing.english import ENGLISH
from dialogue_core.units import is_known, meanings

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z]{2})|(?<=[A-Za-z])(?=[A-Z][a-z]{2}|Id)")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_LONGEST_ACRONYM = 3
_LONGEST_UNIT = 2


def slot_name(heading: str) -> str:
    letters = unicodedata.normalize("NFKC", heading.replace("#", " number ")).lower()
    name = "_".join("".join(c if f"a{c}".isidentifier() else " " for c in letters).split())
    return name if name.isidentifier() and name not in RESERVED_SLOTS else f"item_{name}"


def label(heading: str) -> str:
    """The heading as it would stand in a sentence: `TV` and `WiFi` keep their capitals."""
    text = " ".join(_spaced(heading))
    if text.isupper() and len(text) > _LONGEST_ACRONYM:
        text = text.lower()
    # The `A` of `Vitamin A` is a capital in any sentence.
    text = re.sub(r"\S{2,}", lambda word: _uncapitalised(word[0]), text)
    for short, full in ENGLISH.openings.items():
        if text.lower().startswith(f"{short} "):
            text = full + text[len(short) :]
            break
    return " ".join(ENGLISH.abbreviations.get(word, word) for word in text.split())


def _uncapitalised(word: str) -> str:
    return word.lower() if word.istitle() or word[1:].islower() else word


def _spaced(heading: str) -> list[str]:
    return _WORD_BREAK.sub(" ", heading).replace("_", " ").rstrip("?:* ").split()


def words(heading: str) -> list[str]:
    """The heading's words, without units in brackets or a trailing number as in `Address 2`."""
    return re.findall(r"[^\W\d_]+", _WORD_BREAK.sub(" ", _ASIDE.sub(" ", heading)).lower())


def last_word(heading: str) -> str:
    """The word that says what the column holds: a `Phone type` is a type, not a phone."""
    return "".join(words(heading)[-1:])


def ends_in(heading: str, vocabulary: Set[str]) -> bool:
    word = last_word(heading)
    return word in vocabulary or singular(word) in vocabulary


def mentions(heading: str, vocabulary: Set[str]) -> bool:
    return any(word in vocabulary or singular(word) in vocabulary for word in words(heading))


def singular(word: str) -> str:
    if not word.endswith(ENGLISH.not_plural):
        for plural, ending in ENGLISH.plurals:
            if word.endswith(plural):
                return word.removesuffix(plural) + ending
    return word


def is_identifier(heading: str) -> bool:
    return last_word(heading) in ENGLISH.identifiers


def is_contact(heading: str) -> bool:
    """Also `Address line 2` and `Phone (office)`, but not `Phone type`."""
    if is_identifier(heading):
        return mentions(heading, ENGLISH.contacts | {"post", "postal"})
    return ends_in(heading, ENGLISH.contacts) or words(heading)[:1] == ["address"]


def split_unit(heading: str) -> tuple[str, str]:
    """The heading without its unit, and that unit's symbol: `Weight (kg)`, `price_in_gbp`.

    A heading that needs its unit to make sense stays whole: `km driven`, `Fat (% daily value)`.
    """
    for aside in _ASIDE.finditer(heading):
        inside = aside[0][1:-1].strip().removeprefix("in ")
        if is_known(inside):
            return heading.replace(aside[0], " ").strip(), _symbol(inside, heading)
        if is_known(first := re.split("[ /]", inside)[0]):
            return heading, _symbol(first, heading)

    parts = _spaced(heading.replace("%", " %"))
    lowered = [part.lower() for part in parts]
    for size in range(min(_LONGEST_UNIT, len(parts)), 0, -1):
        written, rest = " ".join(lowered[-size:]), parts[:-size]
        if _is_unit(written, " ".join(rest)) and "per" not in lowered[-size - 1 : -size]:
            rest = rest[:-1] if rest and rest[-1].lower() == "in" else rest
            symbol = _symbol(written, heading)
            # `Hotel stars` and `Total calories` name what they count.
            needed = not rest or symbol == "stars" or written == "calories"
            return heading if needed else " ".join(rest), symbol
    for written in lowered[: lowered.index("per") if "per" in lowered else None]:
        if _is_unit(written, "") and (len(written) > 1 or not written.isalpha()):
            return heading, _symbol(written, heading)
    return heading, ""


def _is_unit(written: str, rest: str) -> bool:
    if written in ENGLISH.short_units:
        return mentions(rest, ENGLISH.dimensions | ENGLISH.durations)
    is_letter = len(written) == 1 and written.isalpha()
    return is_known(written) and written not in ENGLISH.not_units and bool(rest or not is_letter)


def _symbol(written: str, heading: str) -> str:
    """`Price in pounds` is money, and `Weight in pounds` is not."""
    units = meanings(written)
    is_price = mentions(heading, ENGLISH.amounts)
    return next((unit for unit in units if unit.is_currency == is_price), units[0]).symbol
