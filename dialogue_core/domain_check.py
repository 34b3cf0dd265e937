"""Find the mistakes in a domain that loads, but would not talk as its author meant."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain
from dialogue_core.errors import unknown
from dialogue_core.spelling import fold, loose

_SHOWN = 5
_FEW_ITEMS = 5
_SHORTEST_MISSPELLING = 5
_SLIP_RATIO = 20
_MOST_VALUES_COMPARED = 1000


class Finding(Struct, frozen=True):
    severity: Literal["error", "warning"]
    slot: str
    text: str

    def __str__(self) -> str:
        return f"{self.severity}: {self.slot}: {self.text}"


def check_domain(domain: Domain) -> list[Finding]:
    """Errors first, then warnings."""
    errors = (_synonym_errors, _phrase_errors, _value_errors)
    warnings = (_coverage_warnings, _near_duplicates, _shared_aliases)
    return [
        *(Finding("error", s, text) for s in domain.slots for f in errors for text in f(domain, s)),
        *(
            Finding("warning", s, text)
            for s in domain.slots
            for f in warnings
            for text in f(domain, s)
        ),
    ]


def _some(texts: Iterable[str]) -> str:
    listed = list(texts)
    more = f" and {len(listed) - _SHOWN} more" if len(listed) > _SHOWN else ""
    return ", ".join(listed[:_SHOWN]) + more


def _synonym_errors(domain: Domain, slot: str) -> Iterator[str]:
    if not domain.slots[slot].synonyms:
        return
    values = {fold(value): value for value in domain.values(slot)}
    meanings = {loose(value): value for value in values.values()}
    for written, synonyms in domain.slots[slot].synonyms.items():
        value = values.get(fold(written))
        if value is None:
            yield f"synonyms for an {unknown('value', written, values)}"
            continue
        for synonym in synonyms:
            if not synonym.strip():
                yield f"{value!r} has an empty synonym"
            elif (other := meanings.setdefault(loose(synonym), value)) != value:
                yield f"the synonym {synonym!r} of {value!r} already means {other!r}"


def _phrase_errors(domain: Domain, slot: str) -> Iterator[str]:
    phrase = domain.slots[slot].phrase
    if phrase and domain.is_yes_no(slot):
        if "{value}" in phrase:
            yield f"the phrase {phrase!r} is said only for yes, so it takes no {{value}}"
    elif phrase and "{value}" not in phrase:
        yield f"the phrase {phrase!r} lacks {{value}}"
    if re.search("[{}]", re.sub("{value}|{noun}", "", phrase)):
        yield f"the phrase {phrase!r} may have braces only in {{value}} and {{noun}}"


def _value_errors(domain: Domain, slot: str) -> Iterator[str]:
    if domain.slots[slot].role == "search" and not domain.catalogue.stating(slot):
        yield 'no item has a value, so asking is in vain; fill it in, or set role = "detail"'
    if slot in domain.informable and DONTCARE in map(fold, domain.values(slot)):
        yield f"the value {DONTCARE!r} is reserved for a user who has no preference; rename it"


def _coverage_warnings(domain: Domain, slot: str) -> Iterator[str]:
    catalogue, role = domain.catalogue, domain.slots[slot].role
    stating = catalogue.stating(slot).bit_count()
    if slot == NAME:
        repeated = [repr(name) for name, count in Counter(catalogue.names).items() if count > 1]
        if repeated:
            yield f"several items share a name: {_some(repeated)}"
        facts = zip(
            *(cells for name, cells in catalogue.columns.items() if name != NAME), strict=True
        )
        bare = [
            repr(name) for name, row in zip(catalogue.names, facts, strict=True) if not any(row)
        ]
        if bare:
            yield f"these have a name and nothing else, and may not be items: {_some(bare)}"
    elif role != "search":
        if not stating:
            yield "no item has a value"
    elif len(postings := catalogue.postings(slot)) == 1:
        yield 'it has only one value, so asking tells little; consider role = "filter"'
    elif stating > _FEW_ITEMS and all(len(rows) == 1 for rows in postings.values()):
        yield 'every item has its own value, which users must guess; consider role = "detail"'


def _near_duplicates(domain: Domain, slot: str) -> Iterator[str]:
    if domain.slots[slot].role not in ("search", "filter"):
        return
    alike: defaultdict[str, list[str]] = defaultdict(list)
    postings = domain.catalogue.postings(slot)
    for value in postings:
        alike[re.sub(r"(?<=\D)[-.'_]|&|and", "", loose(value))].append(value)
    groups = [values for values in alike.values() if len(values) > 1]
    # Values with digits, like `Windows 7` and `Windows 8`, are meant to be close.
    words = [key for key in alike if len(key) >= _SHORTEST_MISSPELLING and key.isalpha()]
    if len(words) <= _MOST_VALUES_COMPARED:
        for position, word in enumerate(words, 1):
            close = process.extract(word, words[position:], scorer=OSA.distance, score_cutoff=1)
            for other, _, _ in close:
                pair = [alike[word][0], alike[other][0]]
                rare, common = sorted(len(postings[value]) for value in pair)
                # A slip is rare. `hotel` and `hostel` both recur.
                if rare == 1 or rare * _SLIP_RATIO <= common:
                    groups.append(pair)
    if groups:
        shown = _some(" and ".join(map(repr, group)) for group in groups)
        yield f"these may be one value, and a search finds only one of them: {shown}"


def _shared_aliases(domain: Domain, slot: str) -> Iterator[str]:
    def called(name: str) -> dict[str, str]:
        texts = (name.replace("_", " "), domain.slots[name].label, *domain.slots[name].aliases)
        return {loose(text): text for text in texts if text}

    own = called(slot)
    for other in domain.slots:
        if other == slot:
            return
        for key in sorted(own.keys() & called(other).keys()):
            yield f"{own[key]!r} also means the slot {other}, so a request for it is ambiguous"
