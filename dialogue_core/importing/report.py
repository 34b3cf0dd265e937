"""Tell the user what an import decided."""

from rich.table import Table
from rich.text import Text

from dialogue_core.importing.draft import Draft
from dialogue_core.importing.guessing.cells import count_values
from dialogue_core.importing.guessing.columns import Column

_EXAMPLES = 3
_EXAMPLE_LENGTH = 20


def decisions(draft: Draft) -> Table:
    table = Table("Slot", "Role", "Why", "Values", box=None, pad_edge=False)
    for column in draft.columns:
        table.add_row(Text(column.name), column.slot.role, column.reason, Text(_summary(column)))
    return table


def _summary(column: Column) -> str:
    counts = count_values(column.cells)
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
