"""Tell the user what an import decided."""

from rich.table import Table
from rich.text import Text

from dialogue_core.importing.column import Column
from dialogue_core.importing.draft import Draft
from dialogue_core.importing.english import ENGLISH
from dialogue_core.importing.escaping import printable
from dialogue_core.spelling import is_yes_no

_EXAMPLES = 3
_EXAMPLE_LENGTH = 20


def decisions(draft: Draft) -> Table:
    table = Table("Slot", "Role", "Type", "Why", "Values", box=None, pad_edge=False)
    for column in draft.columns:
        texts = (column.name, column.slot.role, _type(column), column.reason, _summary(column))
        table.add_row(*(Text(printable(text)) for text in texts))
    return table


def _type(column: Column) -> str:
    slot = column.slot
    facts = {
        "yes/no" if slot.type == "text" and is_yes_no(column.counts) else slot.type: True,
        slot.unit: slot.unit,
        "decimal comma": slot.decimal == ",",
        "ordered": slot.ordered,
        "flexible": slot.flexible,
        ENGLISH.directions.get(slot.direction, ""): slot.direction,
        f"from {' + '.join(slot.columns)}": slot.columns,
    }
    return ", ".join(fact for fact, holds in facts.items() if holds)


def _summary(column: Column) -> str:
    counts = column.counts
    examples = [
        value if len(value) <= _EXAMPLE_LENGTH else value[: _EXAMPLE_LENGTH - 1] + "…"
        for value, _ in counts.most_common(1 if column.slot.role == "detail" else _EXAMPLES)
    ]
    missing = column.cells.count(())
    return (
        f"{len(counts):,}{' in lists' * column.is_list}"
        + (f", {missing:,} missing" if missing else "")
        + (f": {' | '.join(examples)}" if examples else "")
    )
