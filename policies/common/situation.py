"""Everything that a decision rests on: the belief, the turn's evidence and the search."""

from operator import itemgetter

from msgspec import Struct

from dialogue_core.facets import ORDER
from dialogue_core.query import Condition
from dialogue_core.state import SearchState
from policies.common.evidence import Evidence
from policies.common.search import Matches


class Leaders(Struct, frozen=True, gc=False):
    """A facet's two likeliest candidates."""

    value: str = ""
    p: float = 0.0
    second: str = ""
    second_p: float = 0.0
    unstated: float = 1.0


NO_LEADERS = Leaders()


class Situation(Struct, gc=False):
    state: SearchState
    evidence: Evidence
    leaders: dict[str, Leaders]
    """For the facets that have a belief."""
    constraints: dict[str, str]
    """The candidates taken as the user's, likeliest first. They may include `dontcare`."""
    matches: Matches
    row: int
    """The row of the item under discussion, or -1."""
    suits: bool
    """Whether that item is among the matches and, under a new order, first among them."""

    def conditions(self) -> list[Condition]:
        """Those of the query, likeliest first and without its order."""
        by_facet = self.matches.conditions
        return [by_facet[f] for f in self.constraints if f in by_facet and f != ORDER]

    def method(self) -> str:
        """The likeliest method other than "none", as PyDial reads it."""
        best, best_p = "byconstraints", 0.0
        for method, p in self.state.method.items():
            if p > best_p and method != "none" and (method != "finished" or p > 0.5):
                best, best_p = method, p
        return best


def rank_goals(state: SearchState) -> dict[str, Leaders]:
    """Each facet's leaders, with the surest facet first."""
    ranking = []
    for slot, belief in state.goals.items():
        value = second = ""
        p = second_p = 0.0
        unstated = 1.0
        for candidate, candidate_p in belief.items():
            unstated -= candidate_p
            if candidate_p > p:
                value, p, second, second_p = candidate, candidate_p, value, p
            elif candidate_p > second_p:
                second, second_p = candidate, candidate_p
        ranking.append((p, slot, Leaders(value, p, second, second_p, max(unstated, 0.0))))
    ranking.sort(key=itemgetter(0), reverse=True)
    return {slot: leaders for _, slot, leaders in ranking}
