"""A table of text, whichever kind of file it came from."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import TypeVar

from msgspec import Struct

from dialogue_core.catalogue import Cell
from dialogue_core.errors import InputError, unknown
from dialogue_core.importing.headings import slot_name
from dialogue_core.spelling import fold

_Part = TypeVar("_Part")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


class Table(Struct):
    columns: dict[str, list[Cell]]
    """By heading."""
    row_numbers: Sequence[int]
    """Where the user finds each row in the file."""
    notes: list[str] = []
    """What the user should know about how the file was read."""

    def find(self, written: Iterable[str]) -> list[str]:
        """The headings that the user means."""
        headings = {slot_name(heading): heading for heading in self.columns}
        found = []
        for text in written:
            for part in [text] if slot_name(text) in headings else text.split(","):
                if slot_name(part) not in headings:
                    raise InputError(unknown("column", part.strip(), headings))
                found.append(headings[slot_name(part)])
        return found


def to_text(value: object) -> str:
    """A stored value as a person would type it. Line breaks stay, as they may divide a list."""
    match value:
        case str():
            if not value.isascii():
                value = unicodedata.normalize("NFC", value.translate(_INVISIBLE))
            if value.isprintable():
                return " ".join(value.split())
            return "\n".join(filter(None, (" ".join(line.split()) for line in value.splitlines())))
        case None | bytes():
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time() if not value.second:
            return value.isoformat(timespec="minutes").replace("T", " ")
    return str(value)


def to_cells(texts: Iterable[str]) -> list[Cell]:
    return [(text,) if text else () for text in texts]


def check_headings(headings: Collection[str]) -> None:
    seen: dict[str, str] = {}
    for heading in headings:
        slot = slot_name(heading)
        if slot in seen:
            raise InputError(
                f"the columns {seen[slot]!r} and {heading!r} would both be the slot {slot}; "
                "rename one"
            )
        seen[slot] = heading


def choose_table(tables: Mapping[str, _Part], wanted: str, what: str) -> _Part:
    """The one sheet, table or list that a file holds, or the one that the user named."""
    if wanted:
        by_fold = {fold(name): table for name, table in tables.items()}
        if fold(wanted) not in by_fold:
            raise InputError(unknown(what, wanted, tables))
        return by_fold[fold(wanted)]
    if not tables:
        raise InputError(f"it holds no {what} of items")
    if len(tables) > 1:
        raise InputError(f"choose a {what} with --table: {', '.join(tables)}")
    return next(iter(tables.values()))
