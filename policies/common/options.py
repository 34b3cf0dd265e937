"""A few values that would answer a question and still match something."""

from collections import Counter

from dialogue_core.catalogue import Catalogue, Rows

_MOST_OPTIONS = 5
_SAMPLED_VALUES = 24


def popular_values(
    catalogue: Catalogue, slot: str, rows: Rows, most: int = _MOST_OPTIONS
) -> list[str]:
    """The commonest values of `slot` in `rows`, among the first that turn up."""
    return [value for value, _ in _sample(catalogue, slot, rows).most_common(most)]


def _sample(catalogue: Catalogue, slot: str, rows: Rows) -> Counter[str]:
    counts: Counter[str] = Counter()
    column, left = catalogue.columns[slot], rows & catalogue.stating(slot)
    while left and len(counts) < _SAMPLED_VALUES:
        for value in column[catalogue.first(left)]:
            having = catalogue.having(slot, value)
            counts[value] = (rows & having).bit_count()
            left ^= left & having
    if column.has_lists and len(catalogue.postings(slot)) <= _SAMPLED_VALUES:
        # A value may turn up only beside others that have already been counted.
        for value in catalogue.postings(slot):
            counts[value] = (rows & catalogue.having(slot, value)).bit_count()
    return +counts
