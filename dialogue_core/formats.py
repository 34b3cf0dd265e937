"""Stored data carries its format's number. An older format is upgraded as it is read."""

from collections.abc import Callable
from typing import Generic, TypeVar

from dialogue_core.errors import InputError

_Document = TypeVar("_Document")


class NewerFormatError(InputError):
    """A later release wrote it. It must be left as it is."""


class Format(Generic[_Document]):
    """A kind of stored data. Its first upgrade leads from format 1 to 2, the next to 3, and so on.

    Upgrades work on plain data, not on today's classes, so a released one never has to change.
    """

    def __init__(self, *upgrades: Callable[[_Document], _Document]) -> None:
        self._upgrades = upgrades
        self.number = len(upgrades) + 1
        """The format that this release writes."""

    def check(self, number: object) -> int:
        """Refuse a format that this release cannot read."""
        if type(number) is not int or number < 1:
            raise InputError(f"its format must be a whole number from 1, not {number!r}")
        if number > self.number:
            raise NewerFormatError(
                f"a newer askback wrote it in format {number}; this one reads up to {self.number}"
            )
        return number

    def upgrade(self, document: _Document, number: object) -> _Document:
        """Bring a document from the format that it was stored in to today's."""
        for upgrade in self._upgrades[self.check(number) - 1 :]:
            document = upgrade(document)
        return document
