"""A domain as an import proposes it, before anything is written."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from dialogue_core.acts import NAME
from dialogue_core.catalogue.building import Record
from dialogue_core.description import Description
from dialogue_core.domain import Domain
from dialogue_core.domain_upgrades import FORMAT
from dialogue_core.errors import InputError
from dialogue_core.importing.guessing.cells import count_values
from dialogue_core.importing.guessing.columns import (
    Column,
    columns_by_guessing,
    columns_from_ontology,
)
from dialogue_core.importing.guessing.naming import guess_noun
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.sources import read_sources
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
    if ontology:
        columns = columns_from_ontology(table, options, ontology)
    else:
        columns = columns_by_guessing(table, options, name)
    if not any(column.slot.role == "search" for column in columns):
        raise InputError(
            "found no column to search by; choose with --search: "
            + (", ".join(column.heading for column in columns if column.name != NAME) or "none")
        )

    name_heading = next(column.heading for column in columns if column.name == NAME)
    description = Description(FORMAT.number, name, {column.name: column.slot for column in columns})
    noun = options.noun or (ontology and ontology.type) or guess_noun(name, name_heading)
    description.noun = noun or description.noun
    if not ontology:
        _let_kinds_replace_noun(columns, description.noun)
    single = table.find(options.single)
    reading = ImportOptions(
        name_column=name_heading,
        lists=[column.name for column in columns if column.is_list],
        single=[column.name for column in columns if column.heading in single],
        missing=options.missing,
    )
    kept = {column.heading for column in columns}
    left_out = [
        f"The {'' if any(cells) else 'empty '}column {heading!r} is left out."
        for heading, cells in table.columns.items()
        if heading not in kept
    ]
    return Draft(description, columns, reading, [*table.notes, *left_out])


def _let_kinds_replace_noun(columns: list[Column], noun: str) -> None:
    """Where `hotel` is just one value of a column, a hostel must not be called a hotel."""
    for column in columns:
        if column.slot.role == "search" and noun in map(fold, count_values(column.cells)):
            column.slot.phrase = "{value}"
            return
