"""Answers an errand's calls, and judges each."""

from random import Random
from typing import Literal

from dialogue_core.acts import NAME
from dialogue_engine.reply import Call
from dialogue_engine.request import TaskResult
from simulator_client.errands.goals import Stop
from simulator_client.errands.user import ErrandUser

Fault = Literal["wrong", "doubled", "unconfirmed"]


class Backend:
    def __init__(self, user: ErrandUser, random: Random) -> None:
        self._user, self._random = user, random
        self.faults: list[Fault] = []
        self.calls = 0

    def answer(self, call: Call, was_confirmed: bool) -> TaskResult:
        """`was_confirmed` is whether the user really said yes to a read-back."""
        user, stop = self._user, self._user.stop
        self.calls += 1
        if user.is_booked:
            self.faults.append("doubled")
        elif not _is_wanted(stop, call):
            self.faults.append("wrong")
        elif not was_confirmed:
            self.faults.append("unconfirmed")
        names = [name for name in stop.fields if len(stop.place.samples[name]) > 2]
        if not (stop.refusals and names):
            user.is_booked = True
            return TaskResult(id=call["id"], ok=True, facts={"reference": f"R{self.calls}"})
        stop.refusals -= 1
        name = self._random.choice(names)
        others = [value for value in stop.place.samples[name] if value != stop.fields[name]]
        offered = self._random.sample(others, 2)
        stop.fields[name], stop.reused = offered[0], []
        refusal = TaskResult(id=call["id"], ok=False, message="That is full")
        if self._random.random() < 0.3:  # Some backends don't say what is at fault.
            return refusal
        return TaskResult(**refusal, field=name, alternatives=list(offered))


def _is_wanted(stop: Stop, call: Call) -> bool:
    catalogue, goal = stop.place.domain.catalogue, stop.searcher.goal
    rows = catalogue.having_all([(NAME, stop.searcher.venue), *goal.constraints.items()])
    return (
        (call["domain"], call["task"]) == (stop.place.domain.name, stop.task)
        and any(catalogue.item(row) == call["item"] for row in catalogue.each(rows))
        and all(str(call["fields"].get(name)) == value for name, value in stop.fields.items())
    )
