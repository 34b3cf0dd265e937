"""Read one column's cells: as the type that they seem to have, or as a known slot has them."""

import msgspec
from msgspec.structs import replace

from dialogue_core.catalogue import Cell
from dialogue_core.description import Role, Slot
from dialogue_core.errors import InputError
from dialogue_core.importing.column import Column, free_name
from dialogue_core.importing.guessing import moments
from dialogue_core.importing.guessing.cells import (
    count_values,
    essence,
    on_one_line,
    rewrite,
    spelled_alike,
    without_missing,
)
from dialogue_core.importing.guessing.lists import split_lists
from dialogue_core.importing.guessing.types import (
    Counts,
    Mark,
    decimal_mark,
    doubtful_number,
    infer_type,
    read_numbers,
    sample,
)
from dialogue_core.importing.guessing.word_values import in_order, word_yes_no, yes_and_no
from dialogue_core.importing.headings import label, split_unit
from dialogue_core.importing.options import DateOrder, ImportOptions
from dialogue_core.importing.table import Table
from dialogue_core.spelling import fold

_FIRST_ROWS = 200


class ColumnReader:
    """Where a column's cells could mean two things, the table's other columns may decide."""

    def __init__(self, table: Table, options: ImportOptions) -> None:
        self._table = table
        self._options = options
        self._lists, self._single = table.find(options.lists), table.find(options.single)
        self.notes: list[str] = []
        self.date_order: DateOrder | None = options.dates
        """The order that the table's dates were last found to have."""
        firsts = count_values(c for cells in table.columns.values() for c in cells[:_FIRST_ROWS])
        self._mark: Mark = decimal_mark(read_numbers(firsts, ".")) or "."
        self._orders = list(moments.date_orders(firsts))

    def guess(self, heading: str, role: Role | None) -> Column:
        """The column with its type and label. Unless it is given, its role is yet to be guessed."""
        slot = Slot(role or "filter", label=label(heading))
        cells = self._stated(heading)
        counts = count_values(cells)
        if moments.holds_dates(heading, counts):
            try:
                cells = self._dates(heading, cells)
            except InputError as error:
                self.notes.append(f"A column stays text: {error}.")
        elif moments.holds_times(heading, counts):
            cells = _times(cells)
        elif heading in self._lists or not infer_type(heading, counts):
            cells = self._split(heading, cells, role)
        column = Column(heading, free_name(heading), slot, self._tidy(cells, role))

        if pair := self._yes_and_no(column):
            word_yes_no(slot, heading, *pair)
            column = self.follow(heading, column.name, slot)
        elif steps := in_order(column.counts):
            slot.ordered, slot.values = True, steps
        elif keys := infer_type(heading, column.counts, self._mark):
            column.slot = msgspec.convert(msgspec.to_builtins(slot) | keys, Slot)
            if column.slot.type == "number":
                column.slot.label = label(split_unit(heading)[0])
                self._note_doubt(column)
        column.set_label(column.slot.label)
        return column

    def follow(self, heading: str, name: str, slot: Slot) -> Column:
        """The column as a slot that is already described has it."""
        cells = self._stated(heading)
        if slot.type == "date":
            cells = self._dates(heading, cells)
        elif slot.type == "time":
            cells = _times(cells)
        elif slot.synonyms.keys() == {"yes", "no"}:
            cells = self._without_missing(_yes_no(slot, self._written(heading)))
        elif heading in self._lists or not infer_type(heading, count_values(cells)):
            cells = self._split(heading, cells, slot.role)
        return Column(heading, name, slot, self._tidy(cells, slot.role))

    def as_detail(self, column: Column) -> Column:
        """A detail is told as it was written. Only values to search by are split and respelled."""
        told = self.follow(column.heading, column.name, replace(column.slot, role="detail"))
        told.reason = column.reason
        return told

    def _written(self, heading: str) -> list[Cell]:
        return self._table.columns[heading]

    def _stated(self, heading: str) -> list[Cell]:
        return self._without_missing(self._written(heading))

    def _without_missing(self, cells: list[Cell]) -> list[Cell]:
        return without_missing(cells, self._options.missing)

    def _split(self, heading: str, cells: list[Cell], role: Role | None) -> list[Cell]:
        is_list = heading in self._lists
        if heading in self._single or (role == "detail" and not is_list):
            return cells
        parts = split_lists(heading, cells, is_list)
        return cells if parts is cells else self._without_missing(parts)

    def _tidy(self, cells: list[Cell], role: Role | None) -> list[Cell]:
        return on_one_line(cells) if role == "detail" else spelled_alike(on_one_line(cells))

    def _yes_and_no(self, column: Column) -> tuple[str, str] | None:
        if column.is_list or len(column.counts) > 2:
            return None
        values = list(column.counts)
        if len(values) == 1 and not self._options.missing:
            # Beside `available`, `not available` is a no and not a missing fact.
            written = count_values(self._written(column.heading))
            values += [v for v in written if fold(v) == f"not {fold(values[0])}"][:1]
        return yes_and_no(column.heading, values)

    def _dates(self, heading: str, cells: list[Cell]) -> list[Cell]:
        values = count_values(cells)
        order = self._order_of(heading, values)
        return rewrite(cells, lambda value: (moments.iso_date(value, order),))

    def _order_of(self, heading: str, values: Counts) -> DateOrder | None:
        shown = moments.date_orders(values)
        if doubtful := moments.doubtful_date(values):
            orders = list(shown) or ([self._options.dates] if self._options.dates else self._orders)
            if len(orders) != 1 and not self._options.dates:
                raise InputError(
                    f"{doubtful!r} under {heading!r} could have the day or the month first; "
                    "give --dates day-first or --dates month-first"
                )
            self.date_order = orders[0] if len(orders) == 1 else self._options.dates
        elif len(shown) == 1:
            self.date_order = next(iter(shown))
        return self.date_order

    def _note_doubt(self, column: Column) -> None:
        if value := doubtful_number(sample(column.counts)):
            mark = column.slot.decimal
            read_as = "a decimal mark" if mark in value else "dividing thousands"
            other = "," if mark == "." else "."
            self.notes.append(
                f"The mark in {value!r} under {column.heading!r} is read as {read_as}. "
                f'If that is wrong, set decimal = "{other}" under [slots.{column.name}].'
            )


def _times(cells: list[Cell]) -> list[Cell]:
    return rewrite(cells, lambda value: (moments.iso_time(value),))


def _yes_no(slot: Slot, cells: list[Cell]) -> list[Cell]:
    """Write the synonyms of yes and no as yes and no."""
    plain = {essence(word): value for value, words in slot.synonyms.items() for word in words}
    return rewrite(cells, lambda v: (plain.get(essence(v), v),))
