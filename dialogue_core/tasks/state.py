"""What a conversation remembers of its tasks."""

from msgspec import Struct

from dialogue_core.catalogue import Item
from dialogue_core.tasks.fields import FieldValue


class Form(Struct, array_like=True, gc=False):
    """A task that is being filled in."""

    task: str = ""
    """Empty until it is started: a date for the search may be the task's too."""
    values: dict[str, str] = {}
    choices: dict[str, list[str]] = {}
    """The fields that must be asked for, each with any values to choose between."""
    key: str = ""
    """Random. With `calls`, it settles the call's id before the user has said yes."""
    calls: int = 0
    is_disputed: bool = False
    """Whether the user or the backend has turned it down as it stands."""
    assent: float = 1.0
    """The odds that the user has said yes to the read-back."""
    unanswered: int = 0
    """How many of its questions running have brought nothing."""


class Result(Struct, array_like=True, gc=False):
    id: str
    ok: bool
    facts: dict[str, str] = {}
    message: str = ""
    field: str = ""
    alternatives: list[str] = []


class PendingCall(Struct, array_like=True, gc=False):
    """A confirmed task, until the user has been told its outcome."""

    id: str
    domain: str
    task: str
    item: Item
    fields: dict[str, FieldValue]
    turn: int
    """In which it was confirmed."""
    form: Form | None
    """To go on with after a refusal, unless the user has started over."""
    result: Result | None = None
    """One that came between turns."""
    posted: float = 0.0
    """The Unix time from which the service has been posting it to the task's `url`."""


class Receipt(Struct, array_like=True, gc=False):
    """The latest task that was done in a domain."""

    task: str
    item: str
    values: dict[str, str]
    facts: dict[str, str]
