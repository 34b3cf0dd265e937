"""A policy, handwritten or from a model file, ready to be put to work in a domain."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
from torch import nn

from dialogue_core.acts import NAME, Act, Heard, Hypothesis
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_core.state import SearchState
from dialogue_torch.arrays import Floats
from dialogue_torch.torchscript import Runner, from_archive
from policies.common.decisions import NetworkChooser
from policies.common.feature_set import FeatureSet
from policies.manager import Manager
from policies.models.folder import ModelFolder, ModelPath
from policies.models.manifest import LEARNED, Manifest, Needs, read_manifest
from policies.registry import ACTION_SETS, FEATURE_SETS, RULES
from policies.trackers import Tracker
from policies.trackers.focus import FOCUS_TRACKERS
from policies.trackers.learned import LearnedTracker


class Policy(Protocol):
    label: str
    """What replies call it: `name@version`, or the name of the rules."""
    digest: str
    """A hash of its content."""

    def manager(self, domain: Domain) -> Manager:
        """Raises `InputError`, with the reason, if the policy does not fit the domain."""


class RulePolicy:
    def __init__(self, name: str) -> None:
        self.label = self.digest = name

    def manager(self, domain: Domain) -> Manager:
        rules = RULES[self.label](domain)
        return Manager(FOCUS_TRACKERS[rules.tracker], rules, rules)


class Model:
    """Networks, with the manifest that says how to use them."""

    def __init__(
        self, label: str, manifest: Manifest, networks: nn.Module, digest: str = ""
    ) -> None:
        self.label = label
        self.digest = digest
        self.manifest = manifest
        self.networks = networks

    def manager(self, domain: Domain) -> Manager:
        try:
            manifest = self.manifest
            features = features_for(manifest.features, manifest.actions, manifest.domain, domain)
            actor: Callable[[Floats], Sequence[Floats]] = Runner(self.network("actor"))
            if features.fits_any_domain and not domain.search:
                actor = partial(_without_slots, actor, manifest)
            chooser = NetworkChooser(
                features, actor, manifest.inputs, manifest.outputs, manifest.masks
            )
            manager = Manager(self.tracker(domain), features.actions, chooser)
            # A trial turn finds out weights that don't match the manifest before a user does.
            trial = (Act("inform", NAME, domain.catalogue.names[0]), Act("request", NAME))
            manager.take_turns([SearchState()], [Heard([Hypothesis(trial, 1.0)])])
        except (RuntimeError, AttributeError, ValueError) as error:
            reason = str(error).strip().splitlines()[-1]
            raise InputError(f"{self.label} does not fit {domain.name}: {reason}") from None
        return manager

    def network(self, name: str) -> nn.Module:
        network: nn.Module = getattr(self.networks, name)
        return network

    def tracker(self, domain: Domain) -> Tracker:
        if known := self.manifest.tracker_inputs:
            return LearnedTracker(domain, Runner(self.network("tracker")), known)
        return FOCUS_TRACKERS[self.manifest.tracker]


def _without_slots(
    actor: Callable[[Floats], Sequence[Floats]], manifest: Manifest, features: Floats
) -> Sequence[Floats]:
    """A shared network needs a slot to pool over, and takes one of all zeros for padding."""
    (scores,) = actor(np.pad(features, ((0, 0), (0, len(manifest.inputs.per_slot)))))
    return [scores[:, : len(manifest.outputs.general)]]


def features_for(features: str, actions: str, needs: Needs | None, domain: Domain) -> FeatureSet:
    if needs:
        needs.check(domain)
    return FEATURE_SETS[features](ACTION_SETS[actions](domain), needs.values if needs else {})


def load_model(file: ModelPath) -> Model:
    try:
        archive = file.path.read_bytes()
        manifest = read_manifest(archive)
        for what, name, known in (
            ("feature set", manifest.features, list(FEATURE_SETS)),
            ("action set", manifest.actions, list(ACTION_SETS)),
            ("tracker", manifest.tracker, [*FOCUS_TRACKERS, LEARNED]),
        ):
            if name not in known:
                raise InputError(f"it needs an {unknown(what, name, known)}")
        digest = hashlib.sha256(archive).hexdigest()[:12]
        return Model(file.label, manifest, from_archive(archive), digest)
    except OSError as error:
        raise InputError(f"{file.label} cannot be read: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{file.label} is rejected: {error}") from None


def load_policy(reference: str, folder: ModelFolder) -> Policy:
    return RulePolicy(reference) if reference in RULES else load_model(folder.find(reference))
