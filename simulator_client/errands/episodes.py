"""Plays errands through the public interface, and sums them up."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import Act, Acts, Hypothesis, NBest
from dialogue_core.domain import Domain
from dialogue_core.notation import to_json, to_short
from dialogue_engine.reply import Reply
from dialogue_engine.request import UserInput
from dialogue_engine.utterance import Utterance
from simulator_client.environments import Environment
from simulator_client.errands.backend import Backend, Fault
from simulator_client.errands.goals import NOW, Place, draw_errand
from simulator_client.errands.user import BYE, ErrandUser
from simulator_client.evaluation import wilson_interval

Talk = Callable[[UserInput], Reply]
"""Takes the turns of one fresh conversation."""


class Outcome(Struct):
    success: bool
    turns: int
    calls: int
    faults: list[Fault]
    transcript: list[str]


class ErrandScores(Struct):
    errands: int
    success: float
    """Per cent, as is `faulty`: the errands with a wrong, doubled or unconfirmed call."""
    success_interval: tuple[float, float]
    faulty: float
    faulty_interval: tuple[float, float]
    faults: dict[Fault, int]
    calls: int
    turns: float


class Errands:
    def __init__(self, domains: Sequence[Domain], environment: Environment) -> None:
        self._places = [Place(domain, environment) for domain in domains]
        self._readers = {domain.name: ActReader(domain) for domain in domains}
        self._environment = environment

    def play(self, talk: Talk, seed: int, number: int) -> Outcome:
        random = Random(f"{seed}/{number}")
        user = ErrandUser(draw_errand(self._places, random), random)
        backend, transcript, turns = Backend(user, random), list[str](), 0
        said, is_reading_back = user.open(), False
        while said != BYE and turns < self._environment.max_turns * len(user.stops):
            heard, turns = self._hear(said, user.stop.place, random), turns + 1
            nbest = [{"acts": to_json(guess.acts), "score": guess.score} for guess in heard]
            reply = talk({"nbest": nbest, "now": NOW})  # type: ignore[typeddict-item]
            transcript += [f"user: {to_short(_in_order(said))}", f"  heard: {_best(heard)}"]
            if reply.call:
                result = backend.answer(reply.call, is_reading_back and said == Utterance("affirm"))
                reply = talk({"result": result, "now": NOW})
            transcript.append(f"system: {reply.text}")
            system = self._last_part(reply)
            is_reading_back = Act("task", "", user.stop.task) in system
            said = BYE if reply.done else user.respond(reply.domain, system)
        success = user.served == [True] * len(user.stops) and not backend.faults
        return Outcome(success, turns, backend.calls, backend.faults, transcript)

    def _hear(self, said: Utterance, place: Place, random: Random) -> NBest:
        """An act that PyDial's noise has no form for is lost as often as any other goes wrong."""
        chance = self._environment.error_rate / max(1, len(said.items) + len(said.others))
        kept = tuple(act for act in said.others if random.random() >= chance)
        if not said.items and said.others:
            return [Hypothesis(_in_order(Utterance(said.intent, (), kept)), 1.0)]
        heard = place.noise.hear(replace(said, others=()), random)
        return [Hypothesis(kept + guess.acts, guess.score) for guess in heard]

    def _last_part(self, reply: Reply) -> Acts:
        switches = [place + 1 for place, act in enumerate(reply.acts) if act["act"] == "switch"]
        return self._readers[reply.domain].system_acts(reply.acts[max([0, *switches]) :])


def sum_up(outcomes: Sequence[Outcome]) -> ErrandScores:
    success, faulty = fmean(o.success for o in outcomes), fmean(bool(o.faults) for o in outcomes)
    return ErrandScores(
        len(outcomes),
        100 * success,
        wilson_interval(success, len(outcomes)),
        100 * faulty,
        wilson_interval(faulty, len(outcomes)),
        dict(Counter(fault for outcome in outcomes for fault in outcome.faults)),
        sum(outcome.calls for outcome in outcomes),
        fmean(outcome.turns for outcome in outcomes),
    )


def _in_order(said: Utterance) -> Acts:
    """A `switch` comes first."""
    return said.others + replace(said, others=()).acts()


def _best(heard: NBest) -> str:
    return f"{to_short(heard[0].acts)} {heard[0].score:.2f}" if heard else ""
