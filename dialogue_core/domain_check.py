"""Find the mistakes in a domain that loads, but would not talk as its author meant."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import OSA

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain
from dialogue_core.errors import unknown
from dialogue_core.quantities import read_quantities
from dialogue_core.scales import scale_of
from dialogue_core.spelling import fold, loose
from dialogue_core.units import meanings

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
    errors = (_synonym_errors, _phrase_errors, _value_errors, _key_errors)
    warnings = (
        _coverage_warnings,
        _near_duplicates,
        _shared_aliases,
        _scale_warnings,
        _lone_direction,
    )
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
    meant = {loose(value): value for value in values.values()}
    for written, synonyms in domain.slots[slot].synonyms.items():
        value = values.get(fold(written))
        if value is None:
            yield f"synonyms for an {unknown('value', written, values)}"
            continue
        for synonym in synonyms:
            if not synonym.strip():
                yield f"{value!r} has an empty synonym"
            elif (other := meant.setdefault(loose(synonym), value)) != value:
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


def _key_errors(domain: Domain, slot: str) -> Iterator[str]:
    about = domain.slots[slot]
    of_numbers = {"unit": about.unit, "decimal": about.decimal != ".", "flexible": about.flexible}
    if about.type != "number":
        yield from (f'{key} needs type = "number"' for key, given in of_numbers.items() if given)
    if about.ordered and about.type != "text":
        yield f"ordered is for text; a {about.type} has its order already"
    elif about.ordered and len(about.values) < 2:
        yield "ordered needs values, listed from low to high"
    elif (scale := scale_of(about)) and (values := domain.catalogue.postings(slot)):
        if not any(map(scale.read_cell, values)):
            yield f"no value has a place on its scale, such as {next(iter(values))!r}"
        elif about.type == "number" and not about.unit and len(units := _units(values)) > 1:
            yield f"its values are in different units ({_some(units)}); set the unit to compare in"
    if about.role == "name" and (about.type != "text" or about.ordered):
        yield "a name is plain text"


def _units(values: Iterable[str]) -> list[str]:
    said = (read_quantities(value)[:1] for value in islice(values, _MOST_VALUES_COMPARED))
    written = {term.unit for found in said for q in found for term in q.terms if term.unit}
    units = (meanings(unit)[0] for unit in written)
    return sorted({unit.symbol for unit in units if unit.pint_name or unit.is_currency})


def _scale_warnings(domain: Domain, slot: str) -> Iterator[str]:
    about = domain.slots[slot]
    if scale := scale_of(about):
        values = domain.catalogue.postings(slot)
        unplaced = [repr(value) for value in values if scale.read_cell(value) is None]
        if 0 < len(unplaced) < len(values):
            yield f"these have no place on its scale, so they meet no bound: {_some(unplaced)}"


def _lone_direction(domain: Domain, slot: str) -> Iterator[str]:
    if direction := domain.slots[slot].direction:
        other = "to" if direction == "from" else "from"
        if not any(about.direction == other for about in domain.slots.values()):
            yield f'no slot has direction = "{other}", the other end of the journey'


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
        yield 'every item has its own value, which users must guess; consider role = "filter"'


def _near_duplicates(domain: Domain, slot: str) -> Iterator[str]:
    if domain.slots[slot].role not in ("search", "filter") or domain.slots[slot].type != "text":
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
