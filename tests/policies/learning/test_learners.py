import numpy as np
import pytest
import torch

from askback.training.rounds import Trainee
from dialogue_core.domain_folder import load_domain
from policies.learning.a2c import advantages
from policies.learning.dqn import q_targets
from policies.learning.pool import Pool
from policies.learning.recipes import recipe_for
from policies.learning.steps import Steps
from simulator_client.environments import ENVIRONMENTS
from simulator_client.simulation import Simulation
from tests.talking import score

LAST = torch.tensor([False, True, True])
REWARDS = torch.tensor([1.0, 2.0, 3.0])


def test_advantages_without_traces_are_weighted_temporal_differences():
    values, ratios = torch.tensor([4.0, 2.0, 100.0]), torch.tensor([0.5, 7.0, 1.0])
    gains = advantages(values, REWARDS, LAST, ratios, discount=0.5, decay=0.0)
    assert gains.tolist() == [0.5 * (1 + 1 - 4), 2 - 2, 3 - 100]


def test_advantages_with_full_traces_are_returns_less_values():
    values = torch.tensor([4.0, 8.0, 100.0])
    gains = advantages(values, REWARDS, LAST, torch.ones(3), discount=0.5, decay=1.0)
    assert gains.tolist() == [1 + 0.5 * 2 - 4, 2 - 8, 3 - 100]


@pytest.mark.parametrize(("taken", "first"), [(1, 1 + 0.5 * 2), (0, 1 + 0.5 * 10)])
def test_q_targets_follow_an_episode_only_while_it_was_greedy(taken, first):
    online = torch.tensor([[0.0, 0.0], [0.0, 1.0], [0.0, 0.0]])
    target = torch.tensor([[50.0, 50.0], [99.0, 10.0], [50.0, 50.0]])  # 99 is a decoy.
    actions = torch.tensor([0, taken, 0])
    assert q_targets(online, target, actions, REWARDS, LAST, 0.5, 1.0).tolist() == [first, 2, 3]


def test_the_pool_keeps_and_gives_only_whole_recent_episodes():
    pool = Pool(capacity=10, seed=0)
    for number, length in enumerate([4, 3, 2, 4]):
        ids, flags = np.full(length, number), np.ones((length, 1), bool)
        pool.add(Steps(flags, flags, ids, ids, np.arange(length), np.arange(length) == length - 1))
    batches = pool.sample(size=6, count=6)
    assert {number for batch in batches for number in batch.actions} == {1, 2, 3}
    for batch in batches:
        assert batch.last[-1]
        assert (batch.rewards == 0).tolist() == np.roll(batch.last, 1).tolist()


def trained(features, algorithm, environment, dialogues, seed=0):
    simulation = Simulation(load_domain(), ENVIRONMENTS[environment])
    trainee = Trainee(recipe_for(features, algorithm), simulation, seed)
    arenas = [trainee.arena(simulation)]
    for _ in trainee.train(dialogues, lambda: arenas):
        pass
    return trainee.model


@pytest.mark.parametrize(
    ("features", "algorithm", "environment", "dialogues"),
    [
        *((f, a, "ser-15", 1200) for f in ("bs", "dip", "binaux") for a in ("a2c", "dqn")),
        ("nbest", "dqn", "dstc2-none", 3000),
    ],
)
def test_each_learner_learns(features, algorithm, environment, dialogues):
    before, after = (
        score(trained(features, algorithm, environment, count), load_domain(), environment, 300)
        for count in (0, dialogues)
    )
    assert after.reward > before.reward + 5
    assert after.success > 80


def test_a_dip_policy_runs_in_another_domain():
    model = trained("dip", "dqn", "ser-15", 1200)
    assert score(model, load_domain("tourist"), "ser-0", 300).success > 60


@pytest.mark.parametrize("algorithm", ["a2c", "dqn"])
def test_equal_seeds_give_equal_weights(algorithm):
    first, again, other = (
        torch.nn.utils.parameters_to_vector(
            trained("bs", algorithm, "ser-15", 100, seed).networks.parameters()
        )
        for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
