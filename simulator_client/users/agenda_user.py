"""An agenda-based user that behaves as PyDial's does."""

from random import Random

from dialogue_core.acts import BARE_SYSTEM_KINDS, DONTCARE, EXCEPTION, MISSING, NAME, Act, Acts
from dialogue_core.domain import Domain
from dialogue_engine.utterance import ANYTHING, SlotValue, Utterance
from simulator_client.users.agenda import Agenda
from simulator_client.users.goals import Goal
from simulator_client.users.habits import Habits
from simulator_client.users.prompt import Prompt, read_prompt

# PyDial's user takes no notice of the acts that DSTC2 lacks.
_KNOWN = frozenset({
    *BARE_SYSTEM_KINDS, "offer", "inform", "request", "expl-conf", "impl-conf", "select",
    "canthelp", EXCEPTION, MISSING,
})  # fmt: skip
_ABSORBING = ("inform", "negate", "affirm", "hello")


class User:
    def __init__(
        self, domain: Domain, goal: Goal, habits: Habits, patience: int, random: Random
    ) -> None:
        self.goal = goal
        self.venue = ""
        """The item that the user has accepted for now."""
        self.facts: dict[str, list[str]] = {}
        """The answers to the user's requests about it."""
        self._domain = domain
        self._habits = habits
        self._random = random
        self._chance = random.random
        self._agenda = Agenda(goal.constraints)
        self._patience = self._full_patience = patience
        self._adopted = ""
        self._had_an_offer = False
        self._last_heard: set[Act] = set()
        self._last_said = Utterance("null")

    def open_requests(self) -> list[str]:
        return [slot for slot in self.goal.requests if slot not in self.facts]

    def has_more_to_say(self) -> bool:
        return bool(self._agenda)

    def go_on(self) -> Utterance:
        """The next thing on their mind, unprompted."""
        self._last_said = self._speak(Prompt())
        return self._last_said

    def respond(self, system: Acts) -> Utterance:
        system = tuple(act for act in system if act.kind in _KNOWN)
        heard = set(system)
        if heard == self._last_heard or not heard:
            self._patience -= 1
        self._last_heard = heard

        prompt = read_prompt(system)
        if self._patience <= 0:
            self._agenda.push("bye")
        elif prompt.kind == "offer" or prompt.kind == "canthelp":
            self._hear_inform(prompt)
        elif prompt.kind == "request":
            if not self._correct(prompt):
                self._hear_request(prompt.slot)
        elif prompt.kind == "expl-conf":
            if not self._correct(prompt):
                self._hear_confirmation(prompt)
        elif prompt.kind == "select":
            self._state_wish(prompt.slot)
        elif prompt.kind == "reqmore":
            self._hear_reqmore()
        elif prompt.kind == "welcomemsg":
            if self._chance() < self._habits.greet:
                self._agenda.push("hello")
        else:
            return self._last_said
        self._last_said = self._speak(prompt)
        return self._last_said

    def _speak(self, prompt: Prompt) -> Utterance:
        said, habits = self._agenda.pop(), self._habits
        intent, items = said.intent, said.items
        if items and self._agenda:
            self._agenda.drop_informs([slot for slot, _ in items])
        if prompt.kind == "reqmore":
            return said
        if intent == "inform" and prompt.slot and items[0][1] == DONTCARE:
            if self._chance() < habits.slotless:
                items = (ANYTHING, *items[1:])
        elif intent == "request" and len(items) == 1 and self.venue:  # noqa: SIM102
            if self._chance() < habits.add_name:
                items += ((NAME, self.venue),)
        if intent in _ABSORBING:
            while self._agenda.has_inform_next() and self._chance() < habits.combine:
                items += self._agenda.pop().items
        return Utterance(intent, items)

    def _hear_request(self, slot: str) -> None:
        constraints, habits = self.goal.constraints, self._habits
        if self.venue and (unanswered := self.open_requests()):
            self._agenda.push("request", (NAME, self.venue), (unanswered[0], ""))
        elif slot not in self._domain.informable:
            self._agenda.push("negate")
        elif slot in constraints:
            self._state_wish(slot)
        elif (draw := self._chance()) < habits.restate and constraints:
            self._state_wish(self._random.choice(list(constraints)))
        elif draw < habits.restate + habits.shrug:
            self._agenda.push("inform", ANYTHING)
        else:
            self._state_wish(slot)

    def _state_wish(self, slot: str) -> None:
        self._agenda.push("inform", (slot, self.goal.constraints.setdefault(slot, DONTCARE)))

    def _hear_confirmation(self, prompt: Prompt) -> None:
        for slot, values in prompt.claims.items():
            if slot not in self.goal.constraints and values != [DONTCARE]:
                return self._agenda.push("negate", (slot, DONTCARE))
        absorbs = self._agenda.has_inform_next() and self._chance() < self._habits.affirm_combine
        return self._agenda.push("affirm", *(self._agenda.pop().items if absorbs else ()))

    def _hear_reqmore(self) -> None:
        agenda, habits = self._agenda, self._habits
        if agenda:
            if agenda.has_inform_next() and self._chance() < habits.reqmore_affirm:
                agenda.push("affirm", *agenda.pop().items)
        elif self.venue and not self.open_requests():
            agenda.push("negate" if self._chance() < habits.no_more else "bye")
        elif self.venue:
            for slot in self.open_requests():
                agenda.push("request", (slot, ""))
        elif self._chance() < habits.yes_more or not self._wishes():
            agenda.push("affirm")
        else:
            agenda.push("inform", *self._wishes())

    def _hear_inform(self, prompt: Prompt) -> None:
        habits, refused = self._habits, prompt.kind == "canthelp"
        if not refused and prompt.name != self.venue:
            self._forget_venue()
        if self._correct(prompt) or (not refused and self._check_unmentioned(prompt)):
            return None
        if refused and not prompt.exceptions:
            return self._change_goal(prompt)

        if not refused and not self._had_an_offer:
            self._had_an_offer = True
            if (draw := self._chance()) < habits.alternative:
                self._forget_venue()
                self.goal.excluded.append(prompt.name)
                return self._agenda.push("reqalts")
            if draw < habits.alternative + habits.change:
                return self._change_goal(prompt)
        self._adopted = self._settle_for_listed(prompt) if refused else prompt.name
        self._take_answers(self._adopted, prompt)
        if self._agenda and self._chance() < habits.to_confirm:
            self._agenda.turn_informs_into_confirms(dict(self._wishes()))
        return self._move_on(naming=refused)

    def _move_on(self, naming: bool) -> None:
        habits = self._habits
        if (draw := self._chance()) < habits.thank + habits.ack:
            self._agenda.push("thankyou" if draw < habits.thank else "ack")
        elif self._agenda and self._chance() < habits.pending:
            return
        elif unanswered := self.open_requests():
            count = 1
            while count < len(unanswered) and self._chance() < habits.more_requests:
                count += 1
            named = [(NAME, self.venue)] if naming else []
            self._agenda.push("request", *named, *((slot, "") for slot in unanswered[:count]))

    def _check_unmentioned(self, prompt: Prompt) -> bool:
        """Perhaps ask whether the offer meets a wish that it did not mention."""
        if unmentioned := self._unmentioned(prompt):
            for slot in prompt.claims:
                if slot in self._domain.search and self._chance() < self._habits.check:
                    self._take_answers(prompt.name, prompt)
                    self._agenda.push("confirm", self._random.choice(unmentioned))
                    return True
        return False

    def _correct(self, prompt: Prompt) -> bool:
        """Object to the first claim that goes against the goal, if one does."""
        conflict = self._first_conflict(prompt)
        if conflict is None:
            return False
        habits, (slot, wrong, right) = self._habits, conflict
        if self._chance() < (1 - self._patience / self._full_patience) ** 2:
            self._agenda.push("bye")
            return True
        self._forget_venue()
        unmentioned = self._unmentioned(prompt) if prompt.kind != "canthelp" else []
        if unmentioned and self._chance() < habits.overrule:
            self._agenda.push("confirm", self._random.choice(unmentioned))
        elif not right:
            self._agenda.push("reqalts")
        elif (draw := self._chance()) < habits.negate:
            self._agenda.push("negate", (slot, right))
        elif draw < habits.negate + habits.deny:
            self._agenda.push("deny", (slot, wrong), (slot, right))
        else:
            self._agenda.push("inform", (slot, right))
        return True

    def _first_conflict(self, prompt: Prompt) -> tuple[str, str, str] | None:
        """A slot, what was claimed of it, and what the user wants."""
        if prompt.name in self.goal.excluded:
            return NAME, prompt.name, ""
        switched = prompt.name and self._adopted and prompt.name != self._adopted
        if switched and any(slot not in self._domain.search for slot in prompt.claims):
            return NAME, prompt.name, self._adopted
        for slot, values in prompt.claims.items():
            wanted = self.goal.constraints.get(slot, DONTCARE)
            if wanted != DONTCARE and wanted not in values:  # "Not available" is no match either.
                return slot, values[0] if values else "", wanted
        return None

    def _change_goal(self, prompt: Prompt) -> None:
        goal, habits = self.goal, self._habits
        stated = [slot for slot, _ in self._wishes() if slot in prompt.claims]
        slot = self._random.choice(stated or list(goal.constraints) or self._domain.search)
        unused = [
            value for value in self._domain.values(slot) if value != goal.constraints.get(slot)
        ]
        relaxed = self._chance() < habits.relax or not unused
        goal.constraints[slot] = DONTCARE if relaxed else self._random.choice(unused)
        goal.excluded, self._adopted = [], ""
        self._forget_venue()
        self._agenda.drop_informs([slot])
        if prompt.kind == "canthelp" or self._chance() < habits.tell:
            return self._agenda.push("reqalts", (slot, goal.constraints[slot]))
        if relaxed:
            goal.excluded.append(prompt.name)
        elif slot not in goal.requests:
            goal.requests.append(slot)
        return self._agenda.push("reqalts")

    def _settle_for_listed(self, prompt: Prompt) -> str:
        """Told that there is nothing else, take a listed item and drop the wishes left unsaid."""
        goal = self.goal
        acceptable = [name for name in prompt.exceptions if name not in goal.excluded]
        if not acceptable:
            goal.excluded, acceptable = [], prompt.exceptions
        for slot, _ in self._unmentioned(prompt):
            goal.constraints[slot] = DONTCARE
            self._agenda.drop_informs([slot])
        return self._random.choice(acceptable)

    def _take_answers(self, name: str, prompt: Prompt) -> None:
        if name != self.venue:
            self.venue, self.facts = name, {}
        for slot in self.goal.requests:
            if slot in prompt.claims:
                self.facts[slot] = prompt.claims[slot]

    def _forget_venue(self) -> None:
        self.venue, self.facts = "", {}

    def _wishes(self) -> list[SlotValue]:
        return [item for item in self.goal.constraints.items() if item[1] != DONTCARE]

    def _unmentioned(self, prompt: Prompt) -> list[SlotValue]:
        return [item for item in self._wishes() if item[0] not in prompt.claims]
