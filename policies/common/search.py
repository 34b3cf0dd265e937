"""Catalogue queries, remembered: many conversations ask the same ones."""

from functools import cached_property, lru_cache

from dialogue_core.acts import DONTCARE
from dialogue_core.domain import Domain

Query = tuple[tuple[str, str], ...]


class Matches:
    def __init__(self, domain: Domain, query: Query) -> None:
        self._domain = domain
        self._settled = dict(query)
        self.rows = domain.catalogue.matching(query)
        self.count = self.rows.bit_count()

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
            is_open = self.count > 1 and self._settled.get(slot, DONTCARE) == DONTCARE
            if is_open and (rows := self.rows & catalogue.stating(slot)):
                answer = catalogue.columns[slot][catalogue.first(rows)][0]
                left = (rows & catalogue.having(slot, answer)).bit_count()
                shares[slot] = 1 - left / self.count
        return shares


class Search:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.matches = lru_cache(maxsize=1024)(self._run)

    def _run(self, query: Query) -> Matches:
        return Matches(self._domain, query)
