"""Notice columns that belong together, and the slots that can be made of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from dialogue_core.catalogue import Cell
from dialogue_core.description import Slot
from dialogue_core.importing.column import Column
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.guessing.cells import count_values
from dialogue_core.importing.guessing.roles import is_long_text, is_looked_up
from dialogue_core.importing.guessing.types import (
    decimal_mark,
    infer_type,
    read_numbers,
    sample,
    units_in,
)
from dialogue_core.importing.headings import (
    is_identifier,
    label,
    mentions,
    singular,
    slot_name,
    split_unit,
    words,
)
from dialogue_core.importing.joining import join_cells
from dialogue_core.spelling import is_yes_no
from dialogue_core.units import is_known, meanings

_NUMBERED = re.compile(r"(.*?[^\W\d_])[ _.#-]*(\d\d?)?")
_SHORTEST_STEM = 3
_NOTABLE_SHARE = 0.2


def spread_lists(columns: Mapping[str, list[Cell]]) -> dict[str, list[str]]:
    """Each list that is spread over columns: `Star1` to `Star4`, under the heading `Star`."""
    groups: defaultdict[str, dict[int, str]] = defaultdict(dict)
    stems: dict[str, str] = {}
    for heading in columns:
        if found := _NUMBERED.fullmatch(heading):
            stem = stems.setdefault(slot_name(found[1]), found[1])
            groups[stem][int(found[2]) if found[2] else -1] = heading
    lists = {}
    for stem, group in groups.items():
        numbers = sorted(group)
        counted = list(range(1, len(group) + 1))
        if (
            len(group) > 1
            and len(stem) >= _SHORTEST_STEM
            and numbers in (counted, [-1, *counted[1:]])
        ):
            headings = [group[number] for number in numbers]
            counts = count_values(cell for heading in headings for cell in columns[heading])
            is_other = is_looked_up(stem, counts) or is_identifier(stem) or is_long_text(counts)
            if not (is_other or is_yes_no(counts) or infer_type(stem, counts)):
                lists[stem] = headings
    return lists


def mark_directions(columns: Sequence[Column]) -> None:
    """An `Origin` is an end of a journey only beside a `Destination`."""
    places = [
        column
        for column in columns
        if column.slot.type == "text"
        and not is_yes_no(column.counts)
        and not mentions(column.heading, ENGLISH.moments - ENGLISH.origins - ENGLISH.destinations)
    ]
    origins = [c for c in places if mentions(c.heading, ENGLISH.origins)]
    destinations = [c for c in places if mentions(c.heading, ENGLISH.destinations)]
    for origin, destination in product(origins, destinations):
        kinds = [
            set(words(column.heading)) - ENGLISH.origins - ENGLISH.destinations
            for column in (origin, destination)
        ]
        is_pair = kinds[0] == kinds[1] or origin.counts.keys() & destination.counts.keys()
        if origin is not destination and is_pair:
            origin.slot.direction, destination.slot.direction = "from", "to"
    for column in places:
        if column.slot.direction and column.name in ENGLISH.directions:
            column.set_label(ENGLISH.directions[column.name])


def give_nutrients_units(columns: Sequence[Column]) -> None:
    numbers = [column for column in columns if column.slot.type == "number"]
    if any(column.slot.unit == "kcal" for column in numbers):
        for column, (unit, nutrients) in product(numbers, ENGLISH.nutrients.items()):
            if not column.slot.unit and singular(column.name.split("_")[-1]) in nutrients:
                column.slot.unit = unit


def further_columns(columns: Sequence[Column]) -> list[Column]:
    """Slots that let people wish for what no one column states as it stands."""
    taken = {column.name for column in columns}
    further = []
    for column in (*_ranges(columns), *_times_of_day(columns), *_measures(columns)):
        if column.name not in taken and column.counts:
            taken.add(column.name)
            further.append(column)
    return further


def _made(heading: str, said: str, slot: Slot, sources: list[Column], reason: str) -> Column:
    slot = replace(slot, columns=[source.heading for source in sources])
    column = Column(heading, slot_name(heading), slot, join_cells(slot, sources), reason)
    column.set_label(said)
    return column


def _ranges(columns: Sequence[Column]) -> Iterator[Column]:
    numbers = [c for c in columns if c.slot.type == "number" and not c.is_list]
    highs = {_stem(column.heading, ENGLISH.highest): column for column in numbers}
    for low in numbers:
        stem = _stem(low.heading, ENGLISH.lowest)
        if stem and (high := highs.get(stem)) and high is not low:
            if words(low.heading)[-1] in ENGLISH.lowest and low.slot.unit == "min":
                # Beside `time_max`, the end of `time_min` is no unit.
                low.slot.unit = high.slot.unit
                low.set_label(label(low.heading))
            said = split_unit(stem)[0]
            unit = low.slot.unit or high.slot.unit
            slot = Slot("filter", "number", unit, flexible=mentions(stem, ENGLISH.flexible))
            if any(column.name == slot_name(said) for column in columns):
                said = f"{said} range"
            column = _made(said, label(said), slot, [low, high], "a lowest and a highest")
            if column.counts.total() * 2 > low.counts.total():
                yield column


def _stem(heading: str, ends: Sequence[str]) -> str:
    """What a heading is the lowest or highest of: `Min players`, `age_from`, `minage`."""
    said = words(heading)
    for end in ends:
        if end in said:
            said.remove(end)
            return " ".join(said)
    if said and said[0].startswith(("min", "max")) and said[0][:3] in ends:
        return " ".join([said[0][3:], *said[1:]])
    return ""


def _times_of_day(columns: Sequence[Column]) -> Iterator[Column]:
    for column in columns:
        if column.slot.type == "date" and any(":" in value for value in sample(column.counts)):
            said = [word for word in words(column.heading) if word not in ("date", "time")]
            heading = " ".join([*said, "time"])
            heading += " of day" * (slot_name(heading) == column.name)
            yield _made(heading, heading, Slot("filter", "time"), [column], "the time of a date")


def _measures(columns: Sequence[Column]) -> Iterator[Column]:
    """The numbers in a column that stays text: `256 GB SSD`, or servings in both `g` and `ml`."""
    for column in columns:
        if column.slot.type != "text" or column.slot.role == "detail" or column.is_list:
            continue
        values = sample(column.counts)
        decimal = decimal_mark(values) or "."
        for unit, count in units_in(read_numbers(values, decimal), values).items():
            # Prices that stay text are by the day here and by the week there.
            is_measure = is_known(unit) and not meanings(unit)[0].is_currency
            if is_measure and count >= _NOTABLE_SHARE * sum(values.values()):
                said = f"{label(column.heading)} in {unit}"
                slot = Slot("filter", "number", unit, decimal)
                yield _made(
                    f"{column.heading} {unit}", said, slot, [column], "the numbers in a text"
                )
