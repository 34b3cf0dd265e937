"""Reinforcement learning in rounds: play with the current weights, then learn from the episodes."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
from torch import nn

from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_torch.torchscript import compile_networks, to_archive
from policies.common.decisions import Exploration
from policies.learning import LEARNERS
from policies.learning.networks import widen
from policies.learning.recipes import Recipe
from policies.learning.steps import join
from policies.models.manifest import MANIFEST_FILE, Manifest, Needs
from policies.models.policy import Model, features_for
from policies.registry import FEATURE_SETS
from policies.trackers.columns import LAYOUT, TrackerLayout
from simulator_client.runner import LocalPartner, Partner, collect_steps, play
from simulator_client.simulation import Episode, Simulation

_MOST_VALUE_INPUTS = 5000
_MOST_ACTIONS = 5000

Arena = tuple[Simulation, Partner]


class Trainee:
    """A model in training. `model` always has the learner's latest weights."""

    def __init__(
        self,
        recipe: Recipe,
        simulation: Simulation,
        seed: int,
        tracker: nn.Module | None = None,
        tracker_inputs: TrackerLayout = LAYOUT,
    ) -> None:
        if recipe.algorithm not in LEARNERS:
            raise InputError(unknown("algorithm", recipe.algorithm, LEARNERS))
        needs = _needs(recipe, simulation.domain)
        features = features_for(recipe.features, recipe.actions, needs, simulation.domain)
        if len(features.actions.names) > _MOST_ACTIONS:
            raise InputError(f"{recipe.features} would need over {_MOST_ACTIONS} actions here")
        manifest = Manifest(
            algorithm=recipe.algorithm,
            features=recipe.features,
            actions=recipe.actions,
            tracker=recipe.tracker,
            inputs=features.layout,
            outputs=features.actions.layout,
            tracker_inputs=tracker_inputs if tracker else None,
            hidden=recipe.hidden,
            masks=simulation.environment.masks,
            domain=needs,
            recipe=msgspec.to_builtins(recipe),
            seed=seed,
        )
        self.learner = LEARNERS[recipe.algorithm](recipe, features, seed)
        networks = self.learner.networks | ({"tracker": tracker} if tracker else {})
        self.model = Model("trainee", manifest, compile_networks(networks))
        self._seed = seed

    def start_from(self, model: Model) -> None:
        """It may be an older one, which knows only some of today's features and actions."""
        old, new = model.manifest, self.model.manifest
        if old.algorithm != "dqn" or old.features != new.features:
            raise InputError(f"{model.label} is no DQN on the same features; choose another --base")
        weights = model.network("actor").state_dict()
        self.learner.start_from_q_values(
            widen(weights, (old.inputs, new.inputs), (old.outputs, new.outputs))
        )

    def arena(self, simulation: Simulation) -> Arena:
        """A place to play in this process."""
        return simulation, LocalPartner(self.model.manager(simulation.domain))

    def archive(self) -> bytes:
        manifest = msgspec.json.encode(self.model.manifest)
        return to_archive(self.model.networks, {MANIFEST_FILE: manifest})

    def train(
        self, dialogues: int, arenas: Callable[[], Sequence[Arena]]
    ) -> Iterator[list[Episode]]:
        """Yields each round's episodes. `arenas` says, before each round, where to play it."""
        recipe, played = self.learner.recipe, 0
        while played < dialogues:
            progress, places = played / dialogues, arenas()
            size = -(-min(recipe.round_size, dialogues - played) // len(places))
            finished, steps = [], []
            for simulation, partner in places:
                # Negative numbers keep training dialogues apart from those of any evaluation.
                episodes = [simulation.start(self._seed, -1 - played - n) for n in range(size)]
                seed = (self._seed % 2**20 << 40) + (played << 10)
                exploration = Exploration(recipe.epsilon(progress), self.learner.samples, seed)
                steps.append(collect_steps(episodes, play(episodes, partner, exploration)))
                finished += episodes
                played += size
            self.learner.learn(join(steps), progress)
            yield finished


def _needs(recipe: Recipe, domain: Domain) -> Needs | None:
    features = FEATURE_SETS[recipe.features]
    if features.fits_any_domain:
        return None
    values = {slot: list(domain.values(slot)) for slot in domain.informable if features.uses_values}
    if sum(map(len, values.values())) > _MOST_VALUE_INPUTS:
        raise InputError(
            f"{recipe.features} has an input for each value, and {domain.name} has over "
            f"{_MOST_VALUE_INPUTS} values; choose features that fit any domain"
        )
    return Needs(domain.name, {name: slot.role for name, slot in domain.slots.items()}, values)
