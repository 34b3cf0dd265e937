from statistics import fmean

import numpy as np
import pytest
from msgspec.structs import replace

from askback.experiments.benchmark import HEADLINE, PYDIAL_FIGURES
from askback.public_data import real_domain
from dialogue_core.domain_folder import load_domain
from policies.common.decisions import REFLEX
from simulator_client.environments import ENVIRONMENTS
from simulator_client.runner import REWARD_SCALE, LocalPartner, collect_steps, play
from simulator_client.simulation import Simulation
from tests.talking import score, shipped


def test_handcrafted_scores_about_as_it_does_in_pydial(data):
    ours = [score(shipped("handcrafted"), real_domain(data, d), env, 1000) for d, env in HEADLINE]
    success, reward = zip(*(PYDIAL_FIGURES[setting] for setting in HEADLINE), strict=True)
    assert fmean(scores.success for scores in ours) == pytest.approx(fmean(success), abs=1)
    assert fmean(scores.reward for scores in ours) == pytest.approx(fmean(reward), abs=0.5)


def test_equal_seeds_give_equal_scores():
    first, again, other = (
        replace(
            score(shipped("default"), load_domain(), "pydial-6", 200, seed),
            dialogues_per_cpu_second=0,
        )
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_perfect_score_still_has_an_interval():
    scores = score(shipped("handcrafted"), load_domain(), "ser-0", 20)
    assert scores.success == 100
    assert scores.success_interval == pytest.approx((83.9, 100), abs=0.1)


def test_the_rewards_of_an_episodes_steps_add_up_to_its_own():
    simulation = Simulation(load_domain(), ENVIRONMENTS["ser-45"])
    episodes = [simulation.start(0, number) for number in range(200)]
    waves = play(episodes, LocalPartner(shipped("default").manager(simulation.domain)))
    steps = collect_steps(episodes, waves)
    totals = np.diff(steps.rewards.cumsum(dtype=float)[steps.last], prepend=0) * REWARD_SCALE
    for episode, total, first in zip(episodes, totals, waves[0].decisions.actions, strict=True):
        # A reflex before the first decision costs a turn that no decision is blamed for.
        blameless = first == REFLEX
        assert total == pytest.approx(episode.outcome.reward + blameless, abs=1e-3)
