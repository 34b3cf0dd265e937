"""Tidy a column's cells: missing facts, and one spelling for each value."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import chain

from dialogue_core.catalogue import Cell
from dialogue_core.importing.english import ENGLISH
from dialogue_core.spelling import APOSTROPHES, NO, YES, fold

_TICKS, _CROSSES = YES | ENGLISH.ticks, NO | ENGLISH.crosses
_CODE = re.compile(r"[A-Z]{2,5}")
_WHOLE_NUMBER = re.compile(r"\d+(\.0)?")


def count_values(cells: Iterable[Cell]) -> Counter[str]:
    return Counter(chain.from_iterable(cells))


def rewrite(cells: list[Cell], change: Callable[[str], Iterable[str]]) -> list[Cell]:
    """Replace each value by none, one or several."""
    changed = {cell: tuple(chain.from_iterable(map(change, cell))) for cell in set(cells)}
    return [changed[cell] for cell in cells]


def without_missing(cells: list[Cell], words: Collection[str]) -> list[Cell]:
    """Drop the values that stand for a missing fact: `words`, or by default the usual ones."""
    values = count_values(cells)
    missing = {fold(word) for word in words} or ENGLISH.missing
    # Among codes such as EU and APAC, NA is one more.
    if not words and not any(_CODE.fullmatch(value) for value in values.keys() - {"NA"}):
        missing = missing | {"na"}
    dropped = {value for value in values if value.casefold() in missing}
    return rewrite(cells, lambda value: () if value in dropped else (value,)) if dropped else cells


def on_one_line(cells: list[Cell]) -> list[Cell]:
    if "\n" not in "".join(chain.from_iterable(cells)):
        return cells
    return rewrite(cells, lambda value: (value.replace("\n", " "),))


def spelled_alike(cells: list[Cell]) -> list[Cell]:
    """Spell each value as most of its cells do."""
    counts = count_values(cells)
    commonest: dict[str, str] = {}
    spellings = {
        value: commonest.setdefault(essence(value), value) for value, _ in counts.most_common()
    }
    if all(_WHOLE_NUMBER.fullmatch(value) for value in counts):
        spellings = {value: value.removesuffix(".0") for value in counts}
    spellings |= _yes_no_spellings(spellings)
    if all(value == spelling for value, spelling in spellings.items()):
        return cells
    return rewrite(cells, lambda value: (spellings[value],))


def essence(value: str) -> str:
    """Without case, full-width letters, curly apostrophes or a closing full stop."""
    if value.isascii():
        return value.lower().removesuffix(".")
    return fold(unicodedata.normalize("NFKC", value)).translate(APOSTROPHES).removesuffix(".")


def _yes_no_spellings(spellings: dict[str, str]) -> dict[str, str]:
    """Plain `yes` and `no` for a column that writes them in several ways, or as marks."""
    used = {spelling.casefold() for spelling in spellings.values()}
    ticks, crosses, others = used & _TICKS, used & _CROSSES, used - _TICKS - _CROSSES
    if others and not (len(others) <= 2 and used & {"yes", "no", "true", "false"}):
        return {}
    if len(ticks) <= 1 and len(crosses) <= 1 and ticks | crosses <= YES | NO:
        return {}
    if (not crosses and ticks <= {"t", "si"}) or (not ticks and crosses <= {"f"}):
        return {}  # By itself, such a letter may mean anything.
    if "x" in ticks and not crosses and len(ticks) > 1:
        ticks, crosses = ticks - {"x"}, {"x"}  # Beside ticks alone, an x is a cross.
    plain = dict.fromkeys(ticks, "yes") | dict.fromkeys(crosses, "no")
    return {value: plain.get(text.casefold(), text) for value, text in spellings.items()}
