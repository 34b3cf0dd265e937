"""The texts of a table that a user may say: its values, and other words for them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from dialogue_core.domain import Domain
from dialogue_text.english import MEANINGS
from dialogue_text.parsing.columns import Column
from dialogue_text.parsing.words import FUNCTION_WORDS, stem, stems

MOST_PROSE = 5_000_000
"""Characters of one `detail` slot. The words of a longer one are not looked for."""
_FEW_VALUES = 500
_TWO_WORDS = re.compile(r"[^\W\d_],? [^\W\d_]")

_EQUIVALENTS: dict[str, list[str]] = defaultdict(list)
for _group in MEANINGS.equivalents:
    for _text in _group:
        _EQUIVALENTS["".join(stems(_text))] += [other for other in _group if other != _text]


def values_of(domain: Domain, column: Column) -> Sequence[str]:
    """Those that are matched as words. Numbers, dates and times are read instead."""
    cells = domain.catalogue.columns[column.slot]
    if column.kind == "detail":
        sample = [value for cell in islice(cells, 200) for value in cell]
        length = sum(map(len, sample)) * len(cells) / min(len(cells), 200)
        is_prose = 2 * sum(bool(_TWO_WORDS.search(value)) for value in sample) > len(sample)
        return domain.values(column.slot) if is_prose and length <= MOST_PROSE else ()
    if column.kind == "number":
        return [value for value in column.spellings.values() if not any(map(str.isdigit, value))]
    return () if column.kind in ("date", "time", "yes/no") else domain.values(column.slot)


def synonyms_of(domain: Domain, column: Column, values: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each with the value that it means: the owner's, and those of general English."""
    for written, synonyms in domain.slots[column.slot].synonyms.items():
        value = domain.find_value(column.slot, written) or written
        yield from ((synonym, value) for synonym in synonyms)
    if len(values) <= _FEW_VALUES and column.kind not in ("name", "detail"):
        owners = {"".join(stems(value)): value for value in values}
        for key, value in owners.items():
            others = _EQUIVALENTS.get(key, ())  # A catalogue may tell two of them apart.
            yield from ((other, value) for other in others if "".join(stems(other)) not in owners)
        yield from _short_forms(column, values)


def _short_forms(column: Column, values: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Values without the words that most of them end in: "Yosemite", among national parks."""
    texts = [stems(value) for value in values]
    counts = Counter(word for text in texts for word in set(text[1:]))
    common = {word for word, count in counts.items() if count > 1 and 2 * count > len(values)}
    common.update(map(stem, column.words))
    whole = set(map(tuple, texts))
    for text, value in zip(texts, values, strict=True):
        kept = tuple(takewhile(lambda word: word not in common, text))
        if kept and kept not in whole and not FUNCTION_WORDS.issuperset(kept):
            yield " ".join(kept), value
