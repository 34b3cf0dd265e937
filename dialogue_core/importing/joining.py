"""Make the cells of a slot that has `columns` from the cells of those columns."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from msgspec.structs import replace

from dialogue_core.catalogue import Cell
from dialogue_core.description import Slot
from dialogue_core.importing.column import Column
from dialogue_core.importing.guessing.cells import rewrite
from dialogue_core.importing.headings import label
from dialogue_core.scales import Scale, scale_of


def join_cells(slot: Slot, sources: Sequence[Column]) -> list[Cell]:
    """A name, a range, the part of one column that lies on the slot's scale, or else a list."""
    if slot.role == "name":
        return _names(sources)
    if slot.type == "number" and len(sources) == 2:
        return _ranges(slot, *sources)
    if slot.type != "text" and len(sources) == 1:
        return _on_scale(slot, sources[0])
    return join_lists(source.cells for source in sources)


def join_lists(columns: Iterable[list[Cell]]) -> list[Cell]:
    return [tuple(dict.fromkeys(chain(*cells))) for cells in zip(*columns, strict=True)]


def _names(sources: Sequence[Column]) -> list[Cell]:
    parts = [_as_part_of_name(source) for source in sources]
    names = (" ".join(chain(*cells)) for cells in zip(*parts, strict=True))
    return [(name,) if name else () for name in names]


def _as_part_of_name(source: Column) -> list[Cell]:
    def say(value: str) -> Cell:
        if source.slot.direction == "to":
            return (f"to {value}",)
        is_bare = source.slot.type == "number" and value[-1].isdigit() and value[0].isdigit()
        said = source.slot.unit or source.slot.label or label(source.heading)
        is_year = len(value) == 4 and value.startswith(("19", "20")) and not source.slot.unit
        return (f"{value} {said}" if is_bare and not is_year else value,)

    return rewrite(source.cells, say)


def _scale(slot: Slot) -> Scale:
    scale = scale_of(slot)
    assert scale
    return scale


def _ranges(slot: Slot, lows: Column, highs: Column) -> list[Cell]:
    scale = _scale(slot)
    low_scale, high_scale = (_scale(replace(slot, decimal=c.slot.decimal)) for c in (lows, highs))

    def write(number: float) -> str:
        return scale.write(number).replace(".", slot.decimal)

    @cache
    def cell(low_cell: Cell, high_cell: Cell) -> Cell:
        lowest = low_scale.read_cell(low_cell[0]) if low_cell else None
        highest = high_scale.read_cell(high_cell[0]) if high_cell else None
        low, high = lowest[0] if lowest else -math.inf, highest[1] if highest else math.inf
        if low > high or (math.isinf(low) and math.isinf(high)):
            return ()
        if math.isinf(low):
            return (f"up to {write(high)}",)
        if math.isinf(high):
            return (f"{write(low)}+",)
        dash = " to " if low < 0 else "-"
        return (write(low) if low == high else f"{write(low)}{dash}{write(high)}",)

    return list(map(cell, lows.cells, highs.cells))


def _on_scale(slot: Slot, source: Column) -> list[Cell]:
    scale = _scale(slot)

    def part(value: str) -> Cell:
        value = value.rpartition(" ")[2] if slot.type == "time" else value
        return (value,) if scale.read_cell(value) else ()

    return rewrite(source.cells, part)
