"""What a phrase can mean, before its sentence is considered."""

from enum import StrEnum, auto

from msgspec import Struct


class Cue(StrEnum):
    """A phrase's part in a sentence. The name of an act with no slots is also a cue."""

    NO = auto()
    """An answer, or a negation of what follows."""
    AGREE = auto()
    """Yes after a question, and otherwise only an acknowledgement."""
    DONTCARE = auto()
    UNSURE = auto()
    """As good as dontcare, but only as an answer."""
    NEEDLESS = auto()
    """Lifts the constraint beside it, even one given as a value."""
    ANY = auto()
    NOT = auto()
    COMPARE = auto()
    SUGGEST = auto()
    WANT = auto()
    WITH = auto()
    ASK = auto()
    THERE = auto()
    AUXILIARY = auto()
    IT = auto()
    CALLED = auto()
    OR = auto()
    AND = auto()
    PAUSE = auto()
    FIRST = auto()
    SECOND = auto()
    LAST = auto()
    NOTHING = auto()
    # The rest come from the domain.
    SLOT = auto()
    HINT = auto()
    QUESTION = auto()
    WAIVER = auto()
    VALUE = auto()
    NUMBER = auto()
    UNKNOWN = auto()


class Candidate(Struct, frozen=True, gc=False):
    slot: str
    value: str
    score: float


class Meaning(Struct, frozen=True, gc=False):
    cue: str
    slots: tuple[str, ...] = ()
    """The slots that the phrase may refer to, likeliest first."""
    values: tuple[Candidate, ...] = ()
    """Unless the cue is VALUE, these count only if their slot is named or was asked for."""


class Term(Struct, gc=False):
    """A phrase found in a text, from word `start` up to word `end`."""

    cue: str
    slots: tuple[str, ...]
    values: tuple[Candidate, ...]
    start: int
    end: int
    score: float = 1.0
    """Below 1 if its spelling had to be corrected."""
