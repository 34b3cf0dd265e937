"""A slot and its cells, as an import proposes them."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

from dialogue_core.acts import NAME
from dialogue_core.catalogue import Cell
from dialogue_core.description import Slot
from dialogue_core.importing.headings import slot_name

CHOSEN = "as you chose"
OTHER_NAME = "other_name"
"""The slot of a column headed `name` when another column names the items."""


@dataclass
class Column:
    heading: str
    name: str
    slot: Slot
    cells: list[Cell]
    reason: str = ""
    """Why it has its role."""
    counts: Counter[str] = field(init=False)
    is_list: bool = field(init=False)

    def __post_init__(self) -> None:
        self.counts = Counter(chain.from_iterable(self.cells))
        self.is_list = max(map(len, self.cells)) > 1

    @property
    def sources(self) -> list[str]:
        """The headings that its cells came from."""
        return self.slot.columns or [self.heading]

    def set_label(self, label: str) -> None:
        self.slot.label = "" if label == self.name.replace("_", " ") else label


def free_name(heading: str) -> str:
    """The slot of a column that does not name the items."""
    name = slot_name(heading)
    return OTHER_NAME if name == NAME else name
