"""The simulator as a Gymnasium environment, for RL libraries other than ours."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from dialogue_core.domain_folder import DEFAULT_DOMAIN, load_domain
from dialogue_core.state import SearchState
from dialogue_torch.arrays import Flags, Floats
from policies.common.decisions import Decisions, observe
from policies.learning.recipes import recipe_for
from policies.manager import Stage
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from policies.registry import ACTION_SETS, FEATURE_SETS
from policies.trackers.focus import FOCUS_TRACKERS
from simulator_client.environments import find_environment
from simulator_client.simulation import Simulation

_FEATURE_BOUND = 10.0


class DialogueEnv(gymnasium.Env[Floats, np.int64]):
    """A step is one system turn. Its reward is -1, plus the judge's verdict at the end.

    A masked action is taken as the first allowed one, so libraries that know no masks can run too.
    """

    def __init__(
        self, domain: str | Path = DEFAULT_DOMAIN, env: str = "ser-15", features: str = "bs"
    ) -> None:
        loaded, recipe = load_domain(domain), recipe_for(features)
        self._simulation = Simulation(loaded, find_environment(env))
        actions = ACTION_SETS[recipe.actions](loaded)
        vocabulary = {slot: list(loaded.values(slot)) for slot in loaded.informable}
        self._features = FEATURE_SETS[features](actions, vocabulary)
        if recipe.tracker in FOCUS_TRACKERS:
            self._stage = Stage(FOCUS_TRACKERS[recipe.tracker], actions)
        else:
            from policies.models.policy import load_model  # Only this needs torch.

            self._stage = Stage(
                load_model(ModelFolder().find(DEFAULT_POLICY)).tracker(loaded), actions
            )
        self.action_names = actions.names
        self.action_space = spaces.Discrete(len(actions.names))
        self.observation_space = spaces.Box(-_FEATURE_BOUND, _FEATURE_BOUND, (self._features.size,))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = self._simulation.start(int(self.np_random.integers(2**62)), 0)
        self._state = SearchState()
        return self._listen(), {"action_mask": self.action_masks()}

    def step(self, action: np.int64) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        index = int(action if self._mask[action] else self._mask.argmax())
        (acts,) = self._stage.speak(self._situations, Decisions([index]))
        self._episode.answer(acts)
        if not (outcome := self._episode.outcome):
            return self._listen(), -1.0, False, False, {"action_mask": self.action_masks()}
        truncated = self._episode.timed_out
        info = {"action_mask": self.action_masks(), "is_success": outcome.success}
        reward = outcome.reward + outcome.turns - 1
        return self._observation.copy(), reward, not truncated, truncated, info

    def action_masks(self) -> Flags:
        """Which actions are allowed now, under the name that sb3-contrib looks for."""
        return np.array(self._mask)

    def _listen(self) -> Floats:
        self._situations = self._stage.listen([self._state], [self._episode.exchanges[-1].heard])
        features, masks = observe(
            self._features, self._situations, self._simulation.environment.masks
        )
        observation: Floats = features[0]
        self._observation, self._mask = observation, masks[0]
        return observation.copy()


gymnasium.register("askback/Dialogue-v0", entry_point=f"{__name__}:DialogueEnv")
