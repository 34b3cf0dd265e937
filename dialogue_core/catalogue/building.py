"""Turns records into columns, a few at a time, so that they are never all in memory."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from dialogue_core.acts import NAME
from dialogue_core.catalogue.column import Column, Packed
from dialogue_core.description import Slot
from dialogue_core.errors import InputError, unknown
from dialogue_core.spelling import fold

Record = Mapping[str, str | Sequence[str] | None]
"""An item as `catalogue.jsonl` writes it."""

_RECORDS_AT_ONCE = 256
_REMEMBERED_CELLS = 50_000


def build_columns(slots: Mapping[str, Slot], records: Iterable[Record]) -> dict[str, Column]:
    builders = {name: _ColumnBuilder(slot) for name, slot in slots.items()}
    remaining, done = iter(records), 0
    while some := list(islice(remaining, _RECORDS_AT_ONCE)):
        for number, record in enumerate(some, done + 1):
            _check(record, number, slots)
        for name, builder in builders.items():
            builder.add([record.get(name) for record in some])
        done += len(some)
    if not done:
        raise InputError("the catalogue has no items")
    return {name: Column(builder.cells, builder.has_lists) for name, builder in builders.items()}


def _check(record: Record, number: int, slots: Mapping[str, Slot]) -> None:
    name = record.get(NAME)
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"item {number} of the catalogue has no name")
    if not record.keys() <= slots.keys():
        stray = min(record.keys() - slots.keys())
        raise InputError(f"item {number} of the catalogue: {unknown('slot', stray, slots)}")


class _ColumnBuilder(dict[Packed | None, Packed]):
    """Maps a cell as it is written to the one object that stands for it.

    Outside details, values that differ only in case share a spelling.
    """

    def __init__(self, slot: Slot) -> None:
        self.cells: list[Packed] = []
        self.has_lists = False
        self._is_detail = slot.role == "detail"
        self._spellings = {fold(value): value for value in slot.values}

    def add(self, written: list[Any]) -> None:
        if list in set(map(type, written)):
            written = [tuple(cell) if type(cell) is list else cell for cell in written]
        if len(self) > _REMEMBERED_CELLS:  # Its cells seldom recur.
            self.clear()
        self.cells += map(self.__getitem__, written)

    def __missing__(self, cell: Packed | None) -> Packed:
        packed: Packed = ()
        if isinstance(cell, str):
            packed = self._spell(cell) if cell.strip() else ()
        elif cell:
            values = tuple(dict.fromkeys(self._spell(value) for value in cell if value.strip()))
            self.has_lists |= len(values) > 1
            packed = values[0] if len(values) == 1 else values
        self[cell] = packed
        return packed

    def _spell(self, value: str) -> str:
        return value if self._is_detail else self._spellings.setdefault(fold(value), value)
