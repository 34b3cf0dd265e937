"""Tell whether a column holds numbers, dates or times, and in what unit."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Literal

from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.headings import (
    ends_in,
    is_contact,
    is_identifier,
    mentions,
    split_unit,
    unit_under,
    words,
)
from dialogue_core.quantities import Quantity, is_marks, read_quantities
from dialogue_core.units import converts, is_known, meanings

Mark = Literal[".", ","]
Counts = Mapping[str, int]
"""How many cells have each value."""

_SAMPLE = 400
_MOST = 0.8
_FEW_WORDS = 3
_SHORTEST_UNKNOWN_UNIT = 3
_DEGREES = re.compile(r"-?\d{1,3}\.\d{3,}")
_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-[0-3]\d([ T]\d\d:\d\d.*)?")
_TIME = re.compile(r"[012]?\d:[0-5]\d(:[0-5]\d)?")
_CLOCK = re.compile(r"\d+:[0-5]\d")
_CODE = re.compile(r"0\d[\d -]*|\+\d[\d ()-]{6,}|\d{13,}|\d{3}-\d{4}")
_DIGITS = re.compile(r"\d[\d.,]*\d")
_GROUPED_OR_NOT = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_CONVERTED = (
    ("m", 160.9344), ("km", 0.1609344), ("m", 0.3048), ("mm", 12.7), ("cm", 1.27),
    ("kg", 0.22679618),
)  # fmt: skip
"""A tenth of a mile, a foot, half an inch and half a pound, in metric units."""
_ENOUGH_TO_TELL = 10
_OTHER_MARK: dict[str, Mark] = {".": ",", ",": "."}


def infer_type(heading: str, counts: Counts, usual_mark: Mark = ".") -> dict[str, object]:
    """The `Slot` keys for a column whose cells stay as they are. Text has none.

    `usual_mark` is the decimal mark to assume where the cells fit either, as `1,250` does.
    """
    if not counts or is_contact(heading) or is_identifier(heading):
        return {}
    values = sample(counts)
    if is_typical(filter(_DATE.fullmatch, values), values):
        return {"type": "date"}
    if is_typical(filter(_TIME.fullmatch, values), values) and not is_duration(heading):
        return {"type": "time"}
    if ends_in(heading, ENGLISH.coordinates) and is_typical(
        filter(_DEGREES.fullmatch, values), values
    ):
        return {}  # Nobody wants a location under 52.2.
    if values.keys() <= {"0", "1"} and not counts_things(heading):
        return {}
    return _number_keys(
        heading, values, decimal_mark(values) or _mark_of_money(values) or usual_mark
    )


def sample(counts: Counts) -> Counts:
    """Values from all through a column."""
    return dict(islice(counts.items(), 0, None, len(counts) // _SAMPLE + 1))


def is_typical(some: Iterable[str], values: Counts) -> bool:
    """Whether the other values are exceptions: a few cells, or a few words such as `on request`."""
    chosen = set(some)
    wordy = {value for value in values.keys() - chosen if not re.search(r"\d", value)}
    if len(wordy) <= _FEW_WORDS and len(chosen) >= 2 * len(wordy):
        values = {value: count for value, count in values.items() if value not in wordy}
    cells = sum(map(values.__getitem__, chosen))
    return len(chosen) * 2 > len(values) and cells >= _MOST * sum(values.values())


def is_duration(heading: str) -> bool:
    return mentions(heading, ENGLISH.durations) or converts(split_unit(heading)[1], "min")


def counts_things(heading: str) -> bool:
    """Whether 0 and 1 under this heading are numbers, and not no and yes."""
    name, unit = split_unit(heading)
    is_count = words(name)[:1] in (["num"], ["number"])
    return bool(unit) or is_count or name.lower() in ENGLISH.amounts


def decimal_mark(values: Iterable[str]) -> Mark | None:
    """The mark that most values show to be the decimal one, if any does."""
    return next((mark for mark, _ in _decimal_marks(values).most_common(1)), None)


def doubtful_number(values: Counts) -> str:
    """A value such as `1.250`, unless the rest of its column agrees on what that mark means."""
    doubtful = (v for v in values if any(map(_GROUPED_OR_NOT.fullmatch, _DIGITS.findall(v))))
    return "" if len(_decimal_marks(values)) == 1 else next(doubtful, "")


def _mark_of_money(values: Counts) -> Mark | None:
    """Beside `€980`, the point in `€1.250` divides thousands, whatever other columns do."""
    marks = {next((c for c in "".join(_DIGITS.findall(v)) if c in _OTHER_MARK), "") for v in values}
    if len(marks) != 2 or "" not in marks:
        return None
    units = (quantity.terms[0].unit for quantity in read_numbers(values, ".").values())
    return _OTHER_MARK[max(marks)] if any(meanings(unit)[0].is_currency for unit in units) else None


def _decimal_marks(values: Iterable[str]) -> Counter[Mark]:
    shown: Counter[Mark] = Counter()
    for value in values:
        for digits in _DIGITS.findall(value):
            marks = [c for c in digits if c in _OTHER_MARK]
            if marks and not _GROUPED_OR_NOT.fullmatch(digits):
                last: Mark = "," if marks[-1] == "," else "."
                shown[last if marks.count(last) == 1 else _OTHER_MARK[last]] += 1
    return shown


def read_numbers(values: Counts, decimal: Mark) -> dict[str, Quantity]:
    """The values that are numbers."""
    return {
        value: said[0]
        for value in values
        if (said := read_quantities(value, decimal) or read_quantities(value, _OTHER_MARK[decimal]))
    }


def units_in(heading: str, numbers: Mapping[str, Quantity], values: Counts) -> dict[str, int]:
    """The usual unit of each kind that is written, commonest first, and that kind's cells."""
    written: Counter[str] = Counter()
    for value, quantity in numbers.items():
        # The last of `1 h 30 min`, as people give such amounts in the smaller unit.
        if unit := quantity.terms[-1].unit:
            written[unit] += values[value]
    # Beside `2h`, the `m` of `45m` is no metre.
    terms = (term for quantity in numbers.values() for term in quantity.terms if term.unit)
    sure = {units[0].kind for term in terms if len(units := meanings(term.unit)) == 1}
    symbols: dict[str, str] = {}
    cells: Counter[str] = Counter()
    for unit, count in written.most_common():
        meant = next((u for u in meanings(unit) if u.kind in sure), unit_under(heading, unit))
        cells[symbols.setdefault(meant.kind, meant.symbol)] += count
    return dict(cells.most_common())


def _number_keys(heading: str, values: Counts, decimal: Mark) -> dict[str, object]:
    numbers = read_numbers(values, decimal)
    if not any(is_marks(value) or re.search(r"\d", value) for value in numbers):
        return {}
    if sum(map(bool, map(_CODE.fullmatch, numbers))) * 20 > len(numbers):
        return {}
    unit = split_unit(heading)[1]
    written = next(iter(units_in(heading, numbers, values)), "")
    if written and not (unit and converts(written, unit)):
        if not is_known(written) and len(written) < _SHORTEST_UNKNOWN_UNIT:
            return {}  # `4WD` and `2nd` are not amounts of anything.
        unit = written
    fitting = [
        value
        for value, quantity in numbers.items()
        if all(not term.unit or converts(term.unit, unit) for term in quantity.terms)
    ]
    # `256 GB SSD` and `256 GB HDD` are not the same, nor are `£9 a day` and `£9 a week`.
    remarks = {numbers[value].terms[-1].remark.casefold() for value in fitting} - {""}
    if len(remarks) > 1 or not is_typical(fitting, values):
        return {}
    keys = {
        "type": "number",
        "unit": unit or _unit_of_clocks(values) or _unit_converted_to(numbers.values()),
        "decimal": "," if decimal == "," and re.search("[.,]", "".join(fitting)) else "",
        "flexible": mentions(heading, ENGLISH.flexible)
        and any(numbers[v].is_range for v in fitting),
    }
    return {key: value for key, value in keys.items() if value}


def _unit_of_clocks(values: Counts) -> str:
    """Durations such as `3:45` are hours if all are round, as in a timetable, or else minutes."""
    clocks = list(filter(_CLOCK.fullmatch, values))
    if not clocks:
        return ""
    return "h" if all(clock.endswith(("0", "5")) for clock in clocks) else "min"


def _unit_converted_to(quantities: Iterable[Quantity]) -> str:
    """Weights such as 3.175 and 22.68 are whole pounds, which shows that they are kilograms."""
    numbers = {term.number for quantity in quantities for term in quantity.terms} - {0}
    for unit, step in _CONVERTED * (len(numbers) >= _ENOUGH_TO_TELL):
        counts = [number / step for number in numbers]
        if sum(count > 1 and abs(count - round(count)) < 0.01 for count in counts) > _MOST * len(
            counts
        ):
            return unit
    return ""
