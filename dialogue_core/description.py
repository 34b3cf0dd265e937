"""What `domain.toml` says."""

from typing import Literal

from msgspec import Struct

from dialogue_core.acts import COUNT, THIS

Role = Literal["name", "search", "filter", "detail"]
SlotType = Literal["text", "number", "date", "time"]
RESERVED_SLOTS = (THIS, COUNT, "slot")


class Slot(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One `[slots.…]` table of `domain.toml`."""

    role: Role
    """The system asks for a `search` slot. A `filter` narrows the search if the user brings it up.
    A `detail` is told on request."""
    type: SlotType = "text"
    unit: str = ""
    """Of a number. Bounds are given in it, and a cell without a unit of its own has it."""
    decimal: Literal[".", ","] = "."
    """The decimal mark of its cells."""
    ordered: bool = False
    """Whether `values` go from low to high, so that text too can be bounded and sorted."""
    flexible: bool = False
    """Whether an item suits every number in its range, as a game for 2-6 players does. Otherwise
    the whole of a range must meet a bound."""
    direction: Literal["", "from", "to"] = ""
    """For the two ends of a journey."""
    columns: list[str] = []
    """The table's columns that an import joins into this slot."""
    label: str = ""
    """What replies call the slot."""
    aliases: list[str] = []
    """What else users call the slot."""
    values: list[str] = []
    """Values to know although no item may have them."""
    synonyms: dict[str, list[str]] = {}
    """For a value, what else users call it."""
    ask: str = ""
    """The question that asks for the slot."""
    phrase: str = ""
    """How a description of an item states the slot, around `{value}`."""


class Description(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """All of `domain.toml`."""

    format: int
    name: str
    slots: dict[str, Slot]
    noun: str = "option"
    """What one item is called."""
    about: str = ""
    greeting: str = ""
