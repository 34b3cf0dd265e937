"""A simulated user whose goal is a whole query.

A shopper knows only what replies say. They open with some of their wishes, and bring up the rest
when asked or when an offer does not show them met. They correct what they see misread, and forgive
one wrong offer or refusal; each further one makes them likelier to leave.
"""

from random import Random

from dialogue_core.acts import (
    BOUNDS,
    DONTCARE,
    EXCEPTION,
    LISTED,
    MISSING,
    NAME,
    ORDERS,
    THIS,
    WORD_KINDS,
    Act,
    Acts,
)
from dialogue_core.catalogue import Rows
from dialogue_core.domain import Domain
from dialogue_core.facets import facet_of
from dialogue_core.query import Condition, acts_about, conditions_in
from dialogue_engine.utterance import Utterance
from simulator_client.users.agenda import BYE
from simulator_client.users.habits import Habits
from simulator_client.users.shopping_goals import ShoppingGoal, ShoppingGoalMaker

_CLAIMS = ("impl-conf", "expl-conf", "canthelp", "unmet")


class Shopper:
    def __init__(
        self,
        domain: Domain,
        goals: ShoppingGoalMaker,
        habits: Habits,
        patience: int,
        random: Random,
    ) -> None:
        self.goal: ShoppingGoal = goals.draw(random)
        self.venue = ""
        """The item that the shopper has settled on."""
        self.facts: dict[str, list[str]] = {}
        """All that was said of it."""
        self._domain, self._goals, self._habits, self._random = domain, goals, habits, random
        self._patience = patience
        self._said: set[Condition] = set()
        self._acknowledged: set[Condition] = set()
        self._wants_list = random.random() < habits.browse
        self._may_waver = True
        self._mistakes = 0
        self._last_heard: Acts = ()
        self._last_said: Acts = ()

    def open_requests(self) -> list[str]:
        return [slot for slot in self.goal.requests if slot not in self.facts]

    def respond(self, system: Acts) -> Utterance:
        self._patience -= system == self._last_heard
        self._last_heard = system
        said = self._reply(system) if self._patience > 0 else ()
        self._last_said = said
        self._said.update(conditions_in(said))
        return Utterance("inform", (), said) if said else BYE

    def _reply(self, system: Acts) -> Acts:
        """Nothing means goodbye."""
        kinds = {act.kind.partition(".")[0] for act in system if act.kind != MISSING}
        claims = [
            claim for kind in _CLAIMS if kind in kinds for claim in conditions_in(system, kind)
        ]
        wishes = self.goal.wishes.values()
        self._acknowledged.update(claim for claim in claims if claim in wishes)
        if misread := [claim for claim in claims if claim not in wishes]:
            if not kinds.isdisjoint(("offer", "canthelp", LISTED)) and self._loses_heart():
                return ()
            return self._correct(misread)
        if "offer" in kinds:
            return self._hear_offer(system)
        if LISTED in kinds:
            return self._hear_list([act.value for act in system if act.kind == LISTED])
        if "canthelp" in kinds:
            return self._hear_refusal(claims, [a.value for a in system if a.kind == EXCEPTION])
        if questions := [act for act in system if act.kind.startswith(("request", "select"))]:
            return self._answer(questions[0].slot)
        if "expl-conf" in kinds:
            slot = system[-1].slot
            if system[-1].value == DONTCARE and slot in self.goal.wishes:
                return (Act("negate"), *self._answer(slot))
            return (Act("affirm"), *self._volunteer())
        if "welcomemsg" in kinds:
            self._acknowledged.clear()
            return self._state(list(wishes)) + (Act("list"),) * self._wants_list or (Act("list"),)
        if "repeat" in kinds:
            return self._last_said
        return self._move_on() if self.venue else self._state(self._pending()) or self._last_said

    def _pending(self) -> list[Condition]:
        return [wish for wish in self.goal.wishes.values() if wish not in self._acknowledged]

    def _state(self, wishes: list[Condition]) -> Acts:
        """The first, and each next one for as long as the shopper feels like going on."""
        count = 1
        while count < len(wishes) and self._random.random() < self._habits.combine:
            count += 1
        return acts_about("", wishes[:count])

    def _volunteer(self) -> Acts:
        unsaid = [wish for wish in self.goal.wishes.values() if wish not in self._said]
        return self._state(unsaid) if self._random.random() < self._habits.combine else ()

    def _answer(self, slot: str) -> Acts:
        wishes = [wish for wish in self.goal.wishes.values() if wish.slot == slot]
        if self.venue and not wishes:
            return self._move_on()
        if wishes:
            return tuple(dict.fromkeys(acts_about("", wishes) + self._volunteer()))
        asked = any(act.kind == "request" for act in self._last_heard)
        topic = THIS if asked and self._random.random() < self._habits.slotless else slot
        return (Act("inform", topic, DONTCARE), *self._volunteer())

    def _correct(self, misread: list[Condition]) -> Acts:
        """Puts each right or takes it back, and says again what seems not to have come through."""
        acts: Acts = (Act("negate"),)
        for claim in misread:
            right = self.goal.wishes.get(facet_of(claim))
            acts += right.acts() if right else claim.acts("drop")
            if right:
                self._acknowledged.discard(right)
        lost = [wish for wish in self._pending() if wish in conditions_in(self._last_said)]
        return tuple(dict.fromkeys(acts + acts_about("", lost)))

    def _loses_heart(self) -> bool:
        self._mistakes += 1
        if self._random.random() >= self._habits.walk_out * (self._mistakes - 1):
            return False
        self._forget_venue()
        return True

    def _hear_offer(self, system: Acts) -> Acts:
        name, facts = next(act.value for act in system if act.kind == "offer"), _facts(system)
        if self.venue and name != self.venue:
            return (Act("inform", NAME, self.venue),)
        if name in self.goal.excluded:
            return (Act("reqalts"),)
        facts = self.facts | facts
        rows = self._domain.catalogue.having_all(
            [(NAME, name), *((slot, value) for slot in facts for value in facts[slot])]
        )
        unmet = conditions_in(system, "unmet")
        verdicts = {wish: self._is_met(wish, rows, facts) for wish in self.goal.wishes.values()}
        if broken := [wish for wish, met in verdicts.items() if met is False or wish in unmet]:
            self._forget_venue()
            if not self._said.isdisjoint(broken) and self._loses_heart():
                return ()
            self._acknowledged.difference_update(broken)
            return (Act("negate"), *self._state(broken))
        if unseen := [wish for wish in self._pending() if not verdicts[wish]]:
            return self._state(unseen)
        if self._wants_list:
            self._wants_list = False
            return (Act("list"),)
        if self._may_waver and (second_thoughts := self._waver(name, rows, facts)):
            return second_thoughts
        self.venue, self.facts = name, facts
        return self._move_on()

    def _is_met(self, wish: Condition, rows: Rows, facts: dict[str, list[str]]) -> bool | None:
        """None if what was said does not show."""
        catalogue = self._domain.catalogue
        if wish.kind in ORDERS or (wish.slot != NAME and wish.slot not in facts):
            return None
        met = bool(rows & catalogue.meeting(wish))
        # Of a list or a long text, the shopper has heard only a part.
        if catalogue.columns[wish.slot].has_lists and wish.kind not in BOUNDS:
            named = not set(wish.values).isdisjoint(facts[wish.slot])
            return met if named or (wish.kind == "inform" and not met) else None
        return met if wish.kind not in WORD_KINDS or wish.slot == NAME else None

    def _waver(self, name: str, rows: Rows, facts: dict[str, list[str]]) -> Acts:
        """Once, the shopper may want another item, or change a wish."""
        self._may_waver, draw, catalogue = False, self._random.random(), self._domain.catalogue
        if draw < self._habits.alternative:
            self._forget_venue()
            self.goal.excluded.append(name)
            return (Act("reqalts"),)
        slots = [wish.slot for wish in self.goal.query.conditions if wish.slot != NAME]
        if draw > self._habits.alternative + self._habits.change or not slots:
            return ()
        slot = self._random.choice(slots)
        new = self._goals.wishes_on(slot, self._random.randrange(catalogue.size), self._random)
        return self._revise([wish for wish in self.goal.wishes.values() if wish.slot == slot], new)

    def _revise(self, old: list[Condition], new: list[Condition]) -> Acts:
        replaced = {facet_of(wish) for wish in new}
        for wish in old:
            del self.goal.wishes[facet_of(wish)]
            self._acknowledged.discard(wish)
        self.goal.wishes |= {facet_of(wish): wish for wish in new}
        self.goal.excluded.clear()
        self._forget_venue()
        dropped = (wish for wish in old if facet_of(wish) not in replaced)
        return acts_about("drop", dropped) + acts_about("", new)

    def _hear_list(self, names: list[str]) -> Acts:
        if self.venue:
            return (Act("inform", NAME, self.venue),)
        if pending := self._pending():
            return self._state(pending)
        self._wants_list = False
        open_names = [name for name in names if name not in self.goal.excluded]
        if not open_names:
            return (Act("reqalts"),)
        self.venue = open_names[0] if self.goal.query.order else self._random.choice(open_names)
        return (Act("pick", "", str(names.index(self.venue) + 1)),)

    def _hear_refusal(self, claims: list[Condition], exceptions: list[str]) -> Acts:
        if exceptions:  # There is no other, so the one that was turned down will do.
            name = self.venue or next(iter(self.goal.excluded), exceptions[0])
            self.goal.excluded.clear()
            return (Act("inform", NAME, name),)
        blamed = [wish for wish in claims if wish.kind in BOUNDS] or claims
        return self._revise([self._random.choice(blamed)], []) if blamed else self._last_said

    def _move_on(self) -> Acts:
        if not self.facts and self._last_said and self._last_said[0].kind == "pick":
            return self._last_said
        requests = self.open_requests()
        count = 1 + (self._random.random() < self._habits.more_requests)
        return tuple(Act("request", slot) for slot in requests[:count])

    def _forget_venue(self) -> None:
        self.venue, self.facts = "", {}


def _facts(system: Acts) -> dict[str, list[str]]:
    """A fact that is said to be missing has no values."""
    facts: dict[str, list[str]] = {}
    for act in system:
        if act.kind == "inform":
            facts.setdefault(act.slot, []).append(act.value)
        elif act.kind == MISSING:
            facts.setdefault(act.slot, [])
    return facts
