"""Reads bounds and orders: "under £100", "4 stars or more", "the cheapest"."""

import re
from collections.abc import Iterator, Mapping

from dialogue_core.acts import Act
from dialogue_core.domain import Domain
from dialogue_text.english import COMPARISONS, Phrases
from dialogue_text.parsing.terms import Term
from dialogue_text.parsing.words import split, stem
from dialogue_text.wording.amounts import is_money
from dialogue_text.wording.slots import SlotWording

_Found = tuple[int, int, list[Act]]
"""The words from a start to an end, and what they mean."""

_YEAR = re.compile(r"(19|20)\d\d")
_CURRENCIES = ("$", "£", "€", "pound", "quid", "dollar", "buck", "euro")
_REACH = 3


def _by_words(table: Mapping[str, Phrases]) -> dict[tuple[str, ...], str]:
    return {tuple(split(text)): kind for kind, texts in table.items() for text in texts}


_BEFORE, _AFTER = _by_words(COMPARISONS.before_number), _by_words(COMPARISONS.after_number)
_BEFORE_SLOT = _by_words(COMPARISONS.before_slot)
_OPENERS = frozenset({"between", *(words[0] for words in (*_BEFORE, *_AFTER, *_BEFORE_SLOT))})


class ComparisonReader:
    def __init__(self, domain: Domain) -> None:
        self._domain, self._scales = domain, domain.catalogue.scales
        self._whole: dict[tuple[str, ...], Act] = {}
        """Phrases that need no number and no slot's name."""
        self._price = self._year = ""
        slots = {slot: SlotWording(domain, slot) for slot in self._scales}
        for slot in sorted(slots, key=lambda slot: not slots[slot].is_the_price):
            orders = slots[slot].topic.orders or ()
            if domain.slots[slot].type != "number":
                continue
            for kind, text in zip(("lowest", "highest"), orders, strict=False):
                self._whole.setdefault(tuple(split(text)), Act(kind, slot))
            if "cheapest" in orders or is_money(domain.slots[slot]):
                self._price = self._price or slot
            elif "newest" in orders:
                self._year = self._year or slot
        for words, kind in _by_words(COMPARISONS.of_price).items():
            named = any(domain.find_value(slot, words[-1]) for slot in domain.search)
            if self._price and not named:
                self._whole[words] = Act(kind, self._price)
        self._openers = _OPENERS.union(words[0] for words in self._whole)

    def read(self, words: list[str], terms: list[Term]) -> tuple[list[Act], list[Term]]:
        """The acts, and the terms that they leave."""
        if not self._scales or self._openers.isdisjoint(words):
            return [], terms
        acts: list[Act] = []
        for start, end, meant in list(self._find(words, terms)):
            acts += meant
            terms = [term for term in terms if term.end <= start or term.start >= end]
        return acts, terms

    def _find(self, words: list[str], terms: list[Term]) -> Iterator[_Found]:
        start = 0
        while start < len(words):
            found = self._bound_at(words, terms, start) or self._order_at(words, terms, start)
            if found:
                yield found
            start = found[1] if found else start + 1

    def _bound_at(self, words: list[str], terms: list[Term], start: int) -> _Found | None:
        position, kind = _longest(_BEFORE, words, start)
        is_range = words[start] == "between"
        end, number = _number_at(words, position + is_range)
        if not number:
            return None
        bounds = [(kind, number)]
        if is_range and words[end : end + 1] == ["and"]:
            end, upper = _number_at(words, end + 1)
            bounds = [("at-least", number), ("at-most", upper)]
        slot, named_end = self._slot_near(words, terms, start, end)
        if not bounds[0][0]:
            after, kind = max(_longest(_AFTER, words, at) for at in (end, named_end))
            bounds, named_end = [(kind, number)], after
        slot = slot or (self._year if _YEAR.fullmatch(number) else "") or self._price
        if not (slot and bounds[0][0]):
            return None
        unit, scale = "".join(words[end : end + 1]), self._scales[slot]
        readings = [(kind, scale.read(f"{n} {unit}") or scale.read(n)) for kind, n in bounds]
        acts = [Act(kind, slot, scale.write(n)) for kind, n in readings if n is not None]
        return (start, max(end, named_end), acts) if acts else None

    def _slot_near(
        self, words: list[str], terms: list[Term], start: int, end: int
    ) -> tuple[str, int]:
        """The slot that a number is about, if anything says so, and where that word ends."""
        if any(stem(word) in _CURRENCIES for word in words[start : end + 1]) and self._price:
            return self._price, end
        after = (term for term in terms if end <= term.start < end + _REACH)
        before = (term for term in reversed(terms) if start - _REACH < term.end <= start)
        for term in (*after, *before):
            if slot := next((slot for slot in term.slots if slot in self._scales), ""):
                return slot, max(end, term.end)
        unit = "".join(words[end : end + 1])
        for slot, scale in self._scales.items():
            if unit.isalpha() and self._domain.slots[slot].unit and scale.read(f"1 {unit}"):
                return slot, end + 1
        return "", end

    def _order_at(self, words: list[str], terms: list[Term], start: int) -> _Found | None:
        for end in range(min(start + _REACH, len(words)), start, -1):
            if act := self._whole.get(tuple(words[start:end])):
                return start, end, [act]
        end, kind = _longest(_BEFORE_SLOT, words, start)
        for term in terms:
            if kind and term.start == end and (slots := self._scales.keys() & term.slots):
                return start, term.end, [Act(kind, min(slots, key=term.slots.index))]
        return None


def _longest(table: dict[tuple[str, ...], str], words: list[str], start: int) -> tuple[int, str]:
    for end in range(min(start + _REACH, len(words)), start, -1):
        if kind := table.get(tuple(words[start:end])):
            return end, kind
    return start, ""


def _number_at(words: list[str], start: int) -> tuple[int, str]:
    """Where a number ends, and its digits: "£ 1 , 200" is 1200, and "30 k" is 30000."""
    end = start + ("".join(words[start : start + 1]) in _CURRENCIES) + 1
    digits = stem(words[end - 1]) if end <= len(words) else ""
    if not digits[:1].isdecimal():
        return start, ""
    while words[end : end + 1] == [","] and re.fullmatch(
        r"\d{3}", "".join(words[end + 1 : end + 2])
    ):
        digits, end = digits + words[end + 1], end + 2
    if words[end : end + 1] == ["k"]:
        return end + 1, f"{float(digits) * 1000:.15g}"
    return end, digits
