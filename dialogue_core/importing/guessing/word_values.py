"""Columns of words that are more than labels: a yes and a no, or steps from low to high."""

from collections.abc import Collection
from itertools import permutations

from dialogue_core.description import Slot
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.headings import ends_in, label, words
from dialogue_core.spelling import fold, is_yes_no


def yes_and_no(heading: str, values: Collection[str]) -> tuple[str, str] | None:
    """The column's two values, if one denies the other: `paid` and `unpaid`."""
    if len(values) != 2 or is_yes_no(values):
        return None
    said = words(heading)
    for yes, no in permutations(values):
        plain = fold(yes)
        denials = [negation + plain.removeprefix("with ") for negation in ENGLISH.negations]
        is_asked = bool(said) and said[0] in ENGLISH.verbs and said[1:] == words(yes)
        if fold(no) in denials or (plain, fold(no)) in ENGLISH.opposites or is_asked:
            return yes, no
    return None


def word_yes_no(slot: Slot, heading: str, yes: str, no: str) -> None:
    """Keep the column's words as synonyms, and label the slot with what its yes means."""
    slot.synonyms = {"yes": [yes], "no": [no]}
    said, meaning = label(heading), label(yes).removeprefix("with ")
    if set(words(meaning)) <= set(words(said)):
        slot.label = said
    elif ends_in(heading, ENGLISH.plain_headings):
        slot.label, slot.aliases = meaning, [said]
    elif meaning in ENGLISH.plain_yeses:
        slot.label = said
    elif meaning in ENGLISH.trailing_yeses:
        slot.label = f"{said} {meaning}"
    else:
        slot.label = f"{meaning} {said}"


def in_order(values: Collection[str]) -> list[str]:
    """The values from low to high, if they are all steps of one ladder."""
    steps = {value: fold(value.replace("_", " ")) for value in values}
    for ladder in ENGLISH.ladders:
        is_words = not all(step.isdigit() for step in steps.values())
        if len(steps) > 1 and is_words and all(step in ladder for step in steps.values()):
            return sorted(values, key=lambda value: ladder.index(steps[value]))
    return []
