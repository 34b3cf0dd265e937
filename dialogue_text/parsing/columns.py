"""What the parser knows of a slot: the words for it, and the kind and range of its values."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import NAME
from dialogue_core.domain import Domain
from dialogue_core.scales import Scale
from dialogue_core.units import meanings
from dialogue_text.english import MEANINGS, WEEKDAYS, topic_of
from dialogue_text.english.slot_names import slot_words
from dialogue_text.parsing.vocabulary import Vocabulary, unit_length
from dialogue_text.parsing.words import FUNCTION_WORDS, split, stem
from dialogue_torch.arrays import Floats

KINDS = ("name", "text", "list", "grade", "yes/no", "detail", "number", "date", "time", "task")
TEXT_KINDS = ("text", "list", "grade")
UNIT_KINDS = ("currency", "length", "mass", "duration", "share", "other")
TRAITS = len(KINDS) + len(UNIT_KINDS) + 9
_MOST_SPELLED = 2000
_ABSENCE = re.compile(r"(?:(?:is|has) )?(?:no|non|not|without) .+|.+ (?:free|less)")
_YEARS = range(1400, 2100)


class Column(Struct, dict=True):
    """A slot, or anything else that a user's words may be linked to."""

    slot: str
    kind: str
    headings: Sequence[str]
    """Each thing that it is called."""
    unit: str = ""
    scale: Scale | None = None
    lowest: float = 0.0
    median: float = 0.0
    highest: float = 0.0
    spellings: dict[float, str] = {}
    """The catalogue's own spelling of each number, unless there are too many."""
    weekdays: dict[int, str] = {}
    """Its values by their place in the week, if they are the names of days."""
    direction: str = ""
    flexible: bool = False
    size: int = 1
    """How many values it has, if they are text."""
    is_field: bool = False
    """Whether it is a task's, whose dates count from whatever day it is."""

    @cached_property
    def names(self) -> list[list[str]]:
        """The words that matter in each heading."""
        return [words for heading in self.headings if (words := _words(heading))]

    @cached_property
    def stems(self) -> list[list[str]]:
        return [list(map(stem, name)) for name in self.names]

    @cached_property
    def words(self) -> list[str]:
        return list(dict.fromkeys(word for name in self.names for word in name))

    @cached_property
    def is_absence(self) -> bool:
        """Whether a yes means that something is lacking, as in `gluten_free`."""
        return self.kind == "yes/no" and is_absence(self.headings[0])

    @cached_property
    def is_money(self) -> bool:
        return any("cheapest" in (topic_of(word).orders or ()) for word in self.words)

    @cached_property
    def holds_years(self) -> bool:
        return self.kind == "number" and int(self.lowest) in _YEARS and int(self.highest) in _YEARS

    def vector(self, vocabulary: Vocabulary) -> Floats:
        vectors = [vocabulary.phrase_vector(name) for name in self.names or [[]]]
        return unit_length(np.sum(vectors, axis=0))

    def traits(self) -> list[float]:
        return [
            *(self.kind == kind for kind in KINDS),
            *(unit_kind(self.unit) == kind for kind in UNIT_KINDS),
            self.direction == "from",
            self.direction == "to",
            self.holds_years,
            self.is_absence,
            self.kind == "number" and all(n.is_integer() for n in self.spellings),
            math.log1p(abs(self.median)) / 8 if self.kind == "number" else 0.0,
            math.log(len(self.words) or 1),
            self.flexible,
            min(math.log(self.size), 4) / 4,
        ]

    def distance(self, low: float, high: float) -> float:
        """How far outside the column's range these lie: 0 within it, and 1 at about threefold."""
        if (high >= self.lowest and low <= self.highest) or (self.is_field and self.kind == "date"):
            return 0.0
        number, edge = (high, self.lowest) if high < self.lowest else (low, self.highest)
        if self.kind == "number" and not self.holds_years and number * edge > 0:
            return abs(math.log(number / edge))
        return abs(number - edge) / max(self.highest - self.lowest, 30 if self.holds_years else 1)


def slot_column(domain: Domain, slot: str) -> Column:
    about, kind = domain.slots[slot], _kind_of(domain, slot)
    heading = " ".join(slot_words(slot, yes_no=kind == "yes/no"))
    column = Column(
        slot,
        kind,
        [heading, about.label, *about.aliases, *_other_headings(heading)],
        about.unit,
        domain.catalogue.scales.get(slot),
        weekdays=_weekdays(domain.values(slot)) if kind in TEXT_KINDS else {},
        direction=about.direction,
        flexible=about.flexible,
        size=len(domain.values(slot)) or 1 if kind in TEXT_KINDS else 1,
    )
    return _measured(domain, column) if column.scale else column


def _other_headings(heading: str) -> list[str]:
    groups = (group for group in MEANINGS.headings if heading.removeprefix("has ") in group)
    return [other for group in groups for other in group if other not in heading]


def is_absence(heading: str) -> bool:
    return bool(_ABSENCE.fullmatch(heading.lower()))


def _measured(domain: Domain, column: Column) -> Column:
    catalogue, spellings = domain.catalogue, dict[float, str]()
    ranked = catalogue.sorted(column.slot)
    ends = [
        number
        for numbers in (ranked.lows, ranked.highs)
        for share in (0, 0.5, 1)
        if (number := numbers.quantile(catalogue.everything, share)) is not None
        and math.isfinite(number)
    ] or [0.0]
    if len(set(catalogue.columns[column.slot].cells[: 10 * _MOST_SPELLED])) <= _MOST_SPELLED:
        for value in domain.values(column.slot)[:_MOST_SPELLED]:
            if (span := ranked.scale.read_cell(value)) and span[0] == span[1]:
                spellings.setdefault(float(span[0]), value)
    return replace(
        column, lowest=min(ends), median=median_low(ends), highest=max(ends), spellings=spellings
    )


def unit_kind(unit: str) -> str:
    if not unit:
        return ""
    meaning = meanings(unit)[0]
    if meaning.is_currency:
        return "currency"
    return meaning.kind if meaning.kind in UNIT_KINDS else "other"


def _kind_of(domain: Domain, slot: str) -> str:
    about = domain.slots[slot]
    if slot == NAME:
        return "name"
    if about.type != "text":
        return about.type
    if domain.is_yes_no(slot):
        return "yes/no"
    if about.role == "detail":
        return "detail"
    if about.ordered:
        return "grade"
    return "list" if domain.catalogue.columns[slot].has_lists else "text"


def _weekdays(values: Sequence[str]) -> dict[int, str]:
    days = {WEEKDAYS.get(value.lower(), -1): value for value in values[:8]}
    return {} if -1 in days else days


def _words(name: str) -> list[str]:
    words = [word.text for word in split(name) if stem(word.text)]
    return [word for word in words if stem(word) not in FUNCTION_WORDS] or words
