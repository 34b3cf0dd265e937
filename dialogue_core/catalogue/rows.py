"""A set of rows is an int with one bit a row, so a query is a few ANDs at any size.

The first row has the highest bit, because `bit_length` finds that one in constant time.
"""

from collections.abc import Iterable

Rows = int


def pack(rows: Iterable[int], size: int) -> Rows:
    digits = bytearray(b"0") * size
    for row in rows:
        digits[row] = 49  # "1"
    return int(digits, 2)
