"""Guess whether the system asks for a column, only searches by it, or only tells it."""

import math
import re
from collections.abc import Iterable

from dialogue_core.description import Role
from dialogue_core.importing.column import Column
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.guessing.types import Counts, sample
from dialogue_core.importing.headings import (
    ends_in,
    is_contact,
    is_identifier,
    mentions,
    split_unit,
    words,
)
from dialogue_core.quantities import is_marks
from dialogue_core.spelling import is_yes_no

_LINK = re.compile(r"(?:https?://|www\.|[^\s@]+@[^\s.]+\.)\S+")
_NO_LETTERS = re.compile(r"[\W\d_]{5,}")
_HAS_DIGIT = re.compile(r"\D*\d.*")
_CODE = re.compile(r".{1,2}|\S*[\d_]\S*")
_STEP = re.compile(r"\d{1,4}(?:[.,]\d)?\D*")
_WHOLE_OR_HALF = re.compile(r"(?:\d|10)(?:[.,][05])?\D*")

_MOST_QUESTIONS = 5
_MOST_STEPS = 8
_MOST_OPTIONS = 60
_MOST_CATEGORIES = 500
_MOST_WORDS = 5
_FEW_VALUES = 20


def guess_role(column: Column) -> tuple[Role, str]:
    """A role, and the reason to show for it."""
    if reason := _why_only_told(column):
        return "detail", reason
    if reason := _why_not_asked(column):
        return "filter", reason
    return "search", "yes or no" if is_yes_no(column.counts) else "shared values"


def keep_best_questions(columns: Iterable[Column]) -> None:
    """Nobody answers twenty questions: beyond a handful, `search` slots become filters."""
    asked = [column for column in columns if column.slot.role == "search"]
    for column in sorted(asked, key=_merit, reverse=True)[_MOST_QUESTIONS:]:
        column.slot.role, column.reason = "filter", "others are better to ask for"


def is_long_text(counts: Counts, most_words: int = _MOST_WORDS) -> bool:
    values = sample(counts)
    words_in_cells = sum((value.count(" ") + 1) * count for value, count in values.items())
    return words_in_cells > most_words * sum(values.values())


def is_looked_up(heading: str, counts: Counts) -> bool:
    return is_contact(heading) or ends_in(heading, ENGLISH.prose) or _mostly(_LINK, counts)


def is_category(heading: str) -> bool:
    """Also `State name`: the name of a category is that category."""
    said = [word for word in words(heading) if word not in ENGLISH.names]
    return ends_in(" ".join(said), ENGLISH.categories)


def _mostly(pattern: re.Pattern[str], counts: Counts) -> bool:
    values = sample(counts)
    matching = sum(count for value, count in values.items() if pattern.fullmatch(value))
    return matching * 2 > sum(values.values())


def _repeats(column: Column) -> bool:
    total = column.counts.total()
    # In a short table even a category repeats little.
    return len(column.counts) <= max(total // 2, min(total - 1, _FEW_VALUES))


def _why_only_told(column: Column) -> str:
    heading, counts = column.heading, column.counts
    if column.slot.type != "text" or column.slot.ordered or is_yes_no(counts):
        return ""
    if is_looked_up(heading, counts):
        return "looked up, not searched by"
    # People do wish for a `Language code`.
    if is_identifier(heading) and (_mostly(_HAS_DIGIT, counts) or not _repeats(column)):
        return "a code"
    is_a_point = ends_in(heading, ENGLISH.coordinates)
    if _mostly(_NO_LETTERS, counts) and (is_a_point or not _repeats(column)):
        return "a code"
    is_options = len(counts) * 4 <= counts.total()
    return "long text" if is_long_text(counts, _MOST_WORDS * (1 + is_options)) else ""


def _why_not_asked(column: Column) -> str:
    heading, counts, slot = column.heading, column.counts, column.slot
    if column.cells.count(()) * 2 > len(column.cells):
        return "stated for only some items"
    if len(counts) == 1:
        return "one value"
    if slot.type != "text":
        return "" if _is_asked_number(column) else "bounded and sorted"
    if mentions(heading, ENGLISH.internal) or is_identifier(heading):
        return "few could answer"
    if is_yes_no(counts) or slot.ordered:
        return ""
    if max(map(len, counts)) == 1 or is_long_text(counts):
        return "few could answer"
    if len(counts) > _FEW_VALUES and _mostly(_HAS_DIGIT, counts):
        return "few could answer"
    if is_category(heading) or slot.direction:
        return "too many values to ask for" if len(counts) > _MOST_CATEGORIES else ""
    if not _repeats(column):
        return "mostly different values"
    if _mostly(_CODE, counts) or _mostly(_HAS_DIGIT, counts):
        return "few could answer"
    return "too many values to ask for" if len(counts) > _MOST_OPTIONS else ""


def _is_asked_number(column: Column) -> bool:
    """Whether these are a few numbers that people ask for exactly, as with stars or bedrooms."""
    counts, heading = column.counts, split_unit(column.heading)[0]
    if column.slot.type != "number" or len(counts) > _MOST_STEPS:
        return False
    if all(map(is_marks, counts)):
        return True
    step = _STEP if column.slot.unit not in ("", "stars") else _WHOLE_OR_HALF
    is_natural = ends_in(heading, ENGLISH.asked_numbers) and not mentions(heading, ENGLISH.amounts)
    return is_natural and _mostly(step, counts) and len(counts) < max(counts.total(), 4)


def _merit(column: Column) -> float:
    """How natural a question is, and how well its answer divides the items."""
    counts, slot = column.counts, column.slot
    total = counts.total()
    bits = -sum(count / total * math.log2(count / total) for count in counts.values())
    if slot.direction:
        natural = 4.0
    elif is_category(column.heading) or slot.ordered or all(map(is_marks, counts)):
        natural = 2.0
    else:
        natural = 0.7 if is_yes_no(counts) else 1.0
    stated = 1 - column.cells.count(()) / len(column.cells)
    return natural * stated * min(bits, 2) / math.sqrt(1 + len(counts) / _MOST_OPTIONS)
