"""What the engine needs of a language."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

from msgspec import Struct

from dialogue_core.acts import Act, Acts, NBest
from dialogue_core.query import Condition

Alternatives = Sequence[tuple[str, float]]
"""Texts that the user may have said, each with its probability."""


class Analysis(Protocol):
    """A user's words, read as far as they can be without knowing what they answer."""

    def in_reply_to(self, system: Acts) -> NBest:
        """Quick, and safe to call again. What the scores leave of 1 means "nothing understood"."""

    def quote(self, act: Act) -> str:
        """The user's own words for one of their acts."""


class Parser(Protocol):
    def analyse(self, alternatives: Alternatives, typed: bool, today: date) -> Analysis:
        """The slow part of understanding. It runs once, however often the turn is computed."""


class Topic(Struct, frozen=True):
    """A text, and what it says of the domains by their names."""

    text: str
    calls: dict[str, float]
    """How clearly it asks for each, from 0 to 1."""
    sole: str
    """The one that it must be about, if there is no doubt."""
    source: str
    """One that it only refers to."""


class Topics(Protocol):
    def divide(self, text: str) -> list[Topic]:
        """The whole text; then its two halves, if the second may turn to another domain."""


class Speaker(Protocol):
    def say(self, acts: Acts) -> str:
        """A search's acts."""

    def say_errand(self, acts: Acts) -> str:
        """Acts about a task, or about moving to this domain."""

    def greet(self, nouns: Sequence[str]) -> str:
        """For a conversation in several domains."""

    def ask_which(self, nouns: Sequence[str]) -> str: ...

    def field_option(self, field: str, value: str) -> str:
        """As `option`, for a task's field."""

    def label(self, slot: str) -> str:
        """What replies call the slot."""

    def option(self, slot: str, value: str) -> str:
        """The text of a quick-reply button. As an answer, it parses back to the value."""

    def wish(self, condition: Condition) -> str:
        """A condition by itself, as on a chip."""
