"""A domain as an import proposes it, before anything is written."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import NAME
from dialogue_core.catalogue.building import Record
from dialogue_core.description import Description, Role, Slot
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import DESCRIPTION_FILE
from dialogue_core.domain_upgrades import FORMAT
from dialogue_core.importing.column import OTHER_NAME, Column, free_name
from dialogue_core.importing.guessing.columns import (
    columns_by_guessing,
    columns_from_ontology,
    columns_from_slots,
    gather_lists,
)
from dialogue_core.importing.guessing.naming import guess_noun
from dialogue_core.importing.guessing.reading import ColumnReader
from dialogue_core.importing.headings import slot_name
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.sources import read_sources
from dialogue_core.importing.table import Table, to_text
from dialogue_core.spelling import fold

_DEFAULTS = ImportOptions()


class Draft(Struct):
    description: Description
    columns: list[Column]
    reading: ImportOptions
    """The options that make a later version of the table read as this one did."""
    notes: list[str]

    def items(self) -> list[Record]:
        items: list[dict[str, str | Sequence[str]]] = [{} for _ in self.columns[0].cells]
        for column in self.columns:
            is_list = column.is_list
            for item, cell in zip(items, column.cells, strict=True):
                if cell:
                    item[column.name] = cell if is_list else cell[0]
        return list(items)


def import_domain(paths: Sequence[Path], name: str, options: ImportOptions = _DEFAULTS) -> Domain:
    """The domain in a table, or in an ontology and its venues, without writing a folder."""
    draft = draft_domain(paths, name, options)
    return Domain(draft.description, draft.items())


def draft_domain(paths: Sequence[Path], name: str, options: ImportOptions = _DEFAULTS) -> Draft:
    table, ontology = read_sources(paths, options)
    spread = {} if ontology else gather_lists(table, options)
    reader = ColumnReader(table, options)
    titles = [name, *(path.stem for path in paths)]
    if ontology:
        columns = columns_from_ontology(table, options, ontology)
    else:
        columns = columns_by_guessing(table, options, reader, options.noun or guess_noun(titles))
    notes = [
        f"The {'' if any(table.columns[heading]) else 'empty '}column {heading!r} is left out."
        for heading in _unused(table, columns)
    ]
    for column in columns:
        column.slot.columns = column.slot.columns or spread.get(column.heading, [])

    description = Description(FORMAT.number, to_text(name), {c.name: c.slot for c in columns})
    noun = options.noun or (ontology and ontology.type)
    noun = noun or guess_noun(titles, _name_heading(columns), table.columns)
    description.noun = noun or description.noun
    if not ontology:
        _let_kinds_replace_noun(columns, description.noun)
    reading = _reading(table, columns, options, reader)
    return Draft(description, columns, reading, [*table.notes, *notes, *reader.notes])


def draft_catalogue(
    paths: Sequence[Path], description: Description, options: ImportOptions
) -> Draft:
    """New rows for a domain whose description says which columns to take, and as what."""
    table, ontology = read_sources(paths, options)
    slots = description.slots
    reader = ColumnReader(table, options)
    if ontology:
        columns = columns_from_ontology(table, _with_roles(options, slots), ontology)
        columns = [column for column in columns if column.name in slots]
    else:
        columns = columns_from_slots(table, options, reader, slots)
    for column in columns:
        column.reason = f"from {DESCRIPTION_FILE}"
    notes = [
        f"To take the column {heading!r}, add [slots.{free_name(heading)}]."
        for heading in _unused(table, columns)
        if any(table.columns[heading])
    ]
    reading = _reading(table, columns, options, reader)
    return Draft(description, columns, reading, [*table.notes, *notes])


def _with_roles(options: ImportOptions, slots: Mapping[str, Slot]) -> ImportOptions:
    def having(role: Role) -> list[str]:
        names = (name for name, slot in slots.items() if slot.role == role)
        return [NAME if name == OTHER_NAME else name for name in names]

    return replace(
        options, search=having("search"), filter=having("filter"), detail=having("detail")
    )


def _unused(table: Table, columns: list[Column]) -> list[str]:
    used = {slot_name(heading) for column in columns for heading in column.sources}
    return [heading for heading in table.columns if slot_name(heading) not in used]


def _name_heading(columns: list[Column]) -> str:
    """Empty if the name is made of several columns."""
    return next((c.heading for c in columns if c.name == NAME and not c.slot.columns), "")


def _reading(
    table: Table, columns: list[Column], options: ImportOptions, reader: ColumnReader
) -> ImportOptions:
    single = table.find(options.single)
    own = [column for column in columns if not column.slot.columns]
    return ImportOptions(
        name_column=_name_heading(columns),
        lists=[slot_name(column.heading) for column in own if column.is_list],
        single=[slot_name(column.heading) for column in own if column.heading in single],
        missing=options.missing,
        dates=reader.date_order,
    )


def _let_kinds_replace_noun(columns: list[Column], noun: str) -> None:
    """Where `hotel` is just one value of a column, a hostel must not be called a hotel."""
    for column in columns:
        if column.slot.role == "search" and noun in map(fold, column.counts):
            column.slot.phrase = "{value}"
            return
