"""Catalogue queries, remembered: many conversations ask the same ones."""

import math
from functools import cached_property

from dialogue_core.acts import BOUNDS, DONTCARE, GRADES, NAME, UPPER_BOUNDS, WORD_KINDS
from dialogue_core.catalogue import Catalogue, Rows
from dialogue_core.domain import Domain
from dialogue_core.facets import ORDER, condition_of
from dialogue_core.query import Condition, Query

Constraints = tuple[tuple[str, str], ...]
"""Facets, each with the candidate that is in force."""

_GRADE_SHARE = 0.33


class Matches:
    def __init__(self, domain: Domain, constraints: Constraints) -> None:
        self._domain = domain
        self._settled = dict(constraints)
        wishes = {facet: condition_of(facet, c) for facet, c in constraints if c != DONTCARE}
        self.conditions = _resolve_grades(domain.catalogue, _without_moot(domain.catalogue, wishes))
        """By facet."""
        if ORDER not in self.conditions and (order := _nearest_in_time(domain, self.conditions)):
            self.conditions[ORDER] = order
        self.query = Query.of(self.conditions.values())
        self.is_plain = all(condition.is_plain for condition in self.conditions.values())
        self.rows = domain.catalogue.matching(self.query.conditions)
        self.count = self.rows.bit_count()

    @cached_property
    def best(self) -> Rows:
        """Those that come first in the query's order."""
        return self._domain.catalogue.best(self.rows, self.query.order)

    @cached_property
    def wished(self) -> dict[str, tuple[str, ...]]:
        """The slots whose facts show why an item was chosen, each with any values wanted."""
        wished: dict[str, tuple[str, ...]] = {}
        for wish in self.query:
            if wish.slot != NAME and wish.kind not in WORD_KINDS:
                wanted = wish.values if wish.kind in ("inform", "require") else ()
                wished[wish.slot] = wished.get(wish.slot, ()) + wanted
        return wished

    @cached_property
    def discriminable(self) -> bool:
        """Whether they differ on a slot that the user may still care about."""
        return self.count > 1 and any(
            self._domain.catalogue.differ_on(self.rows, slot)
            for slot in self._domain.search
            if slot not in self._settled
        )

    @cached_property
    def narrowing(self) -> dict[str, float]:
        """For each open slot, the share of the matches that an answer would rule out.

        The first match's value stands in for the answer, which costs one AND a slot.
        """
        catalogue, shares = self._domain.catalogue, {}
        for slot in self._domain.search:
            is_open = self.count > 1 and slot not in self.wished
            if is_open and (rows := self.rows & catalogue.stating(slot)):
                answer = catalogue.columns[slot][catalogue.first(rows)][0]
                left = (rows & catalogue.having(slot, answer)).bit_count()
                shares[slot] = 1 - left / self.count
        return shares


def _without_moot(catalogue: Catalogue, wishes: dict[str, Condition]) -> dict[str, Condition]:
    """Beside "the north", "not the centre" adds nothing, unless an item can be in both."""
    return {
        facet: wish
        for facet, wish in wishes.items()
        if wish.kind != "deny"
        or wish.slot not in wishes
        or wish.slot in catalogue.scales
        or catalogue.columns[wish.slot].has_lists
    }


def _nearest_in_time(domain: Domain, wishes: dict[str, Condition]) -> Condition | None:
    """Whoever has to arrive by nine does not want the first train of the day."""
    bounds = [
        w for w in wishes.values() if w.kind in BOUNDS and domain.slots[w.slot].type == "time"
    ]
    if not (bounds and domain.has_journeys):
        return None
    bound = min(bounds, key=lambda wish: wish.kind in UPPER_BOUNDS)
    return Condition("highest" if bound.kind in UPPER_BOUNDS else "lowest", bound.slot)


def _resolve_grades(catalogue: Catalogue, wishes: dict[str, Condition]) -> dict[str, Condition]:
    """`low(price)` means the lowest third of what meets the other wishes, lowest first."""
    resolved = {facet: wish for facet, wish in wishes.items() if wish.kind not in GRADES}
    for facet, wish in wishes.items():
        if wish.kind in GRADES:
            column, is_low = catalogue.sorted(wish.slot), wish.kind == "low"
            rows = catalogue.matching(Query.of(resolved.values()).conditions)
            share = _GRADE_SHARE if is_low else 1 - _GRADE_SHARE
            bound = column.ends(upper=is_low).quantile(rows, share)
            if bound is not None and math.isfinite(bound):
                kind = "at-most" if is_low else "at-least"
                resolved[facet] = Condition(kind, wish.slot, (column.scale.write(bound),))
            resolved.setdefault(ORDER, Condition("lowest" if is_low else "highest", wish.slot))
    return resolved
