"""A user who takes an errand's stops in turn. The agenda user does each search."""

from random import Random

from msgspec.structs import replace

from dialogue_core.acts import (
    ANYTHING_ELSE,
    DONTCARE,
    ERRAND_SYSTEM_KINDS,
    GREETING,
    NAME,
    Act,
    Acts,
)
from dialogue_engine.utterance import ANYTHING, SlotValue, Utterance
from simulator_client.errands.goals import Stop
from simulator_client.judge import is_served

BYE = Utterance("bye")
_IDLE = ("bye", "thankyou", "ack", "affirm", "negate", "hello", "null")
_QUERIES = ("request", "select", "expl-conf", "canthelp")
_ANOTHER_FIELD = 0.4
_PATIENCE = 6
"""With one and the same question of a form."""


class ErrandUser:
    def __init__(self, stops: list[Stop], random: Random) -> None:
        self.stops, self.position = stops, 0
        self.is_booked = False
        """Whether the backend has done the present stop's task."""
        self.served: list[bool] = []
        """For each stop that is over, whether its search and its task were."""
        self._random, self._last = random, BYE
        self._prompt: Acts = ()
        self._repeats = 0
        self._arrive()

    @property
    def stop(self) -> Stop:
        return self.stops[self.position]

    def open(self) -> Utterance:
        return self._say(self.stop.searcher.respond(GREETING))

    def respond(self, domain: str, system: Acts) -> Utterance:
        """`system` is the part of the reply that comes from `domain`."""
        if domain != self.stop.place.domain.name:
            return self._with_switch(self._last)
        kinds = [act.kind for act in system]
        start = kinds.index("task") if "task" in kinds else len(system)
        searched, prompt = _of_the_search(self.stop, system[:start]), system[start:]
        self._repeats, self._prompt = (self._repeats + 1) * (prompt == self._prompt), prompt
        if prompt and self._repeats >= _PATIENCE:
            return BYE
        if prompt and (self.is_booked or not self.stop.task):
            return self._say(Utterance("inform", (), (Act("cancel"),)))
        if said := self._search(searched, prompt):
            return self._say(said)
        if self.stop.task and not self.is_booked:
            return self._say(self._fill(prompt))
        return self._move_on()

    def _arrive(self) -> None:
        self.is_booked, self._is_satisfied, self._has_switched = False, False, False
        self._unsaid, self._reusable = list(self.stop.fields), list(self.stop.reused)

    def _search(self, searched: Acts, prompt: Acts) -> Utterance | None:
        """None once the user has an item, and all that they wanted to know of it."""
        searcher = self.stop.searcher
        named = [act.value for act in (*searched, *prompt) if act.slot == NAME and act.value]
        is_reopened = set(named) - {searcher.venue} or any(act.kind in _QUERIES for act in searched)
        if self._is_satisfied and (self.is_booked or not is_reopened):
            return None
        # With nothing to answer, they say their last again, unless that has been dealt with.
        is_dealt_with = self._has_item() or _is_idle(self._last)
        said = searcher.respond(searched or ANYTHING_ELSE * is_dealt_with)
        is_checked = any(act.kind.startswith("expl-conf") for act in searched)
        while self._has_item() and _is_idle(said) and not is_checked and searcher.has_more_to_say():
            said = searcher.go_on()
        self._is_satisfied = self._has_item() and _is_idle(said) and not is_checked
        if self._is_satisfied:
            return None
        if said.intent == "bye":
            return BYE
        if said.intent == "inform" and self.stop.is_early and self._unsaid:
            return replace(said, items=said.items + self._next_fields())
        return said

    def _has_item(self) -> bool:
        return bool(self.stop.searcher.venue) and not self.stop.searcher.open_requests()

    def _fill(self, prompt: Acts) -> Utterance:
        stop, question = self.stop, prompt[-1] if prompt else Act("")
        wanted = stop.fields | {NAME: stop.searcher.venue}
        if question.kind == "expl-conf":
            stated = {act.slot: act.value for act in prompt}
            wishes = stop.searcher.goal.constraints.items()
            facts = [(act.slot, act.value) for act in prompt if act.kind == "chosen"]
            for wish in wishes:
                if wish[0] in dict(facts) and wish[1] != DONTCARE and wish not in facts:
                    return Utterance("negate", (wish,))
            wrong = [(name, value) for name, value in wanted.items() if stated.get(name) != value]
            return Utterance("negate", (wrong[0],)) if wrong else Utterance("affirm")
        if question.kind in ("request", "select"):
            known = stop.searcher.goal.constraints | wanted
            answer = (question.slot, known[question.slot]) if question.slot in known else ANYTHING
            return Utterance("inform", (answer, *self._next_fields(question.slot)))
        fields = self._next_fields() if self._unsaid else tuple(stop.fields.items())
        starts = () if prompt and fields else (Act("start", "", stop.task),)
        return Utterance("inform", fields, starts)

    def _next_fields(self, asked: str = "") -> tuple[SlotValue, ...]:
        self._unsaid = [name for name in self._unsaid if name != asked]
        self._random.shuffle(self._unsaid)
        count = int(not asked)
        while count < len(self._unsaid) and self._random.random() < _ANOTHER_FIELD:
            count += 1
        names, self._unsaid = self._unsaid[:count], self._unsaid[count:]
        return tuple((name, self.stop.fields[name]) for name in names)

    def _move_on(self) -> Utterance:
        self.served.append(is_served(self.stop.place.domain.catalogue, self.stop.searcher))
        if self.position + 1 == len(self.stops):
            return BYE
        self.position += 1
        self._arrive()
        return self.open()

    def _say(self, said: Utterance) -> Utterance:
        """What is the same as before is said so, the first time."""
        self._last = said
        reused = [
            slot for slot, _ in said.items if slot in self._reusable and said.intent == "inform"
        ]
        self._reusable = [slot for slot in self._reusable if slot not in reused]
        items = tuple(item for item in said.items if item[0] not in reused)
        said = Utterance(said.intent, items, (*said.others, *(Act("reuse", s) for s in reused)))
        return said if self._has_switched or said == BYE else self._with_switch(said)

    def _with_switch(self, said: Utterance) -> Utterance:
        self._has_switched = True
        return replace(said, others=(Act("switch", "", self.stop.place.domain.name), *said.others))


def _is_idle(said: Utterance) -> bool:
    return all(act.kind in _IDLE for act in said.acts())


def _of_the_search(stop: Stop, acts: Acts) -> Acts:
    slots = stop.place.domain.slots
    return tuple(a for a in acts if a.kind not in ERRAND_SYSTEM_KINDS and a.slot in ("", *slots))
