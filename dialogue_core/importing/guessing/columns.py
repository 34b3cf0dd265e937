"""Decide what each column of a table becomes. The user's options come before any guess."""

from collections import Counter
from collections.abc import Mapping

from dialogue_core.acts import NAME
from dialogue_core.catalogue import Cell
from dialogue_core.description import Role, Slot
from dialogue_core.errors import InputError
from dialogue_core.importing.column import CHOSEN, OTHER_NAME, Column, free_name
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.guessing import relations
from dialogue_core.importing.guessing.cells import on_one_line, without_missing
from dialogue_core.importing.guessing.lists import split_lists
from dialogue_core.importing.guessing.naming import guess_name_columns, telling_columns
from dialogue_core.importing.guessing.reading import ColumnReader
from dialogue_core.importing.guessing.roles import guess_role, keep_best_questions
from dialogue_core.importing.headings import is_identifier, label, last_word, slot_name
from dialogue_core.importing.joining import join_cells, join_lists
from dialogue_core.importing.limits import LONGEST_NAME
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.ontology import NOT_AVAILABLE, Ontology
from dialogue_core.importing.table import Table


def gather_lists(table: Table, options: ImportOptions) -> dict[str, list[str]]:
    """Put each list that is spread over columns in one, unless a flag names one of those."""
    flags = (*options.search, *options.filter, *options.detail, *options.skip, *options.single)
    flagged = {
        slot_name(part) for flag in (options.name_column, *flags) for part in flag.split(",")
    }
    spread = {
        stem: headings
        for stem, headings in relations.spread_lists(table.columns).items()
        if flagged.isdisjoint(set(map(slot_name, headings)) - {slot_name(stem)})
    }
    stems = {heading: stem for stem, headings in spread.items() for heading in headings}
    joined = {stem: join_lists(map(table.columns.__getitem__, spread[stem])) for stem in spread}
    table.columns = {
        stems.get(heading, heading): joined[stems[heading]] if heading in stems else cells
        for heading, cells in table.columns.items()
    }
    return spread


def columns_by_guessing(
    table: Table, options: ImportOptions, reader: ColumnReader, noun: str
) -> list[Column]:
    roles = _chosen_roles(table, options)
    naming = [heading for heading, role in roles.items() if role == "name"]
    if not naming:
        free = {heading: cells for heading, cells in table.columns.items() if heading not in roles}
        naming = guess_name_columns(free, noun)
    left_out = {heading for heading, role in roles.items() if not role}
    left_out |= set(naming) if len(naming) == 1 else set()

    read = (reader.guess(h, roles.get(h)) for h in table.columns if h not in left_out)
    columns = [column for column in read if column.counts or column.heading in roles]
    relations.mark_directions(columns)
    relations.give_nutrients_units(columns)
    columns = [_with_role(column, column.heading in roles, reader) for column in columns]
    keep_best_questions(column for column in columns if column.heading not in roles)
    _keep_labels_apart(columns)

    if len(naming) == 1:
        name = _name_column(table, naming[0], CHOSEN if options.name_column else "names the items")
    else:
        parts = [c for h in naming for c in columns if c.heading == h] or telling_columns(columns)
        slot = Slot("name", columns=[part.heading for part in parts])
        name = Column(NAME, NAME, slot, join_cells(slot, parts), "no one column names the items")
        _check_names(table, name.cells, slot.columns[0])
    return [name, *columns, *relations.further_columns([name, *columns])]


def columns_from_slots(
    table: Table, options: ImportOptions, reader: ColumnReader, slots: Mapping[str, Slot]
) -> list[Column]:
    """The slots of a `domain.toml`, with nothing guessed about them."""

    def plain(name: str, slot: Slot) -> Column:
        if name == NAME:
            return _name_column(table, _one_name_column(table, options.name_column or NAME), "")
        return reader.follow(table.find([NAME if name == OTHER_NAME else name])[0], name, slot)

    columns = {name: plain(name, slot) for name, slot in slots.items() if not slot.columns}

    def source(heading: str, slot: Slot) -> Column:
        if slot.role != "name" and slot.type == "text":
            return reader.follow(heading, heading, slot)
        return columns.get(free_name(heading)) or reader.guess(heading, None)

    for name, slot in slots.items():
        if slot.columns:
            sources = [source(heading, slot) for heading in table.find(slot.columns)]
            columns[name] = Column(name, name, slot, join_cells(slot, sources))
            if name == NAME:
                _check_names(table, columns[name].cells, sources[0].heading)
    return [columns[name] for name in slots]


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
            columns.append(
                Column(heading, OTHER_NAME if name == NAME else name, slot, cells, reason)
            )
    return columns


def _chosen_roles(table: Table, options: ImportOptions) -> dict[str, Role | None]:
    """By heading. A skipped column has the role None."""
    flags: dict[Role | None, list[str]] = {
        "name": [_one_name_column(table, options.name_column)] if options.name_column else [],
        "search": table.find(options.search),
        "filter": table.find(options.filter),
        "detail": table.find(options.detail),
        None: table.find(options.skip),
    }
    roles: dict[str, Role | None] = {}
    for role, headings in flags.items():
        for heading in headings:
            if roles.setdefault(heading, role) != role:
                raise InputError(f"the column {heading!r} is given two roles; choose one")
    return roles


def _one_name_column(table: Table, written: str) -> str:
    heading, *others = table.find([written])
    if others:
        raise InputError("--name-column takes one column")
    return heading


def _with_role(column: Column, is_chosen: bool, reader: ColumnReader) -> Column:
    if is_chosen:
        column.reason = CHOSEN
        return column
    column.slot.role, column.reason = guess_role(column)
    return reader.as_detail(column) if column.slot.role == "detail" else column


def _keep_labels_apart(columns: list[Column]) -> None:
    """`Height (cm)` and `Height (in)` need their units."""
    labels = [column.slot.label or column.name.replace("_", " ") for column in columns]
    uses = Counter(labels)
    for column, text in zip(columns, labels, strict=True):
        if uses[text] > 1:
            column.set_label(label(column.heading))


def _name_column(table: Table, heading: str, reason: str) -> Column:
    _check_names(table, table.columns[heading], heading)
    column = Column(heading, NAME, Slot("name"), on_one_line(table.columns[heading]), reason)
    # "Hotel name", lest every mention of a hotel be heard as asking for the name.
    says_name = last_word(heading) in ENGLISH.names or is_identifier(heading)
    column.set_label(label(heading) if says_name else f"{label(heading)} name")
    return column


def _check_names(table: Table, cells: list[Cell], heading: str) -> None:
    faulty = [
        row
        for row, cell in zip(table.row_numbers, cells, strict=True)
        if len(cell) != 1 or len(cell[0]) > LONGEST_NAME
    ]
    if faulty:
        others = f" (as do {len(faulty) - 1} more rows)" if len(faulty) > 1 else ""
        raise InputError(
            f"row {faulty[0]} needs one name of at most {LONGEST_NAME:,} characters in the column "
            f"{heading!r}{others}; put one in, or choose another column with --name-column"
        )
