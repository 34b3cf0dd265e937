"""How an older `domain.toml` becomes today's, as it is read."""

from collections import Counter
from typing import Any

from dialogue_core.catalogue.building import Record
from dialogue_core.formats import Format

Stored = tuple[dict[str, Any], list[Record]]
"""The TOML, and the catalogue's first items."""


def _add_types(stored: Stored) -> Stored:
    """Format 1 had only text. Its numbers, dates and times are found from the catalogue."""
    from dialogue_core.importing.guessing.types import infer_type

    table, sample = stored

    def typed(name: str, slot: Any) -> Any:
        if not isinstance(slot, dict) or "type" in slot or slot.get("role") == "name":
            return slot
        cells = (record.get(name) or () for record in sample)
        counts = Counter(v for cell in cells for v in ((cell,) if isinstance(cell, str) else cell))
        return (infer_type(str(slot.get("label") or name), counts) if counts else {}) | slot

    if isinstance(slots := table.get("slots"), dict):
        table = table | {"slots": {name: typed(name, slot) for name, slot in slots.items()}}
    return table, sample


FORMAT = Format[Stored](_add_types)
