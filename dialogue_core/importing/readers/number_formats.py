"""The xlsx number formats that carry facts: leading zeros, currency and per cent."""

import re
import warnings
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from openpyxl import load_workbook

_SAMPLE_ROWS = 200
_PADDED = re.compile(r"[( ]*0[0 ()-]*0")
_CURRENCY = re.compile(r"[$£€¥₹]")
_DECIMALS = re.compile(r"\.(0+)")


def column_formats(path: Path, sheet: str) -> dict[int, str]:
    """Each column's usual format. Only the first rows are read, as openpyxl is slow."""
    formats: defaultdict[int, Counter[str]] = defaultdict(Counter)
    # openpyxl warns of each feature that it could not save again; we never save.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(load_workbook(path, read_only=True, data_only=True)) as book,
    ):
        for row in book[sheet].iter_rows(max_row=_SAMPLE_ROWS):
            for index, cell in enumerate(row):
                if type(cell.value) in (int, float) and cell.number_format != "General":
                    formats[index][cell.number_format] += 1
    return {
        index: re.sub(r'\[\$(?=[^\]]*\])|[\\"]', "", counts.most_common(1)[0][0].split(";")[0])
        for index, counts in formats.items()
    }


def as_shown(number: float, number_format: str) -> str | float:
    if _PADDED.fullmatch(number_format) and number.is_integer() and number >= 0:
        digits = f"{number:0{number_format.count('0')}.0f}"
        extra = len(digits) - number_format.count("0")
        return digits[:extra] + number_format.replace("0", "{}").format(*digits[extra:])
    if currency := _CURRENCY.search(number_format):
        decimals = _DECIMALS.search(number_format)
        places = len(decimals[1]) if decimals else 0
        return f"{currency[0]}{number:,.{places}f}"
    return f"{number * 100:.12g}%" if number_format.endswith("%") else number
