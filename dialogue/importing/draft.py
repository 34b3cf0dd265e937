"""A domain as an import proposes it, before anything is written."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from dialogue.acts import NAME
from dialogue.domain import Description, Domain, Item
from dialogue.domain_folder import FORMAT
from dialogue.errors import InputError
from dialogue.importing.cells import count_values
from dialogue.importing.choices import Choices
from dialogue.importing.columns import Column, columns_by_guessing, columns_from_ontology
from dialogue.importing.naming import guess_noun
from dialogue.importing.sources import read_sources
from dialogue.spelling import fold

_NO_CHOICES = Choices()


class Draft(Struct):
    description: Description
    columns: list[Column]
    reading: Choices
    """The choices that make a later version of the table read as this one did."""
    notes: list[str]

    def items(self) -> list[Item]:
        items: list[dict[str, str | Sequence[str]]] = [{} for _ in self.columns[0].cells]
        for column in self.columns:
            is_list = column.is_list
            for item, cell in zip(items, column.cells, strict=True):
                if cell:
                    item[column.name] = cell if is_list else cell[0]
        return list(items)


def import_domain(paths: Sequence[Path], name: str, choices: Choices = _NO_CHOICES) -> Domain:
    """The domain in a table, or in an ontology and its venues, without writing a folder."""
    draft = draft_domain(paths, name, choices)
    return Domain(draft.description, draft.items())


def draft_domain(paths: Sequence[Path], name: str, choices: Choices = _NO_CHOICES) -> Draft:
    table, ontology = read_sources(paths, choices)
    if ontology:
        columns = columns_from_ontology(table, choices, ontology)
    else:
        columns = columns_by_guessing(table, choices, name)
    if not any(column.slot.role == "search" for column in columns):
        raise InputError(
            "found no column to search by; choose with --search: "
            + (", ".join(column.heading for column in columns if column.name != NAME) or "none")
        )

    name_heading = next(column.heading for column in columns if column.name == NAME)
    description = Description(FORMAT, name, {column.name: column.slot for column in columns})
    noun = choices.noun or (ontology and ontology.type) or guess_noun(name, name_heading)
    description.noun = noun or description.noun
    if not ontology:
        _let_kinds_replace_noun(columns, description.noun)
    single = table.find(choices.single)
    reading = Choices(
        name_column=name_heading,
        lists=[column.name for column in columns if column.is_list],
        single=[column.name for column in columns if column.heading in single],
        missing=choices.missing,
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
