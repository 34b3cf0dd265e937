"""What the user decides about an import. Whatever is left unset is guessed."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

DateOrder = Literal["day-first", "month-first"]


class ImportOptions(Struct, frozen=True, omit_defaults=True):
    """A column is given by its heading or its slot's name, and several may be joined by commas."""

    noun: str = ""
    name_column: str = ""
    search: Sequence[str] = ()
    filter: Sequence[str] = ()
    detail: Sequence[str] = ()
    skip: Sequence[str] = ()
    lists: Sequence[str] = ()
    """Columns whose cells hold several values."""
    single: Sequence[str] = ()
    """Columns whose cells are never split."""
    missing: Sequence[str] = ()
    """The words that stand for a missing fact, in place of the usual ones."""
    dates: DateOrder | None = None
    """How to read a date such as 01/02/2027, where no other date shows it."""
    table: str = ""
    """The sheet, SQLite table or JSON key to read."""
    header_row: int = 0
    delimiter: str = ""
    encoding: str = ""
