"""What simulated users want."""

from random import Random

from msgspec import Struct

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain

_PROBING_BITS = 300_000_000
_MOST_DRAWS = 3000
_INDIFFERENCE = 0.25


class Goal(Struct):
    constraints: dict[str, str]
    requests: list[str]
    """Besides the name, which every user wants."""
    excluded: list[str] = []


class GoalMaker:
    """PyDial's rule: draw slots and values uniformly, until exactly two or three rows match.

    Small or dense catalogues have no such goal, and then the constraints come from a real row.
    """

    def __init__(self, domain: Domain, size: int, from_rows: float, unchecked: float) -> None:
        self._domain = domain
        self._slots = [slot for slot in domain.search if domain.values(slot)]
        self._values = {slot: (*domain.values(slot), DONTCARE) for slot in self._slots}
        self._size = min(size, len(self._slots))
        self._from_rows = from_rows
        self._unchecked = unchecked
        self._requestable = [slot for slot in domain.slots if slot not in domain.search]
        self._draws = min(_MOST_DRAWS, _PROBING_BITS // (100 * domain.catalogue.size))
        if not self._draw_by_rule(Random(0)):
            self._from_rows = 1.0

    def draw(self, random: Random) -> Goal:
        if random.random() < self._unchecked:
            slots = random.sample(self._slots, self._size)
            constraints = {slot: random.choice(self._values[slot]) for slot in slots}
        elif random.random() < self._from_rows or not (constraints := self._draw_by_rule(random)):
            constraints = self._draw_from_row(random)
        wanted = random.sample(self._requestable, min(random.randrange(3), len(self._requestable)))
        return Goal(constraints, [slot for slot in wanted if slot != NAME])

    def _draw_by_rule(self, random: Random) -> dict[str, str]:
        catalogue, slots, uniform = self._domain.catalogue, self._slots, random.random
        for _ in range(self._draws):
            constraints: dict[str, str] = {}
            rows = catalogue.everything
            while rows and len(constraints) < self._size:
                slot = slots[int(uniform() * len(slots))]
                if slot not in constraints:
                    values = self._values[slot]
                    constraints[slot] = value = values[int(uniform() * len(values))]
                    rows &= catalogue.having(slot, value)
            if 2 <= rows.bit_count() <= 3:
                return constraints
        return {}

    def _draw_from_row(self, random: Random) -> dict[str, str]:
        catalogue = self._domain.catalogue
        row = random.randrange(catalogue.size)
        constraints = {}
        for position, slot in enumerate(random.sample(self._slots, self._size)):
            cell = catalogue.columns[slot][row]
            indifferent = not cell or (position and random.random() < _INDIFFERENCE)
            constraints[slot] = DONTCARE if indifferent else random.choice(cell)
        return constraints
