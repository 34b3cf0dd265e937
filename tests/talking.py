"""A small domain, and ways to talk to a policy in it."""

from functools import cache

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import Heard
from dialogue_core.description import Description, Slot
from dialogue_core.domain import Domain
from dialogue_core.notation import to_short
from dialogue_core.state import SearchState
from policies.models.folder import SHIPPED, ModelFolder
from policies.models.policy import load_policy
from simulator_client.environments import find_environment
from simulator_client.evaluation import evaluate
from simulator_client.runner import LocalPartner
from simulator_client.simulation import Simulation

CAFES = Domain(
    Description(
        1,
        "cafes",
        {
            "name": Slot("name"),
            "area": Slot("search", values=["north", "south", "west"]),
            "food": Slot("search"),
            "price": Slot("search"),
            "phone": Slot("detail"),
        },
    ),
    [
        {"name": "Ash", "area": "north", "food": "cake", "price": "low", "phone": "01"},
        {"name": "Birch", "area": "north", "food": ["cake", "soup"], "price": "high"},
        {"name": "Cedar", "area": "south", "food": "soup", "price": "low", "phone": "03"},
        {"name": "Ash", "area": "south", "food": "pies", "price": "high", "phone": "04"},
        {"name": "Elm", "food": "pies", "price": "low", "phone": "05"},
    ],
)


@cache
def shipped(name):
    return load_policy(name, ModelFolder(SHIPPED))


def system(acts, domain=CAFES):
    return ActReader(domain).system_acts(acts)


def score(policy, domain, environment, dialogues, seed=0, on_episode=lambda _: None):
    simulation = Simulation(domain, find_environment(environment))
    partner = LocalPartner(policy.manager(domain))
    return evaluate(simulation, partner, dialogues, seed, on_episode)


class Talk:
    def __init__(self, policy, domain=CAFES):
        self.state = SearchState()
        self._manager = shipped(policy).manager(domain)
        self._reader = ActReader(domain)

    def __call__(self, said, after=None, typed=False):
        """`said` is acts at score 1, or {acts: score}. Returns the reply in short notation."""
        if after is not None:
            self.state.overrule(self._reader.system_acts(after))
        nbest = self._reader.nbest(said.items() if isinstance(said, dict) else [(said, 1.0)])
        self.turns = self._manager.take_turns([self.state], [Heard(nbest, typed=typed)])
        return to_short(self.turns.acts[0])
