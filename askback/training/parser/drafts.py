"""A table that is still being drawn, and the changes that make each drawing of it different."""

import math
import re
from collections.abc import Sequence
from datetime import date, timedelta
from random import Random

from msgspec import Struct

from askback.training.parser.writings import WrittenColumn, WrittenTable, listed
from dialogue_core.acts import NAME
from dialogue_core.catalogue.building import Record
from dialogue_core.description import RESERVED_SLOTS, Description, Slot, SlotType
from dialogue_core.domain import Domain
from dialogue_text.english.slot_names import slot_words
from dialogue_text.parsing.columns import Column

TODAY = date(2019, 3, 1)
"""When the Schema-Guided dialogues take place. It does for all the others too."""
TEXT_TYPES = ("text", "list", "grade")
_SCALED: dict[str, SlotType] = {"number": "number", "date": "date", "time": "time"}
_ROWS = 24
_ENDS = {"from": ("from", "origin", "source"), "to": ("to", "destination")}


class DraftColumn(Struct):
    type: str
    heading: str
    values: list[str]
    unit: str = ""

    @property
    def words(self) -> str:
        return " ".join(slot_words(self.heading)).lower()


class Draft(Struct):
    noun: str
    columns: dict[str, DraftColumn]
    """By the keys that labels use."""

    def of_type(self, *types: str) -> list[str]:
        return [key for key, column in self.columns.items() if column.type in types and key != NAME]

    def finish(self, random: Random) -> tuple[Domain, list[Column], dict[str, str]]:
        """Its domain, its tasks, and the slot or task that each key has become."""
        slots, tasks, names = dict[str, Slot](), list[Column](), dict[str, str]()
        rows = max(_ROWS, *(len(column.values) for column in self.columns.values()))
        items: list[dict[str, str | Sequence[str]]] = [{} for _ in range(rows)]
        for key, column in self.columns.items():
            name = NAME if key == NAME else re.sub(r"[^A-Za-z0-9]+", "_", column.heading).strip("_")
            while key != NAME and (
                name in (NAME, *RESERVED_SLOTS, *names.values()) or not name.isidentifier()
            ):
                name = f"_{name}"
            names[key] = name
            if column.type == "task":
                tasks.append(Column(name, "task", [column.heading]))
                continue
            slots[name] = _slot(key, column, random)
            for row, item in enumerate(items):
                value = column.values[row % len(column.values)]
                item[name] = (
                    [value, random.choice(column.values)] if column.type == "list" else value
                )
        records: list[Record] = list(items)
        return Domain(Description(1, "drawn", slots, self.noun), records), tasks, names


def draw(table: WrittenTable, random: Random) -> Draft:
    columns = {
        key: DraftColumn(
            column.type,
            random.choice([key] * (column.type != "task") + listed(column.headings) or [key]),
            draw_values(column, random),
            column.unit,
        )
        for key, column in table.columns.items()
    }
    return Draft(random.choice(listed(table.nouns)), columns)


def draw_values(column: WrittenColumn, random: Random) -> list[str]:
    if column.type == "number":
        return _numbers(*column.range, random)
    if column.type == "date":
        first, days = (
            TODAY - timedelta(random.choice((0, 0, 0, 400, 3000))),
            random.choice((30, 365)),
        )
        return [str(first + timedelta(random.randrange(days))) for _ in range(_ROWS)]
    if column.type == "time":
        step = random.choice((1, 5, 30))
        times = (random.randrange(6 * 60, 23 * 60, step) for _ in range(_ROWS))
        return ["{:02}:{:02}".format(*divmod(minutes, 60)) for minutes in times]
    if column.type == "yes/no":
        return ["yes", "no"]
    return listed(column.values) or [str(random.randrange(10**6, 10**7)) for _ in range(_ROWS)]


def _numbers(low: float, high: float, random: Random) -> list[str]:
    is_whole = isinstance(low, int) and isinstance(high, int)
    digits = 0 if is_whole else 1 if high > 2 else 3
    if high > 20 * max(low, 1):
        least = max(low, 1)
        drawn = [math.exp(random.uniform(math.log(least), math.log(high))) for _ in range(_ROWS)]
    else:
        drawn = [random.uniform(low, high) for _ in range(_ROWS)]
    if random.random() < 0.6:  # People also ask for amounts that no item comes near.
        drawn += (low, high)
    return [f"{number:.{digits}f}" for number in drawn]


def _slot(key: str, column: DraftColumn, random: Random) -> Slot:
    if key == NAME:
        return Slot("name", label=column.words)
    if column.type in ("prose", "detail"):
        return Slot("detail")
    slot = Slot("filter", _SCALED.get(column.type, "text"))
    slot.unit = column.unit if random.random() < 0.55 else ""  # Many files name none.
    if column.type == "grade" and random.random() < 0.8:
        slot.ordered, slot.values = True, column.values
    words = column.words.split()
    if random.random() < 0.7 and column.type == "text":
        slot.direction = "from" if set(words) & set(_ENDS["from"]) else ""
        slot.direction = "to" if set(words) & set(_ENDS["to"]) else slot.direction
    return slot
