"""Scores a policy over fresh dialogues."""

import math
import time
from collections.abc import Callable, Iterator
from statistics import fmean, pstdev

from msgspec import Struct

from simulator_client.runner import Partner, play
from simulator_client.simulation import Episode, Simulation

_GROUP = 128
_Z95 = 1.96


class Scores(Struct, frozen=True):
    """Means, each with its 95% confidence interval."""

    dialogues: int
    success: float
    """Per cent."""
    success_interval: tuple[float, float]
    reward: float
    reward_interval: tuple[float, float]
    turns: float
    turns_interval: tuple[float, float]
    false_statements: int
    dialogues_per_cpu_second: float
    """Of this process."""


def play_fresh(
    simulation: Simulation, partner: Partner, dialogues: int, seed: int
) -> Iterator[Episode]:
    for start in range(0, dialogues, _GROUP):
        episodes = [simulation.start(seed, n) for n in range(start, min(start + _GROUP, dialogues))]
        play(episodes, partner)
        yield from episodes


def evaluate(
    simulation: Simulation,
    partner: Partner,
    dialogues: int,
    seed: int,
    on_episode: Callable[[Episode], object] = lambda _: None,
) -> Scores:
    began, outcomes = time.process_time(), []
    for episode in play_fresh(simulation, partner, dialogues, seed):
        assert episode.outcome
        outcomes.append(episode.outcome)
        on_episode(episode)
    seconds = max(time.process_time() - began, 1e-9)
    success = fmean(outcome.success for outcome in outcomes)
    return Scores(
        dialogues,
        100 * success,
        wilson_interval(success, dialogues),
        *_mean_and_interval([outcome.reward for outcome in outcomes]),
        *_mean_and_interval([outcome.turns for outcome in outcomes]),
        sum(outcome.false_statements for outcome in outcomes),
        dialogues / seconds,
    )


def _mean_and_interval(numbers: list[float]) -> tuple[float, tuple[float, float]]:
    mean = fmean(numbers)
    margin = _Z95 * pstdev(numbers) / math.sqrt(max(len(numbers) - 1, 1))
    return mean, (mean - margin, mean + margin)


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """In per cent. Unlike the normal interval it stays honest near 100."""
    weight = _Z95**2 / count
    centre = (share + weight / 2) / (1 + weight)
    margin = _Z95 * math.sqrt(share * (1 - share) / count + weight / count / 4) / (1 + weight)
    return max(0.0, 100 * (centre - margin)), min(100.0, 100 * (centre + margin))
