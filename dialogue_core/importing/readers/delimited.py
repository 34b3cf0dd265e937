"""Read CSV and its relatives."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from dialogue_core.errors import InputError
from dialogue_core.importing.options import ImportOptions
from dialogue_core.importing.readers.grid import table_from_grid
from dialogue_core.importing.table import Table

_DELIMITERS = ",;\t|"
_SAMPLE_ROWS = 200


def read_delimited(text: str, options: ImportOptions) -> Table:
    delimiter = "\t" if options.delimiter in ("tab", r"\t") else options.delimiter
    if len(delimiter) > 1 or delimiter in ('"', " ", "\n", "\r"):
        raise InputError("--delimiter takes one character, such as ; or the word tab")
    delimiter = delimiter or max(_DELIMITERS, key=lambda option: _regularity(text, option))
    return table_from_grid(_rows(text, delimiter), options.header_row)


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline=None)
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            yield cells
    except csv.Error as error:
        raise InputError(f"row {number + 1} has an unclosed or stray quote ({error})") from None


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width, and that width. `csv.Sniffer` is misled by title rows."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        for cells in islice(_rows(text, delimiter), _SAMPLE_ROWS):
            widths[len(cells)] += 1
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
