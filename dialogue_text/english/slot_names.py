"""Read a column's name as English."""

import re

from msgspec import Struct

from dialogue_text.english import SLOT_NAMES
from dialogue_text.english.grammar import indefinite

_PIECE = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_SHORTEST_STEM = 3
_LINKING_VERBS = {"is": "be", "has": "have", "have": "have", "with": "have"}
_VERBS_BY_PARTICIPLE = {f"{verb.removesuffix('e')}ing": verb for verb in SLOT_NAMES.verbs}


class Feature(Struct, frozen=True):
    """What a yes/no slot says of an item: that it should `verb` `rest`."""

    verb: str
    rest: str


def slot_words(name: str, yes_no: bool = False) -> list[str]:
    """The words of `has_parking`, `openingHours` or `pricerange`, abbreviations spelled out."""
    pieces = [piece.lower() for piece in _PIECE.findall(name)] or [name]
    words = [word for piece in pieces for word in _split_known(piece) or _split_ending(piece)]
    if yes_no and len(words) == 1 and (linked := re.fullmatch("(has|is)(.{3,})", words[0])):
        words = list(linked.groups())
    return [SLOT_NAMES.written_out.get(word, word) for word in words]


def feature(name: str, label: str = "") -> Feature:
    """Read a yes/no slot by its label, or else its name."""
    named = slot_words(name, yes_no=True)
    words = label.split() or named
    first, rest = words[0].lower(), " ".join(words[1:])
    if first in _LINKING_VERBS and rest:
        return _with_article(_LINKING_VERBS[first], rest)
    if first.endswith("s") and first[:-1] in SLOT_NAMES.verbs:
        return Feature(first[:-1], rest)
    if rest and first in _VERBS_BY_PARTICIPLE:
        return Feature(_VERBS_BY_PARTICIPLE[first], rest)
    if rest and "allowed" in (first, words[-1]):
        return Feature("allow", " ".join(word for word in words if word not in ("allowed", "for")))
    if rest and words[-1] in ("included", "available"):
        return _with_article("include" if words[-1] == "included" else "have", " ".join(words[:-1]))
    if first in SLOT_NAMES.allowable and not rest:
        return Feature("allow", words[0])
    verb = _LINKING_VERBS.get(named[0], "be" if _is_adjective(words) else "have")
    return _with_article(verb, " ".join(words))


def _is_adjective(words: list[str]) -> bool:
    last = words[-1]
    if last in SLOT_NAMES.adjectives or words[0] in SLOT_NAMES.before_adjectives:
        return True
    if last.endswith(tuple(SLOT_NAMES.noun_endings)):
        return False
    # An ending is a word of its own ("pet friendly") or follows a stem ("heated", but not "bed").
    return any(
        last.endswith(ending) and not 0 < len(last) - len(ending) < _SHORTEST_STEM
        for ending in SLOT_NAMES.adjective_endings
    )


def _with_article(verb: str, rest: str) -> Feature:
    return Feature(verb, indefinite(rest) if rest in SLOT_NAMES.countable else rest)


def _split_known(letters: str) -> list[str]:
    if letters in SLOT_NAMES.parts:
        return [letters]
    for part in SLOT_NAMES.parts:
        if letters.startswith(part) and (rest := _split_known(letters[len(part) :])):
            return [part, *rest]
    return []


def _split_ending(letters: str) -> list[str]:
    for ending in SLOT_NAMES.endings:
        if letters.endswith(ending) and len(letters) >= len(ending) + _SHORTEST_STEM:
            return [letters.removesuffix(ending), ending]
    return [letters]
