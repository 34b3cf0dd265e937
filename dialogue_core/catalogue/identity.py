"""Finding an item again, among namesakes and after the catalogue has been replaced."""

from zlib import crc32

from msgspec import Struct

from dialogue_core.acts import NAME
from dialogue_core.catalogue.catalogue import Catalogue, Values

_COMPARED_NAMESAKES = 256


class ItemId(Struct, frozen=True, array_like=True, gc=False):
    name: str
    row: int
    """-1 if it is not known."""
    signature: int
    """Of its facts: the fewer that two rows differ in, the fewer bits do. 0 if it is not known."""


def identify(catalogue: Catalogue, row: int) -> ItemId:
    signature = 0
    for slot, column in catalogue.columns.items():
        code = crc32("\0".join((slot, *column[row])).encode())
        signature ^= 1 << (code & 63) ^ 1 << (code >> 6 & 63) ^ 1 << (code >> 12 & 63)
    return ItemId(catalogue.names[row], row, signature)


def find_again(catalogue: Catalogue, name: str, old: ItemId) -> ItemId:
    """The row of that name with the most facts in common; of several, the nearest."""
    rows = sorted(catalogue.postings(NAME).get(name, ()), key=lambda row: abs(row - old.row))
    namesakes = (identify(catalogue, row) for row in rows[:_COMPARED_NAMESAKES])

    def distance(new: ItemId) -> int:
        return old.signature and (new.signature ^ old.signature).bit_count()

    return min(namesakes, key=distance, default=ItemId(name, -1, old.signature))


def locate(catalogue: Catalogue, name: str, hint: int, clues: Values) -> int:
    """The row of that name, or -1. Among namesakes: the hinted one, or else the best fit."""
    if 0 <= hint < catalogue.size and catalogue.names[hint] == name:
        return hint
    rows = catalogue.postings(NAME).get(name, ())
    if len(rows) < 2:
        return rows[0] if rows else -1
    known = (clue for clue in clues if clue[0] in catalogue.columns)
    return catalogue.first(catalogue.prefer(catalogue.having(NAME, name), known))
