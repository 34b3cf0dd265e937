"""What every action set has, and the moves that they share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import (
    DONTCARE,
    EXCEPTION,
    GOODBYE,
    GREETING,
    MISSING,
    NAME,
    PARTS,
    Act,
    Acts,
)
from dialogue_core.catalogue import Rows
from dialogue_core.domain import Domain
from dialogue_core.facets import condition_of, is_slot
from dialogue_core.query import Condition, acts_about
from dialogue_core.state import SearchState
from policies.common.evidence import Evidence
from policies.common.layout import Layout
from policies.common.search import Matches
from policies.common.situation import NO_LEADERS, Leaders, Situation, rank_goals


class Response(Struct, frozen=True, gc=False):
    """What an action comes to."""

    acts: Acts
    row: int = -1
    """The row that it offers, if any."""
    listed: tuple[int, ...] = ()
    """The rows of a list, or the one that comes closest."""


Move = Callable[[Situation], Response]
SLOT_ACTIONS = ("request", "confirm", "select")

MOST_STATED = 5
"""The most search slots that one reply states."""
_PLAUSIBLE = 0.1


class ActionSet(ABC):
    """The actions for one domain. Global actions come first, then each search slot's."""

    restarts = False
    """Whether `restart` clears the goal even when another system is speaking, as in a replay."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.catalogue = domain.catalogue
        self.search = lru_cache(self.catalogue.cache_size // 4)(partial(Matches, domain))
        self._thresholds = {
            slot: 1 / (max(len(domain.values(slot)), 2) - 0.1) for slot in domain.search
        }
        self._usable = frozenset((NAME, *domain.search))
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
        kinds = situation.evidence.kinds
        if kinds.get("restart", 0.0) > 0.5 and not situation.state.goals:
            return "restart", Response(GREETING)
        return ("bye", Response(GOODBYE)) if kinds.get("bye", 0.0) > 0.5 else None

    def interpret(self, state: SearchState, evidence: Evidence) -> Evidence:
        """The evidence as this action set can use it: by default, one value for a search slot."""
        acts = evidence.best_acts()
        if not (evidence.beyond_dstc or evidence.denied or evidence.informed.keys() - self._usable):
            return evidence
        values = {act.slot: act.value for act in acts if act.kind == "inform"}

        def is_applied(act: Act) -> bool:
            if act.kind == "inform":
                usable = act.slot in self._usable and act.value == values[act.slot]
                return usable or act.value == DONTCARE
            if act.kind == "deny":  # Beside the right value, it adds nothing.
                return values.get(act.slot, DONTCARE) != DONTCARE or act.value == DONTCARE
            return PARTS.get(act.kind, ("other",))[0] not in ("", "drop")

        return replace(evidence, passed_over=tuple(act for act in acts if not is_applied(act)))

    def note_action(self, situation: Situation, action: str) -> None:  # noqa: B027
        """Record in the state what only this action set keeps track of."""

    def survey(self, state: SearchState, evidence: Evidence) -> Situation:
        """Query the catalogue with what the belief now accepts."""
        leaders = rank_goals(state)
        constraints = self.accept(state, leaders, evidence)
        matches, row = self.search(tuple(sorted(constraints.items()))), state.row
        is_current = state.item_is_current and constraints == state.constraints
        suits = self.catalogue.contains(matches.rows if is_current else matches.best, row)
        return Situation(state, evidence, leaders, constraints, matches, row, suits)

    def accept(
        self, state: SearchState, leaders: dict[str, Leaders], evidence: Evidence
    ) -> dict[str, str]:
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
        return Response(condition_of(slot, value).acts("expl-conf"))

    def select(self, slot: str, situation: Situation) -> Response:
        lead = situation.leaders.get(slot, NO_LEADERS)
        rivals = [
            value
            for candidate in (lead.value, lead.second)
            for value in condition_of(slot, candidate).values
        ]
        values = dict.fromkeys((*rivals, DONTCARE, *self.domain.values(slot)[:1]))
        return Response(tuple(Act("select", slot, value) for value in values if value)[:2])

    def pick(self, situation: Situation, rows: Rows) -> int:
        """The item under discussion if it is among `rows`, or else the first of them."""
        if self.catalogue.contains(rows, situation.row):
            return situation.row
        return self.catalogue.first(self.catalogue.prefer(rows, [(NAME, situation.state.venue)]))

    def best_row(self, situation: Situation, rows: Rows) -> int:
        """The row likeliest to please, by all that the user has said or let pass."""
        catalogue, state, matches = self.catalogue, situation.state, situation.matches
        if not matches.is_plain:
            rows = rows & matches.best or catalogue.best(rows, matches.query.order)
            # Nothing shows that a row which lacks the fact is free of what was excluded.
            for wish in matches.query.conditions:
                rows = rows & catalogue.stating(wish.slot) or rows
        if catalogue.contains(rows, situation.row):
            return situation.row
        wishes = [(NAME, state.venue)]
        for slot, lead in situation.leaders.items():
            if slot != NAME and lead.p > _PLAUSIBLE and is_slot(slot):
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
            if slot not in asked:
                if values := self.telling_values(situation, row, slot):
                    acts += [Act("inform", slot, value) for value in values]
                elif slot in situation.matches.wished:
                    acts.append(Act(MISSING, slot, name))
        for slot in asked:
            if slot != NAME:
                facts = [Act("inform", slot, value) for value in columns[slot][row]]
                acts += facts or [Act(MISSING, slot, name)]
        return Response(tuple(acts), row)

    def telling_values(self, situation: Situation, row: int, slot: str) -> Sequence[str]:
        """Of a list, the values that were wanted or may meet a bound; or else just the first."""
        cell = self.catalogue.columns[slot][row]
        if len(cell) < 2:
            return cell
        wanted = situation.matches.wished.get(slot)
        if wanted == () and slot in self.catalogue.scales:
            return cell
        return [value for value in cell if value in (wanted or ())] or cell[:1]

    def canthelp(self, conditions: Iterable[Condition], exceptions: Iterable[str] = ()) -> Response:
        refused = acts_about("canthelp", conditions) or (Act("canthelp"),)
        return Response((*refused, *(Act(EXCEPTION, NAME, name) for name in exceptions)))

    def no_such_item(self, name: str) -> Response:
        return Response((Act("canthelp", NAME, name),))

    def culprits(self, conditions: Sequence[Condition]) -> list[Condition]:
        """Of conditions that match nothing, a minimal set that still does. Later ones stay."""
        needed = list(conditions)
        for condition in conditions:
            others = [other for other in needed if other != condition]
            if not self.catalogue.matching(others):
                needed = others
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
        return self.canthelp(situation.conditions(), exceptions)


def saying(acts: Acts) -> Move:
    """A move that is always the same."""
    response = Response(acts)
    return lambda _: response
