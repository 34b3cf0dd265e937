"""How much an import takes. Each limit is checked before the memory for it is spent."""

from dialogue_core.errors import InputError

LARGEST_FILE = 250_000_000
LARGEST_UNPACKED = 500_000_000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 500
MOST_CELLS = 20_000_000
LONGEST_CELL = 100_000
LONGEST_NAME = 1000
"""Of an item or a column."""
DEEPEST_JSON = 32


def check_bytes(size: int, limit: int = LARGEST_FILE, verb: str = "is") -> None:
    if size > limit:
        raise InputError(f"it {verb} over {limit // 10**6} MB, which is the most that can be read")


def check_shape(rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, limit, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells or rows * columns, MOST_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"it has over {limit:,} {what}, which is the most that can be read")
