"""What `domain.toml` says."""

from typing import Any, Literal

from msgspec import Struct

from dialogue_core.acts import COUNT, THIS

Role = Literal["name", "search", "filter", "detail"]
SlotType = Literal["text", "number", "date", "time"]
FieldType = Literal["text", "number", "date", "time", "phone", "email"]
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


class Field(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One thing that a task needs to know."""

    type: FieldType = "text"
    values: list[str] = []
    """They make it a choice."""
    min: Any = None
    max: Any = None
    """Of a number, a time or a date. A date's may also be "today", or a count of days from it."""
    default: Any = None
    """With one, it is not asked for. An empty one leaves the field out until it is given."""
    unit: str = ""
    label: str = ""
    aliases: list[str] = []
    synonyms: dict[str, list[str]] = {}
    ask: str = ""


class Task(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One `[tasks.…]` table: what can be done with an item, once it is found."""

    label: str = ""
    """What follows "Shall I"."""
    aliases: list[str] = []
    url: str = ""
    """Where askback posts the call. Without one, the frontend's server makes it."""
    fields: dict[str, Field] = {}


class Description(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """All of `domain.toml`."""

    format: int
    name: str
    slots: dict[str, Slot]
    noun: str = "option"
    """What one item is called."""
    aliases: list[str] = []
    """What else users call an item, when they ask for this domain among others."""
    about: str = ""
    greeting: str = ""
    tasks: dict[str, Task] = {}
