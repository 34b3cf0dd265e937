"""What the engine needs of a language."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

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


class Speaker(Protocol):
    def say(self, acts: Acts) -> str: ...

    def label(self, slot: str) -> str:
        """What replies call the slot."""

    def option(self, slot: str, value: str) -> str:
        """The text of a quick-reply button. As an answer, it parses back to the value."""

    def wish(self, condition: Condition) -> str:
        """A condition by itself, as on a chip."""
