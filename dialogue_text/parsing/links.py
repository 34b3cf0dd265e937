"""Runs of words, and the things in a table that each may stand for."""

from typing import Literal, get_args

from msgspec import Struct

Source = Literal[
    "nothing", "value", "synonym", "part", "words", "sound", "variant",
    "amount", "date", "time", "unserved", "position", "column", "meaning",
]  # fmt: skip
"""How a link was proposed.

A mention may be `nothing`; a whole `value`, or a `synonym` of one; `part` of just one value;
`words` that several hold; a value that it is like in `sound`; a `variant` of a name that the table
lacks; or an `amount`, `date` or `time`. A phrase may be `nothing` too, be `unserved` by any
column, give a `position` or a count of items, be about a `column`, or have a value's `meaning`.
"""
SOURCES: tuple[Source, ...] = get_args(Source)
LINK_CLUES = 6


class Interval(Struct, frozen=True, gc=False):
    """A place on a column's scale. Its ends differ for "the nineties" or "10 to 20"."""

    low: float
    high: float
    p: float = 1.0


class Link(Struct, frozen=True, gc=False):
    source: Source
    slot: str = ""
    value: str = ""
    """As the catalogue spells it."""
    clues: tuple[float, ...] = (0.0,) * LINK_CLUES
    """How good the match is, in terms that depend on its source."""
    intervals: tuple[Interval, ...] = ()
    """Several if the words leave open which is meant, as "at seven" does."""
    words: str = ""
    """For `part` and `words`: those that were said, as `contains` takes them."""


NOTHING, UNSERVED, POSITION = Link("nothing"), Link("unserved"), Link("position")


class Span(Struct, gc=False):
    """From word `start` up to word `end`. At most one of its links is meant."""

    start: int
    end: int
    links: list[Link]

    @property
    def is_phrase(self) -> bool:
        """Whether the network marked it out. Otherwise it is a mention, found by the catalogue."""
        return UNSERVED in self.links[1:2]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end
