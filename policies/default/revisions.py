"""How a wish changes a goal: what it replaces, what it lifts, and what it adds to."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from dialogue_core.acts import (
    BOUNDS,
    COMPARATIVES,
    DONTCARE,
    GRADES,
    MAX_ACTS,
    NAME,
    ORDERS,
    THIS,
    UPPER_BOUNDS,
    WISH_KINDS,
    Acts,
)
from dialogue_core.domain import Domain
from dialogue_core.facets import ORDER, candidate_of, condition_of, facet_of, is_slot, is_value
from dialogue_core.query import Condition, conditions_in
from dialogue_core.state import SearchState
from policies.common.evidence import Context, Evidence, informed_values
from policies.default.contrasts import open_to_correction, without_contrasts
from policies.default.references import referred_rows

MAX_CONDITIONS = 24
"""Beside the values of slots. It bounds a session's size and a turn's work."""

_NEED_A_SCALE = frozenset({*BOUNDS, *ORDERS, *GRADES, *COMPARATIVES})


def with_conditions(domain: Domain, state: SearchState, evidence: Evidence) -> Evidence:
    """The evidence, with what each hypothesis says of every facet."""
    is_plain = not (evidence.beyond_dstc or evidence.denied or THIS in evidence.kinds)
    if is_plain and not (state.doubts or _held(state)):
        return evidence
    informed: dict[str, dict[str, float]] = {}
    passed_over: Acts = ()
    for guess, revision in zip(evidence.guesses, revise(domain, state, evidence), strict=True):
        for facet, candidate in revision.changes.items():
            heard = informed.setdefault(facet, {})
            heard[candidate] = heard.get(candidate, 0.0) + guess.score
        if guess.acts is evidence.best_acts():
            passed_over = revision.passed_over
    return replace(evidence, informed=informed, passed_over=passed_over)


def revise(domain: Domain, state: SearchState, evidence: Evidence) -> Iterator["Revision"]:
    """What each of the guesses would change."""
    # Those that are in doubt make room for new ones, unless they are in force.
    facets = {facet for facet in state.constraints if not is_slot(facet)}
    held, said = _held(state), open_to_correction(state, evidence.heard.typed)
    for guess in evidence.guesses:
        revision = Revision(domain, state, evidence.context, held, facets)
        revision.apply(without_contrasts(guess, said))
        yield revision


def _held(state: SearchState) -> dict[str, Condition]:
    """The likeliest condition of each facet that is more than a plain value."""
    held = {}
    for facet, belief in state.goals.items():
        if not is_slot(facet) and (rivals := belief.keys() - {DONTCARE}):
            held[facet] = condition_of(facet, max(sorted(rivals), key=belief.__getitem__))
    for facet, candidate in state.constraints.items():
        if not is_value(candidate):
            held[facet] = condition_of(facet, candidate)
    return held


class Revision:
    """What one hypothesis would change, were it true."""

    def __init__(
        self,
        domain: Domain,
        state: SearchState,
        context: Context,
        held: dict[str, Condition],
        facets: set[str],
    ) -> None:
        """`facets` gathers those that count against `MAX_CONDITIONS`, over all hypotheses."""
        self.changes: dict[str, str] = {}
        self.passed_over: Acts = ()
        self._domain = domain
        self._catalogue = domain.catalogue
        self._state = state
        self._context = context
        self._held = held
        self._facets = facets
        self._row = state.row

    def apply(self, acts: Acts) -> None:
        self.changes = informed_values(acts, self._context)
        for slot, value in list(self.changes.items()):
            # "I don't mind", as an answer, leaves alone what the user has already said.
            if value == DONTCARE and slot != self._context.asked:
                self._lift_slot(slot)
        for dropped in conditions_in(acts, "drop"):
            self._drop(dropped)
        answers = self._answers(acts)
        wishes = [wish for wish in conditions_in(acts) if wish.kind in WISH_KINDS]
        if any(wish.kind in COMPARATIVES for wish in wishes):
            self._row = next(iter(referred_rows(self._catalogue, self._state, acts)), self._row)
        if "canthelp" in self._context.kinds:
            self._give_up_words(wishes)
        stated = {wish.slot for wish in wishes}
        for wish in (*(answer for answer in answers if answer.slot not in stated), *wishes):
            if not self._add(wish):
                self.passed_over += wish.acts()

    def _give_up_words(self, wishes: list[Condition]) -> None:
        """Told that nothing has "greek" in it, "italian, then" does not ask for both."""
        for old in conditions_in(self._state.system, "canthelp"):
            rivals = (new for new in wishes if new.kind == "inform" and old.kind == "contains")
            if any(self._exclude_each_other(new, old) for new in rivals):
                self._drop(old)

    def _answers(self, acts: Acts) -> list[Condition]:
        """Applies what turns down the system's question, and gives what agrees to it."""
        kinds, system = {act.kind for act in acts}, self._state.system
        indifferent = any(act.slot == THIS for act in acts)
        if "expl-conf" in self._context.kinds:
            checked = conditions_in(system, "expl-conf")
            if "affirm" in kinds:
                return checked
            if "negate" in kinds or indifferent:
                for condition in checked:
                    if not condition.is_plain:
                        self._lift(facet_of(condition))
        elif "select" in self._context.kinds and "pick" in kinds:
            options = [c for act in system for c in conditions_in([act], "select")]
            positions = [int(act.value) for act in acts if act.kind == "pick"]
            return [options[n - (n > 0)] for n in positions if abs(n) <= len(options)][:1]
        elif indifferent and len(blamed := conditions_in(system, "canthelp")) == 1:
            self._drop(blamed[0])
        return []

    def _add(self, wish: Condition) -> bool:
        """False if it cannot be applied."""
        if wish.kind in _NEED_A_SCALE and not self._is_ranked(wish.slot):
            return False
        if wish.kind == "allow":
            return self._allow(wish)
        if wish.kind in COMPARATIVES or wish.kind in GRADES:
            wish = self._within_bound(self._against_item(wish))
        if self._crosses_midnight(wish):
            return False
        if wish.kind == "inform" and wish.slot == NAME:
            self._lift(facet_of(Condition("deny", NAME, wish.values[:1])))
            return True  # A name refers to an item, and is no condition.
        facet = facet_of(wish)
        if (rival := self.changes.get(facet, DONTCARE)) != DONTCARE and not is_slot(facet):
            return self._merge(condition_of(facet, rival), wish)
        if not is_slot(facet):
            if len(self._facets) >= MAX_CONDITIONS and facet not in self._facets:
                return False
            self._facets.add(facet)
        self.changes[facet] = candidate_of(wish)
        self._lift_conflicts(wish)
        return True

    def _is_ranked(self, slot: str) -> bool:
        return slot in self._catalogue.scales and bool(self._catalogue.sorted(slot).lows.known)

    def _merge(self, first: Condition, second: Condition) -> bool:
        """Two wishes of one facet, said together. Of two bounds, the tighter holds."""
        if first.kind in ORDERS or second.kind in GRADES:
            return first == second or first.kind not in ORDERS
        if first.kind in GRADES or not self._catalogue.meeting(second) & ~self._catalogue.meeting(
            first
        ):
            self.changes[facet_of(second)] = candidate_of(second)
        return True

    def _allow(self, wish: Condition) -> bool:
        """It ends an exclusion, widens a bound, or joins the values that will do."""
        slot, exclusion = wish.slot, facet_of(Condition("deny", wish.slot, wish.values))
        wanted = self.changes.get(slot) or self._state.constraints.get(slot, DONTCARE)
        if wanted == DONTCARE and exclusion in self._held:
            self._lift(exclusion)
            return True
        held = [old for old in self._held.values() if old.slot == slot]
        if wanted == DONTCARE and (bounds := [old for old in held if old.kind in BOUNDS]):
            return all(self._widen(bound, wish.values[0]) for bound in bounds)
        earlier = () if wanted == DONTCARE else condition_of(slot, wanted).values
        if not earlier and (required := [old for old in held if old.kind == "require"]):
            if len(required) > 1:  # It could stand in for either, or for both.
                return False
            earlier = required[0].values
            self._lift(facet_of(required[0]))
        values = tuple(sorted({*earlier, *wish.values}))
        return len(values) <= MAX_ACTS and self._add(Condition("inform", slot, values))

    def _widen(self, bound: Condition, value: str) -> bool:
        if self._catalogue.scales[bound.slot].read(value) is None:
            return False
        wider = Condition("at-most" if _points_down(bound) else "at-least", bound.slot, (value,))
        return self._add(bound if self._is_looser(bound, wider) else wider)

    def _within_bound(self, wish: Condition) -> Condition:
        """Neither "cheap" nor "cheaper" raises a budget."""
        bound = self._held.get(facet_of(wish))
        if (
            bound is None
            or bound.kind not in BOUNDS
            or facet_of(wish) not in self._state.constraints
        ):
            return wish
        if wish.kind in GRADES:
            return Condition("lowest" if _points_down(wish) else "highest", wish.slot)
        return bound if self._is_looser(wish, bound) else wish

    def _is_looser(self, bound: Condition, other: Condition) -> bool:
        """Of two bounds on one side."""
        read = self._catalogue.scales[bound.slot].read
        own, others = read(bound.values[0]), read(other.values[0])
        if own is None or others is None:
            return False
        return own > others if _points_down(bound) else own < others

    def _crosses_midnight(self, wish: Condition) -> bool:
        """No time of day is after 22:00 and before 07:00, but either end alone is in the window."""
        if wish.kind not in BOUNDS or self._domain.slots[wish.slot].type != "time":
            return False
        facet = facet_of(Condition("high" if _points_down(wish) else "low", wish.slot))
        if (candidate := self.changes.get(facet, DONTCARE)) == DONTCARE:
            return False
        other = condition_of(facet, candidate)
        return other.kind in BOUNDS and self._contradict(wish, other)

    def _against_item(self, wish: Condition) -> Condition:
        """`lower(price)` is below that of the item under discussion or, without one, just low."""
        if wish.kind in GRADES:
            return wish
        column, is_lower = self._catalogue.sorted(wish.slot), wish.kind == "lower"
        for facet, old in self._held.items():
            if old == Condition("high" if is_lower else "low", wish.slot):
                self._lift(facet)
        number = column.end_of(self._row, upper=is_lower) if self._row >= 0 else None
        if number is None or not math.isfinite(number):
            return Condition("low" if is_lower else "high", wish.slot)
        return Condition("below" if is_lower else "above", wish.slot, (column.scale.write(number),))

    def _lift_conflicts(self, wish: Condition) -> None:
        slot = wish.slot
        for facet, old in self._held.items():
            if old.slot == slot and self._displaces(wish, old):
                self._lift(facet)
        is_range = wish.kind in BOUNDS or wish.kind in GRADES or wish.kind in ORDERS
        wanted = self._state.constraints.get(slot, DONTCARE) != DONTCARE
        if is_range and wanted and (wish.kind not in ORDERS or slot not in self._held):
            self._lift(slot)

    def _exclude_each_other(self, first: Condition, second: Condition) -> bool:
        return not self._catalogue.meeting(first) & self._catalogue.meeting(second)

    def _displaces(self, new: Condition, old: Condition) -> bool:
        """Whether a new wish ends an older one, of another facet of the same slot."""
        if old.kind == "deny":
            return new.kind in ("inform", "require") and old.values[0] in new.values
        if old.kind == "contains" and new.kind == "inform":  # "Tolkien. No, make it C.S. Lewis."
            return self._exclude_each_other(new, old)
        if old.kind in ("require", "contains", "lacks"):
            opposite = {"require": "deny", "contains": "lacks", "lacks": "contains"}[old.kind]
            return new.kind == opposite and new.values == old.values
        if old.kind == "inform" or new.kind in ("deny", "require", "contains", "lacks"):
            return False
        if new.kind == "inform":
            return old.kind not in ORDERS or new.is_plain
        if old.kind in BOUNDS and new.kind in BOUNDS:
            return self._contradict(new, old)
        # "Cheap" goes with a budget or with "the cheapest", and not with "the dearest".
        vague = old.kind in GRADES or new.kind in GRADES
        return (
            vague
            and _points_down(old) != _points_down(new)
            and not (old.kind in BOUNDS or new.kind in BOUNDS)
        )

    def _contradict(self, new: Condition, old: Condition) -> bool:
        if _points_down(new) == _points_down(old):
            return False
        upper, lower = (new, old) if _points_down(new) else (old, new)
        scale = self._catalogue.scales[new.slot]
        most, least = scale.read(upper.values[0]), scale.read(lower.values[0])
        if most is None or least is None:
            return True
        return most < least or (
            most == least and (upper.kind, lower.kind) != ("at-most", "at-least")
        )

    def _drop(self, condition: Condition) -> None:
        facet = facet_of(condition)
        if facet == ORDER and facet not in self._held:  # "Cheap" has brought it.
            facet = facet_of(
                Condition("low" if _points_down(condition) else "high", condition.slot)
            )
        wanted = self._state.constraints.get(facet, DONTCARE)
        if condition.kind == "inform" and wanted != DONTCARE:
            old = condition_of(facet, wanted)
            if rest := tuple(value for value in old.values if value not in condition.values):
                self.changes.setdefault(facet, candidate_of(replace(old, values=rest)))
        self._lift(facet)

    def _lift_slot(self, slot: str) -> None:
        for facet, condition in self._held.items():
            if condition.slot == slot:
                self._lift(facet)

    def _lift(self, facet: str) -> None:
        if is_slot(facet) or facet in self._held:
            self.changes.setdefault(facet, DONTCARE)


def _points_down(condition: Condition) -> bool:
    return condition.kind in (*UPPER_BOUNDS, "lowest", "low")
