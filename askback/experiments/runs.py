"""One run of an experiment: train a policy, or take a ready one, and test it."""

import hashlib
import platform
import time
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from askback.experiments.fingerprints import code_digest, data_digest
from askback.public_data import DSTC2_CALLS, domain_or_stand_in, find_file
from askback.training.pretraining import train_on_focus
from askback.training.rounds import Trainee
from dialogue_core.domain import Domain
from policies.common.rules import Rules
from policies.default.eager import Eager
from policies.default.random_choice import RandomChoice
from policies.learning.recipes import recipe_for
from policies.manager import Manager
from policies.models.folder import DEFAULT_POLICY, SHIPPED, ModelFolder
from policies.models.policy import Model, Policy, load_model, load_policy
from simulator_client.environments import find_environment
from simulator_client.evaluation import Scores, evaluate
from simulator_client.runner import LocalPartner
from simulator_client.simulation import Episode, Simulation

FITTED = "fitted"
"""The environment whose noise is fitted to the DSTC2 training calls."""
EAGER_TRACKED, RANDOM_TRACKED = "eager-tracked", "random-tracked"
_TRACKED_RULES: dict[str, type[Rules]] = {EAGER_TRACKED: Eager, RANDOM_TRACKED: RandomChoice}
"""Rules that are run on the default model's tracker."""
FOCUS_DQN = "focus-dqn"
"""The default model's actions and policy recipe on the focus tracker."""

_CURVE_POINTS = 20

Setting = tuple[str, str]
"""A domain and an environment."""


class Run(Struct, frozen=True):
    system: str
    """A policy's name, or `algorithm-features` for one to train in the first of `settings`."""
    settings: tuple[Setting, ...]
    """Where it is tested."""
    test_dialogues: int
    train_dialogues: int = 0
    seed: int = 0


class Result(Struct):
    run: Run
    scores: list[Scores]
    """One for each setting."""
    curve: list[tuple[int, float]] = []
    """Success in per cent while training, exploration included, against dialogues played."""
    training_seconds: float = 0.0
    inputs: int = 0
    parameters: int = 0


def run_key(run: Run, data: Path | None) -> str:
    """Changes with whatever would change the result: code, libraries, data and model."""
    uses_model = run.system in (DEFAULT_POLICY, *_TRACKED_RULES)
    inputs = [
        run,
        code_digest(),
        _library_versions(),
        data and data_digest(data),
        uses_model and _default_model().digest,
    ]
    return hashlib.sha256(msgspec.json.encode(inputs)).hexdigest()[:16]


@cache
def _library_versions() -> list[str]:
    return [platform.python_version(), *map(version, ("numpy", "torch"))]


def perform(run: Run, data: Path | None) -> Result:
    result = Result(run, [])
    policy = _train(run, data, result) if run.train_dialogues else None
    for setting in run.settings:
        simulation = _simulation(setting, data)
        partner = LocalPartner(_manager(run.system, policy, simulation.domain))
        result.scores.append(evaluate(simulation, partner, run.test_dialogues, run.seed))
    return result


def _manager(system: str, trained: Policy | None, domain: Domain) -> Manager:
    if system in _TRACKED_RULES:
        rules = _TRACKED_RULES[system](domain)
        return Manager(_default_model().tracker(domain), rules, rules)
    return (trained or load_policy(system, ModelFolder(SHIPPED))).manager(domain)


def _train(run: Run, data: Path | None, result: Result) -> Policy:
    if run.system == FOCUS_DQN:
        return train_on_focus(data, run.train_dialogues, run.seed).model
    algorithm, features = _parts(run)
    simulation, began = _simulation(run.settings[0], data), time.process_time()
    trainee = Trainee(recipe_for(features, algorithm), simulation, run.seed)
    arenas = [trainee.arena(simulation)]
    result.curve = _curve(trainee.train(run.train_dialogues, lambda: arenas))
    result.training_seconds = time.process_time() - began
    result.inputs = trainee.learner.features.size
    result.parameters = sum(p.numel() for p in trainee.learner.networks["actor"].parameters())
    return trainee.model


def _curve(rounds: Iterable[list[Episode]]) -> list[tuple[int, float]]:
    wins = [bool(e.outcome and e.outcome.success) for episodes in rounds for e in episodes]
    step = max(1, len(wins) // _CURVE_POINTS)
    return [(end, 100 * fmean(wins[end - step : end])) for end in range(step, len(wins) + 1, step)]


def _parts(run: Run) -> tuple[str, str]:
    algorithm, _, features = run.system.partition("-")
    return ("dqn", "rich") if run.system == FOCUS_DQN else (algorithm, features)


@cache
def _default_model() -> Model:
    return load_model(ModelFolder(SHIPPED).find(DEFAULT_POLICY))


def _simulation(setting: Setting, data: Path | None) -> Simulation:
    domain, environment = setting
    if environment == FITTED and data:
        environment = f"fitted:{find_file(data, DSTC2_CALLS)}#train"
    return Simulation(domain_or_stand_in(data, domain), find_environment(environment))


def scaled(run: Run, scale: float) -> Run:
    return replace(
        run,
        test_dialogues=max(1, round(run.test_dialogues * scale)),
        train_dialogues=run.train_dialogues and max(1, round(run.train_dialogues * scale)),
    )
