import re
import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from tests.conftest import ROOT

ENVIRONMENT = "simulator_client.gym_env:askback/Dialogue-v0"


@pytest.mark.parametrize("features", ["bs", "dip", "binaux", "nbest", "rich"])
def test_it_passes_gymnasiums_checker(features):
    check_env(gymnasium.make(ENVIRONMENT, features=features).unwrapped)


def test_rewards_add_up_to_the_judges():
    environment = gymnasium.make(ENVIRONMENT, domain="tourist", env="pydial-1", features="rich")
    successes = 0
    for seed in range(30):
        _, info = environment.reset(seed=seed)
        rewards, over = [], False
        while not over:
            _, reward, ended, cut, info = environment.step(info["action_mask"].argmax())
            rewards.append(reward)
            over = ended or cut
        assert sum(rewards) == 20 * info["is_success"] - len(rewards)
        successes += info["is_success"]
    assert successes > 0


def test_only_a_dialogue_that_the_limit_cuts_off_is_truncated(tmp_path):
    def play(max_turns):
        path = tmp_path / f"{max_turns}.toml"
        path.write_text(f"max_turns = {max_turns}")
        environment = gymnasium.make(ENVIRONMENT, env=str(path))
        _, info = environment.reset(seed=0)
        turns, terminated, truncated = 0, False, False
        while not (terminated or truncated):
            _, _, terminated, truncated, info = environment.step(info["action_mask"].argmax())
            turns += 1
        return turns, terminated, truncated

    length, *ending = play(200)
    assert ending == [True, False]
    assert play(length) == (length, True, False)
    assert play(length - 1) == (length - 1, False, True)


def test_the_manuals_example_learns_with_an_outside_library():
    manual = (ROOT / "docs" / "simulator.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.S)
    printed = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, check=True
    ).stdout
    assert float(printed.split()[-1]) > 8
