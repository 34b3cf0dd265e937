"""Decide what each column of a table becomes. The user's options come before any guess."""

from msgspec import Struct

from dialogue_core.acts import NAME
from dialogue_core.catalogue import Cell
from dialogue_core.description import Role, Slot
from dialogue_core.errors import InputError
from dialogue_core.importing.guessing.cells import on_one_line, spelled_alike, without_missing
from dialogue_core.importing.guessing.lists import split_lists
from dialogue_core.importing.guessing.naming import NAME_WORDS, guess_name_column, guess_noun
from dialogue_core.importing.guessing.roles import guess_role, is_identifier
from dialogue_core.importing.headings import label, last_word, slot_name
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.ontology import NOT_AVAILABLE, Ontology
from dialogue_core.importing.table import Table

CHOSEN = "as you chose"
OTHER_NAME = "other_name"
"""The slot of a column headed `name` when another column names the items."""


class Column(Struct):
    heading: str
    name: str
    slot: Slot
    cells: list[Cell]
    reason: str

    @property
    def is_list(self) -> bool:
        return any(len(cell) > 1 for cell in self.cells)


def columns_by_guessing(table: Table, options: ImportOptions, domain_name: str) -> list[Column]:
    roles = _chosen_roles(table, options)
    if "name" not in roles.values():
        free = {heading: cells for heading, cells in table.columns.items() if heading not in roles}
        roles[guess_name_column(free, options.noun or guess_noun(domain_name))] = "name"
    lists, single = table.find(options.lists), table.find(options.single)

    columns: list[Column] = []
    for heading, written in table.columns.items():
        role = roles.get(heading)
        if role == "name":
            reason = CHOSEN if options.name_column else "names the items"
            columns.insert(0, _name_column(table, heading, reason))
        elif role or heading not in roles:
            whole = without_missing(written, options.missing)
            parts = whole if heading in single else split_lists(heading, whole, heading in lists)
            if parts is not whole:
                parts = without_missing(parts, options.missing)
            if role or any(parts):
                columns.append(_column(heading, role, parts if heading in lists else whole, parts))
    return columns


def columns_from_ontology(table: Table, options: ImportOptions, ontology: Ontology) -> list[Column]:
    """The ontology's slots, in its order, with values exactly as they are spelled."""
    present = {slot_name(heading) for heading in table.columns}
    absent = [slot for slot in ontology.slots() if slot_name(slot) not in present]
    unsearchable = [slot for slot in absent if slot in ontology.informable]
    if len(unsearchable) * 2 > len(ontology.informable):
        raise InputError(f"the table does not fit the ontology: it lacks {', '.join(unsearchable)}")
    table.columns.update({slot: [()] * len(table.row_numbers) for slot in absent})
    slots = dict(zip(table.find(ontology.slots()), ontology.slots(), strict=True))
    roles = _chosen_roles(table, options)
    if "name" not in roles.values():
        roles[table.find([NAME])[0]] = "name"
    lists = table.find(options.lists)

    columns: list[Column] = []
    for heading in dict.fromkeys([*slots, *roles]):
        name = slots.get(heading, slot_name(heading))
        role = roles.get(heading, None if name == NAME else ontology.role(name))
        if role == "name":
            columns.append(_name_column(table, heading, "names the items"))
            columns[-1].slot.values = ontology.values(name)
        elif role:
            cells = without_missing(table.columns[heading], options.missing or [NOT_AVAILABLE])
            cells = split_lists(heading, cells, True) if heading in lists else cells
            slot = Slot(role, values=ontology.values(name))
            reason = CHOSEN if heading in roles else "from the ontology"
            columns.append(Column(heading, _free_name(name), slot, cells, reason))
    return columns


def _chosen_roles(table: Table, options: ImportOptions) -> dict[str, Role | None]:
    """By heading. A skipped column has the role None."""
    flags: dict[Role | None, list[str]] = {
        "name": table.find([options.name_column] if options.name_column else []),
        "search": table.find(options.search),
        "filter": table.find(options.filter),
        "detail": table.find(options.detail),
        None: table.find(options.skip),
    }
    if len(flags["name"]) > 1:
        raise InputError("--name-column takes one column")
    roles: dict[str, Role | None] = {}
    for role, headings in flags.items():
        for heading in headings:
            if roles.setdefault(heading, role) != role:
                raise InputError(f"the column {heading!r} is given two roles; choose one")
    return roles


def _name_column(table: Table, heading: str, reason: str) -> Column:
    cells = table.columns[heading]
    faulty = [row for row, cell in zip(table.row_numbers, cells, strict=True) if len(cell) != 1]
    if faulty:
        others = f" (as do {len(faulty) - 1} more rows)" if len(faulty) > 1 else ""
        raise InputError(
            f"row {faulty[0]} needs one name in the column {heading!r}{others}; "
            "fill it in, or choose another column with --name-column"
        )
    # "Hotel name", lest every mention of a hotel be heard as asking for the name.
    says_name = last_word(heading) in NAME_WORDS or is_identifier(heading)
    slot = _labelled("name", heading if says_name else f"{label(heading)} name", NAME)
    return Column(heading, NAME, slot, on_one_line(cells), reason)


def _column(heading: str, chosen: Role | None, as_detail: list[Cell], parts: list[Cell]) -> Column:
    """A detail is told as it was written. Only values to search by are split and respelled."""
    values = spelled_alike(on_one_line(parts)) if chosen != "detail" else parts
    role, reason = (chosen, CHOSEN) if chosen else guess_role(heading, values)
    name = _free_name(slot_name(heading))
    cells = on_one_line(as_detail) if role == "detail" else values
    return Column(heading, name, _labelled(role, heading, name), cells, reason)


def _free_name(name: str) -> str:
    return OTHER_NAME if name == NAME else name


def _labelled(role: Role, heading: str, name: str) -> Slot:
    text = label(heading)
    return Slot(role, label="" if text == name.replace("_", " ") else text)
