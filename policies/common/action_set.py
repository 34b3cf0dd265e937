"""What every action set has, and the moves that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from msgspec import Struct

from dialogue_core.acts import DONTCARE, EXCEPTION, GOODBYE, MISSING, NAME, Act, Acts
from dialogue_core.catalogue import Rows
from dialogue_core.domain import Domain
from dialogue_core.state import SearchState
from policies.common.evidence import Evidence
from policies.common.layout import Layout
from policies.common.search import Search
from policies.common.situation import NO_LEADERS, Leaders, Situation, locate, rank_goals


class Response(Struct, frozen=True, gc=False):
    """What an action comes to."""

    acts: Acts
    row: int = -1
    """The row that it offers, if any."""


Move = Callable[[Situation], Response]
SLOT_ACTIONS = ("request", "confirm", "select")

MOST_STATED = 5
"""The most search slots that one reply states."""
_PLAUSIBLE = 0.1


class ActionSet(ABC):
    """The actions for one domain. Global actions come first, then each search slot's."""

    restarts = False
    """Whether a user's `restart` clears the goal."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.catalogue = domain.catalogue
        self.search = Search(domain)
        self._thresholds = {
            slot: 1 / (max(len(domain.values(slot)), 2) - 0.1) for slot in domain.search
        }
        moves = self.list_moves()
        self.names = list(moves)
        self.moves = list(moves.values())
        self.layout = self._lay_out()
        self.index = {name: index for index, name in enumerate(moves)}

    @abstractmethod
    def list_moves(self) -> dict[str, Move]: ...

    def mask(self, situation: Situation) -> list[bool]:
        """Which actions make sense now. At least one does."""
        return self.possible(situation)

    def possible(self, situation: Situation) -> list[bool]:
        """Which actions can be taken at all: what is left of `mask` with masks off."""
        return [True] * len(self.names)

    def reflex(self, situation: Situation) -> tuple[str, Response] | None:
        """A named reply that needs no policy."""
        return (
            ("bye", Response(GOODBYE)) if situation.evidence.kinds.get("bye", 0.0) > 0.5 else None
        )

    def note_action(self, situation: Situation, action: str) -> None:  # noqa: B027
        """Record in the state what only this action set keeps track of."""

    def survey(self, state: SearchState, evidence: Evidence) -> Situation:
        """Query the catalogue with what the belief now accepts."""
        leaders = rank_goals(state)
        constraints = self.accept(leaders, evidence)
        matches = self.search.matches(tuple(sorted(constraints.items())))
        row = -1
        if state.venue:
            clues = chain(evidence.context.stated.items(), constraints.items(), state.told.items())
            row = locate(self.catalogue, state.venue, state.row, clues)
        suits = self.catalogue.contains(matches.rows, row)
        return Situation(state, evidence, leaders, constraints, matches, row, suits)

    def accept(self, leaders: dict[str, Leaders], evidence: Evidence) -> dict[str, str]:
        """PyDial's rule: a search slot's value counts once it beats "not stated" and chance."""
        return {
            slot: lead.value
            for slot, lead in leaders.items()
            if lead.p > lead.unstated and lead.p > self._thresholds.get(slot, 2.0)
        }

    def slot_moves(self) -> dict[str, Move]:
        return {
            f"{name}({slot})": partial(getattr(self, name), slot)
            for slot in self.domain.search
            for name in SLOT_ACTIONS
        }

    def _lay_out(self) -> Layout:
        per_slot = list(self.slot_moves())
        if per_slot and self.names[-len(per_slot) :] != per_slot:
            return Layout(tuple(self.names))
        return Layout(tuple(self.names[: len(self.names) - len(per_slot)]), SLOT_ACTIONS)

    def request(self, slot: str, situation: Situation) -> Response:
        return Response((Act("request", slot),))

    def confirm(self, slot: str, situation: Situation) -> Response:
        value = situation.leaders.get(slot, NO_LEADERS).value or DONTCARE
        return Response((Act("expl-conf", slot, value),))

    def select(self, slot: str, situation: Situation) -> Response:
        lead = situation.leaders.get(slot, NO_LEADERS)
        values = dict.fromkeys((lead.value, lead.second, DONTCARE, *self.domain.values(slot)[:1]))
        return Response(tuple(Act("select", slot, value) for value in values if value)[:2])

    def pick(self, situation: Situation, rows: Rows) -> int:
        """The item under discussion if it is among `rows`, or else the first of them."""
        if self.catalogue.contains(rows, situation.row):
            return situation.row
        return self.catalogue.first(self.catalogue.prefer(rows, [(NAME, situation.state.venue)]))

    def best_row(self, situation: Situation, rows: Rows) -> int:
        """The row likeliest to please, by all that the user has said or let pass."""
        catalogue, state = self.catalogue, situation.state
        rows = catalogue.avoid(rows, state.denied)
        if catalogue.contains(rows, situation.row):
            return situation.row
        wishes = [(NAME, state.venue)]
        for slot, lead in situation.leaders.items():
            if slot != NAME and lead.p > _PLAUSIBLE:
                wishes.append((slot, lead.value))
                if lead.second_p > _PLAUSIBLE:
                    wishes.append((slot, lead.second))
        rows = catalogue.prefer(rows, wishes)
        rows = catalogue.without(rows, state.offered[:-1]) or rows
        rows = catalogue.prefer(rows, state.told.items())
        # The user cannot object to a fact that the catalogue lacks.
        for slot in self.domain.search:
            rows = rows & catalogue.stating(slot) or rows
        return catalogue.first(rows)

    def describe(
        self, situation: Situation, row: int, stated: Iterable[str], asked: Sequence[str] = ()
    ) -> Response:
        """Offer an item. Slots that were `asked` get every value, or word that there is none."""
        columns, name = self.catalogue.columns, self.catalogue.names[row]
        acts = [Act("offer", NAME, name)]
        for slot in stated:
            cell, wanted = columns[slot][row], situation.constraints.get(slot, DONTCARE)
            if cell and slot not in asked:
                acts.append(Act("inform", slot, wanted if wanted in cell else cell[0]))
            elif wanted != DONTCARE and slot not in asked:
                acts.append(Act(MISSING, slot, name))
        for slot in asked:
            if slot != NAME:
                facts = [Act("inform", slot, value) for value in columns[slot][row]]
                acts += facts or [Act(MISSING, slot, name)]
        return Response(tuple(acts), row)

    def canthelp(self, constraints: dict[str, str], exceptions: Iterable[str] = ()) -> Response:
        refused = [Act("canthelp", *pair) for pair in constraints.items() if pair[1] != DONTCARE]
        excepted = [Act(EXCEPTION, NAME, name) for name in exceptions]
        return Response((*(refused or [Act("canthelp")]), *excepted))

    def culprits(self, constraints: dict[str, str]) -> dict[str, str]:
        """Of constraints that match nothing, a minimal set that still does. Later ones stay."""
        needed = dict(constraints)
        for slot in constraints:
            if not self.catalogue.matching(pair for pair in needed.items() if pair[0] != slot):
                del needed[slot]
        return needed

    def unseen(self, situation: Situation, seen: Sequence[str]) -> Rows:
        """Matches by other names than `seen`; those after the current one, if there are any.

        Moving on through the catalogue reaches every match although `seen` is short.
        """
        rows = self.catalogue.without(situation.matches.rows, seen)
        return (situation.row >= 0 and self.catalogue.after(rows, situation.row)) or rows

    def exhausted(self, situation: Situation, seen: Sequence[str]) -> Response:
        """Say that nothing matches but what was `seen`."""
        rows = situation.matches.rows
        exceptions = [name for name in seen if rows & self.catalogue.having(NAME, name)]
        return self.canthelp(situation.constraints, exceptions)


def saying(acts: Acts) -> Move:
    """A move that is always the same."""
    response = Response(acts)
    return lambda _: response
