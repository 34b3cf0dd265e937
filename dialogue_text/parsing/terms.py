"""What a phrase can mean, before its sentence is considered."""

from msgspec import Struct


class Cue:
    """A phrase's part in a sentence. The name of an act with no slots is also a cue.

    Not an enum, whose members are several times slower to look up.
    """

    NO = "no"
    """An answer, or a negation of what follows."""
    AGREE = "agree"
    """Yes after a question, and otherwise only an acknowledgement."""
    DONTCARE = "dontcare"
    UNSURE = "unsure"
    """As good as dontcare, but only as an answer."""
    NEEDLESS = "needless"
    """Lifts the constraint beside it, even one given as a value."""
    ANY = "any"
    NOT = "not"
    EXCESS = "excess"
    """Negates only the very next word."""
    BOUND = "bound"
    SUGGEST = "suggest"
    WANT = "want"
    WITH = "with"
    ASK = "ask"
    THERE = "there"
    AUXILIARY = "auxiliary"
    IT = "it"
    CALLED = "called"
    OR = "or"
    AND = "and"
    PAUSE = "pause"
    FIRST = "first"
    SECOND = "second"
    THIRD = "third"
    MENTIONED = "mentioned"
    LAST = "last"
    NOTHING = "nothing"
    # The rest come from the domain.
    SLOT = "slot"
    HINT = "hint"
    QUESTION = "question"
    WAIVER = "waiver"
    VALUE = "value"
    NUMBER = "number"
    UNKNOWN = "unknown"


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

    def silence(self) -> None:
        """Another term has taken this one as its own."""
        self.cue, self.slots, self.values = Cue.NOTHING, (), ()


def cue_at(terms: list[Term], index: int) -> str:
    """Beyond either end of a text there is a pause."""
    return terms[index].cue if 0 <= index < len(terms) else Cue.PAUSE


def next_term(terms: list[Term], index: int, gap: int = 0) -> Term | None:
    """The following term, if at most `gap` words come between."""
    if index + 1 < len(terms) and terms[index + 1].start - terms[index].end <= gap:
        return terms[index + 1]
    return None
