"""What simulated shoppers want: budgets, sets, exclusions, words, and "the cheapest"."""

import math
import re
from random import Random

from msgspec import Struct

from dialogue_core.acts import NAME, ORDERS
from dialogue_core.domain import Domain
from dialogue_core.facets import facet_of
from dialogue_core.query import Condition, Query

_ORDERED_SHARE, _WORD_SHARE, _UNCHECKED_SHARE = 0.35, 0.08, 0.12
_FEW_NUMBERS = 12


class ShoppingGoal(Struct):
    wishes: dict[str, Condition]
    """By facet."""
    requests: list[str]
    excluded: list[str] = []

    @property
    def query(self) -> Query:
        return Query.of(self.wishes.values())


class ShoppingGoalMaker:
    """Draws wishes that one row meets. Some goals get a last wish from another row."""

    def __init__(self, domain: Domain, size: int) -> None:
        self._domain = domain
        self._catalogue = domain.catalogue
        self._size = size
        self._ranked = [
            slot for slot in domain.catalogue.scales if domain.catalogue.sorted(slot).lows.known
        ]
        slots = dict.fromkeys([*domain.informable, *self._ranked])
        self._slots = [slot for slot in slots if slot != NAME]

    def draw(self, random: Random) -> ShoppingGoal:
        row, wishes = random.randrange(self._catalogue.size), []
        # The slots that the system may ask for are those that people care about most.
        slots = sorted(
            self._slots, key=lambda slot: random.random() / (1 + 2 * (slot in self._domain.search))
        )
        for position, slot in enumerate(slots[: random.randint(1, self._size)]):
            strays = position == 1 and random.random() < _UNCHECKED_SHARE
            source = random.randrange(self._catalogue.size) if strays else row
            wishes += self.wishes_on(slot, source, random)
        words = re.findall(r"[^\W_]{4,}", self._catalogue.names[row].lower())
        if words and (random.random() < _WORD_SHARE or not (wishes or self._ranked)):
            wishes.append(Condition("contains", NAME, (random.choice(words),)))
        fixed = {wish.slot for wish in wishes if wish.kind == "inform"}
        sortable = [slot for slot in self._ranked if slot not in fixed]
        if sortable and (random.random() < _ORDERED_SHARE or not wishes):
            wishes.append(Condition(random.choice(ORDERS), random.choice(sortable)))
        details = self._domain.details
        requests = random.sample(details, min(random.randrange(3), len(details)))
        return ShoppingGoal({facet_of(wish): wish for wish in wishes}, requests)

    def wishes_on(self, slot: str, row: int, random: Random) -> list[Condition]:
        """Wishes about a slot that this row meets."""
        cell, draw = self._catalogue.columns[slot][row], random.random()
        if not cell:
            return []
        if slot in self._ranked and (draw < 0.5 or len(self._domain.values(slot)) > _FEW_NUMBERS):
            sides = random.choice([[True], [True], [True], [False], [False], [False, True]])
            return [bound for upper in sides for bound in self._bound(slot, row, upper, random)]
        value, draw = random.choice(cell), random.random()
        others = sorted({*self._elsewhere(slot, random), *self._elsewhere(slot, random)} - {*cell})
        if len(cell) > 1 and draw < 0.3:
            return [Condition("require", slot, (both,)) for both in random.sample(cell, 2)]
        if draw < 0.55 or not others or self._domain.is_yes_no(slot):
            return [Condition("inform", slot, (value,))]
        if draw < 0.8:
            return [Condition("inform", slot, tuple(sorted((value, *others[:2]))))]
        return [Condition("deny", slot, (other,)) for other in others[: random.choice((1, 1, 2))]]

    def _elsewhere(self, slot: str, random: Random) -> tuple[str, ...]:
        return self._catalogue.columns[slot][random.randrange(self._catalogue.size)]

    def _bound(self, slot: str, row: int, upper: bool, random: Random) -> list[Condition]:
        column = self._catalogue.sorted(slot)
        rows = (row, random.randrange(self._catalogue.size))
        own, other = (column.end_of(row, upper) for row in rows)
        if own is None:
            return []
        number = (max if upper else min)(own, own if other is None else other)
        if not math.isfinite(number):
            return []
        if self._domain.slots[slot].type == "number":
            number = round_outward(number, upper, random.choice((1, 2, 2)))
        kinds = ("at-most", "below") if upper else ("at-least", "above")
        kind = kinds[number != own and random.random() < 0.5]
        return [Condition(kind, slot, (column.scale.write(number),))]


def round_outward(number: float, up: bool, digits: int) -> float:
    """People say round numbers, but not of years."""
    if not number or 1900 <= number <= 2100:
        return number
    places = digits - 1 - math.floor(math.log10(abs(number)))
    return round((math.ceil if up else math.floor)(number * 10.0**places) / 10.0**places, places)
