"""The recipe of the default model: a tracker and a policy for any domain, from nothing.

1. Rules play simulated users in invented domains. A first tracker learns from those dialogues.
2. DQN learns a policy on top of it.
3. The tracker learns again, now from that policy's dialogues, which are the ones that it will see.
4. DQN goes on with the new tracker.

Real calls join the tracker's data both times. No real domain is ever simulated.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import torch
from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from askback.progress import Report
from askback.public_data import DSTC2_CALLS, find_file, real_domain
from askback.training.job import publish
from askback.training.labelled import Channel, label_calls, label_episode
from askback.training.rounds import Arena, Trainee
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import load_domain
from policies.common.decisions import GREEDY, Exploration
from policies.learning.recipes import RECIPES
from policies.models.folder import ModelFolder, ModelPath, check_name
from policies.models.policy import Policy, RulePolicy
from policies.trackers.network import TrackerNetwork
from policies.trackers.training import Batch, LabelledTurn, fit, prepare
from simulator_client.dstc.calls import read_calls
from simulator_client.environments import ENVIRONMENTS, Environment
from simulator_client.evaluation import evaluate
from simulator_client.invented import invent_domain, invent_environment, invent_shopping
from simulator_client.runner import LocalPartner, play
from simulator_client.simulation import Simulation

POLICY_RECIPE = replace(
    RECIPES["rich"],
    round_size=512,
    updates=48,
    learning_rate=0.001,
    final_learning_rate=0.00001,
    first_epsilon=0.15,
    last_epsilon=0.02,
)
_ARENAS_A_ROUND = 16
_BATCH = 48
_SPLIT = "train"
_CHANNELS: tuple[Channel, ...] = (
    "slu",
    "slu",
    "slu+asr",
    "slu+asr",
    "asr",
    "best slu",
    "transcript",
)
# A goal that no hypothesis gave is neither a candidate nor "not stated". Counting it fully as the
# latter keeps the policy wary; on real calls, where it is common, that would cost accuracy.
_UNHEARD_IN_CALLS, _UNHEARD_IN_SIMULATION = 0.5, 1.0

_SIMULATION_WEIGHT = 0.3  # Real calls are few, and simulated ones would drown them.

_CREDITS = """\
The tracker also learned from the training calls of the second Dialog State Tracking Challenge,
collected and labelled by its organisers (Henderson, Thomson and Williams 2014), with PyDial's
CamRestaurants catalogue (Cambridge University Dialogue Systems Group, Apache-2.0).
The file holds weights only, and none for any particular slot or value."""


class Sizes(Struct, frozen=True):
    domains: int = 300
    calls: int = 1612
    """All that DSTC2 has for training."""
    tracker_dialogues: int = 20_000
    tracker_epochs: int = 6
    first_dialogues: int = 60_000
    second_dialogues: int = 750_000


class Curriculum:
    """Invented domains, each with ever new users and noise."""

    def __init__(self, data: Path | None, domains: int, seed: int) -> None:
        self._random = Random(seed)
        self._calls = str(find_file(data, DSTC2_CALLS)) if data else ""
        invented = [invent_domain(self._random, n % 2 * (1 + n % 3)) for n in range(domains)]
        self._simulations = [
            Simulation(domain, self._environment(domain, number))
            for domain in invented
            for number in range(8)
        ]

    def _environment(self, domain: Domain, number: int) -> Environment:
        """Shoppers are half of the users where there are numbers, and a few elsewhere."""
        if number >= (4 if domain.catalogue.scales else 7):
            return invent_shopping(self._random)
        return invent_environment(self._random, self._calls, _SPLIT)

    def arenas(self, policy: Policy) -> Iterator[Arena]:
        partners: dict[Domain, LocalPartner] = {}
        while True:
            simulation = self._random.choice(self._simulations)
            if simulation.domain not in partners:
                partners[simulation.domain] = LocalPartner(policy.manager(simulation.domain))
            yield simulation, partners[simulation.domain]

    def any_simulation(self) -> Simulation:
        return self._simulations[0]


def run_pretraining(
    name: str, data: Path, folder: ModelFolder, seed: int, scale: float, report: Report
) -> ModelPath:
    check_name(name)
    sizes = Sizes(*(max(1, round(size * scale)) for size in astuple(Sizes())))
    trainee = pretrain(data, sizes, seed, report)
    command = f"askback pretrain --name {name} --data DATA --seed {seed} --scale {scale:g}"
    trainee.model.manifest.recipe |= {"command": command, "sizes": asdict(sizes)}
    trainee.model.manifest.credits = _CREDITS
    scores = {}
    for domain in map(load_domain, ("restaurants", "tourist")):
        for environment in ("pydial-1", "pydial-3", "ser-45", "shop-15"):
            arena = trainee.arena(Simulation(domain, ENVIRONMENTS[environment]))
            scores[f"{domain.name}, {environment}"] = evaluate(*arena, 1000, seed)
    return publish(trainee, name, folder, scores)


def pretrain(data: Path, sizes: Sizes, seed: int, report: Report) -> Trainee:
    curriculum, real = Curriculum(data, sizes.domains, seed), real_batches(data, sizes.calls)
    tracker = train_tracker(real, curriculum, RulePolicy("eager"), sizes, seed, report)
    first = Trainee(POLICY_RECIPE, curriculum.any_simulation(), seed, tracker)
    train_policy(first, curriculum, sizes.first_dialogues, report)

    tracker = train_tracker(real, curriculum, first.model, sizes, seed + 1, report)
    second = Trainee(POLICY_RECIPE, curriculum.any_simulation(), seed + 1, tracker)
    second.start_from(first.model)
    train_policy(second, curriculum, sizes.second_dialogues, report)
    return second


def train_on_focus(data: Path | None, dialogues: int, seed: int) -> Trainee:
    """The same policy without the learned tracker, to show what that contributes."""
    curriculum = Curriculum(data, min(Sizes().domains, dialogues), seed)
    trainee = Trainee(replace(POLICY_RECIPE, tracker="focus"), curriculum.any_simulation(), seed)
    train_policy(trainee, curriculum, dialogues, lambda *_: None)
    return trainee


def real_batches(data: Path, count: int) -> list[Batch]:
    domain = real_domain(data, "CamRestaurants")
    calls = read_calls(find_file(data, DSTC2_CALLS), _SPLIT)[:count]
    batches = {
        channel: _in_batches(domain, label_calls(domain, calls, channel))
        for channel in dict.fromkeys(_CHANNELS)
    }
    return [batch for channel in _CHANNELS for batch in batches[channel]]


def train_tracker(
    real: list[Batch],
    curriculum: Curriculum,
    player: Policy,
    sizes: Sizes,
    seed: int,
    report: Report,
) -> TrackerNetwork:
    batches = list(real)
    count = max(1, sizes.tracker_dialogues // _BATCH)
    # Fitted noise looks like real calls, and the tracker would take simulated habits for real ones.
    arenas = (arena for arena in curriculum.arenas(player) if not arena[0].environment.calls)
    for number, (simulation, partner) in enumerate(islice(arenas, count)):
        episodes = [simulation.start(seed, -1 - number * _BATCH - n) for n in range(_BATCH)]
        # Exploration shows the tracker replies to actions that the player seldom takes.
        play(episodes, partner, Exploration(0.15, seed=number << 10) if number % 2 else GREEDY)
        labelled = [label_episode(simulation.domain, episode) for episode in episodes]
        batches.append(
            prepare(simulation.domain, labelled, _UNHEARD_IN_SIMULATION, _SIMULATION_WEIGHT)
        )
        report("Simulating dialogues for the tracker", number + 1, count)

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = TrackerNetwork()
    for done, _ in enumerate(fit(network, batches, sizes.tracker_epochs, seed), 1):
        report("Training the tracker", done, sizes.tracker_epochs * len(batches))
    return network


def train_policy(trainee: Trainee, curriculum: Curriculum, dialogues: int, report: Report) -> None:
    arenas, done = curriculum.arenas(trainee.model), 0
    for episodes in trainee.train(dialogues, lambda: list(islice(arenas, _ARENAS_A_ROUND))):
        done += len(episodes)
        report("Training the policy", done, dialogues)


def _in_batches(domain: Domain, dialogues: list[list[LabelledTurn]]) -> list[Batch]:
    dialogues = sorted(dialogues, key=len)
    starts = range(0, len(dialogues), _BATCH)
    return [prepare(domain, dialogues[i : i + _BATCH], _UNHEARD_IN_CALLS) for i in starts]
