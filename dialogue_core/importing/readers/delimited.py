"""Read CSV and its relatives."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Final

from dialogue_core.errors import InputError
from dialogue_core.importing.limits import LONGEST_CELL, MOST_COLUMNS, check_shape
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.grid import table_from_grid
from dialogue_core.importing.table import Table, lines_of

_DELIMITERS = ",;\t|"
_OFTEN_UNQUOTED = "\t|"
"""Files with these may have no quoting at all, so that `"Best" in town` is a cell as it stands."""
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1_000_000
_MOST_MARKS_IN_A_LINE = 200 * MOST_COLUMNS


def read_delimited(text: str, options: ImportOptions) -> Table:
    delimiter = "\t" if options.delimiter in ("tab", r"\t") else options.delimiter
    if len(delimiter) > 1 or delimiter in ('"', " ", "\n", "\r"):
        raise InputError("--delimiter takes one character, such as ; or the word tab")
    start = text[:_SAMPLE_CHARACTERS]
    delimiter = delimiter or max(_DELIMITERS, key=lambda option: _regularity(start, option))
    check_shape(rows=text.count("\n") - 1, cells=text.count(delimiter))
    rows = _rows(text, delimiter, _is_quoted(text, delimiter))
    return table_from_grid(enumerate(rows, 1), options.header_row)


def _is_quoted(text: str, delimiter: str) -> bool:
    try:
        if delimiter in _OFTEN_UNQUOTED and '"' in text:
            deque(_rows(text, delimiter, quoted=True), maxlen=0)
    except InputError:
        return False
    return True


def _rows(text: str, delimiter: str, quoted: bool) -> Iterator[list[str]]:
    number = 1
    lengths: list[int] = []  # Of the lines of the row that is being read.

    def lines() -> Iterator[str]:
        for line in lines_of(text):
            lengths.append(len(line))
            if len(line) > _MOST_MARKS_IN_A_LINE < line.count(delimiter):
                check_shape(columns=line.count(delimiter))
            yield line

    quoting: Final = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    try:
        for cells in csv.reader(
            lines(), delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
        ):
            yield cells
            number += 1
            lengths.clear()
    except csv.Error:
        # The reader gives up on a bad quote and on a huge cell with the same kind of error.
        fault = "an unclosed or stray quote"
        if sum(lengths) > csv.field_size_limit():
            too_long = f"a cell of over {LONGEST_CELL:,} characters"
            fault = too_long if max(lengths) > LONGEST_CELL else f"an unclosed quote, or {too_long}"
        raise InputError(f"row {number} has {fault}") from None


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width, and that width. `csv.Sniffer` is misled by title rows."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        for cells in islice(_rows(text, delimiter, _is_quoted(text, delimiter)), _SAMPLE_ROWS):
            widths[len(cells)] += 1
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
