"""One simulated dialogue, seen from the user's side."""

from pathlib import Path
from random import Random

from msgspec import Struct

from dialogue_core.acts import GREETING, Acts, Heard
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from dialogue_core.truth import is_true
from dialogue_engine.confusion import Confuser
from dialogue_engine.utterance import Utterance
from simulator_client.environments import Environment
from simulator_client.judge import Outcome, is_served
from simulator_client.noise.fitted import FittedNoise, fit_errors
from simulator_client.noise.levenshtein import LevenshteinConfuser
from simulator_client.noise.lists import SHAPES, Noise, RankedNoise, TwoRateNoise, UniformNoise
from simulator_client.users.agenda_user import User
from simulator_client.users.goals import GoalMaker
from simulator_client.users.habits import Habits, draw_habits
from simulator_client.users.shopper import Shopper
from simulator_client.users.shopping_goals import ShoppingGoalMaker


class Simulation:
    """An environment in a domain."""

    def __init__(self, domain: Domain, environment: Environment) -> None:
        self.domain = domain
        self.environment = environment
        self.noise = make_noise(domain, environment)
        self._goals = _make_goals(domain, environment)
        self._habits = environment.habit_ranges()

    def start(self, seed: int, number: int) -> "Episode":
        """Each dialogue has its own generator, so it does not depend on those played beside it."""
        random = Random(f"{seed}/{number}")
        return Episode(self, self.draw_user(random), random)

    def draw_user(self, random: Random) -> User | Shopper:
        if isinstance(self._goals, ShoppingGoalMaker):
            return Shopper(self.domain, self._goals, *self._draw_temper(random), random)
        return User(self.domain, self._goals.draw(random), *self._draw_temper(random), random)

    def _draw_temper(self, random: Random) -> tuple[Habits, int]:
        return draw_habits(self._habits, random), random.randint(*self.environment.patience)


class Exchange(Struct, gc=False):
    said: Utterance
    heard: Heard
    reply: Acts = ()


class Episode:
    def __init__(self, simulation: Simulation, user: User | Shopper, random: Random) -> None:
        self.user = user
        self.exchanges: list[Exchange] = []
        self.outcome: Outcome | None = None
        """Set once the dialogue is over."""
        self.timed_out = False
        """Whether the turn limit ended it, before anyone had said goodbye."""
        self._simulation = simulation
        self._random = random
        self._false_statements = 0
        self._speak(user.respond(GREETING))

    def answer(self, reply: Acts) -> None:
        """Give the system's reply to the last of `exchanges`."""
        exchange, simulation = self.exchanges[-1], self._simulation
        exchange.reply = reply
        self._false_statements += not is_true(simulation.domain.catalogue, reply)
        if exchange.said.intent == "bye" or any(act.kind == "bye" for act in reply):
            return self._finish()
        said = self.user.respond(reply)  # At the limit, the user still hears the last reply.
        if len(self.exchanges) >= simulation.environment.max_turns:
            self.timed_out = True
            return self._finish()
        return self._speak(said)

    def _speak(self, said: Utterance) -> None:
        simulation = self._simulation
        heard = Heard(simulation.noise.hear(said, self._random), None, simulation.environment.typed)
        self.exchanges.append(Exchange(said, heard))

    def _finish(self) -> None:
        environment, turns = self._simulation.environment, len(self.exchanges)
        working_turns = turns - (self.exchanges[-1].said.intent == "bye")
        success = (
            not self._false_statements
            and working_turns <= (environment.deadline or turns)
            and is_served(self._simulation.domain.catalogue, self.user)
        )
        reward = (environment.success_reward if success else environment.failure_reward) - turns
        self.outcome = Outcome(success, turns, reward, self._false_statements)


def _make_goals(domain: Domain, environment: Environment) -> GoalMaker | ShoppingGoalMaker:
    if environment.user == "shopper":
        return ShoppingGoalMaker(domain, environment.constraints)
    if not domain.search:
        raise InputError(f"these users need a search slot, and {domain.name} has none; try shop-15")
    return GoalMaker(
        domain, environment.constraints, environment.goals_from_rows, environment.unchecked_goals
    )


def make_noise(domain: Domain, environment: Environment) -> Noise:
    if environment.lists == "fitted":
        return FittedNoise(domain, fit_errors(Path(environment.calls), environment.split))
    confuser = (Confuser if environment.confusions == "random" else LevenshteinConfuser)(domain)
    if environment.lists == "uniform":
        return UniformNoise(confuser, environment.error_rate, environment.copies)
    if environment.lists == "two-rate":
        return TwoRateNoise(confuser, environment.error_rate, environment.missing_rate)
    return RankedNoise(confuser, environment.error_rate, SHAPES[environment.lists])
