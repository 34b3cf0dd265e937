"""Everything that a decision rests on: the belief, the turn's evidence and the search."""

from operator import itemgetter

from msgspec import Struct

from dialogue_core.acts import NAME
from dialogue_core.catalogue import Catalogue, Constraints
from dialogue_core.state import SearchState
from policies.common.evidence import Evidence
from policies.common.search import Matches


class Leaders(Struct, frozen=True, gc=False):
    """A slot's two likeliest values."""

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
    """For the slots that have a belief."""
    constraints: dict[str, str]
    """The values taken as the user's, likeliest first. They may include `dontcare`."""
    matches: Matches
    row: int
    """The row of the item under discussion, or -1."""
    suits: bool
    """Whether that item is among the matches."""

    def method(self) -> str:
        """The likeliest method other than "none", as PyDial reads it."""
        best, best_p = "byconstraints", 0.0
        for method, p in self.state.method.items():
            if p > best_p and method != "none" and (method != "finished" or p > 0.5):
                best, best_p = method, p
        return best


def rank_goals(state: SearchState) -> dict[str, Leaders]:
    """Each slot's leaders, with the surest slot first."""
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


def locate(catalogue: Catalogue, name: str, hint: int, clues: Constraints) -> int:
    """The row of that name, or -1. Among namesakes: the hinted one, or else the best fit."""
    if 0 <= hint < catalogue.size and catalogue.names[hint] == name:
        return hint
    rows = catalogue.postings(NAME).get(name, ())
    if len(rows) < 2:
        return rows[0] if rows else -1
    known = (clue for clue in clues if clue[0] in catalogue.columns)
    return catalogue.first(catalogue.prefer(catalogue.having(NAME, name), known))
