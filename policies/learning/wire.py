"""How a network's decision travels from a training service to the job that learns from it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from policies.common.decisions import Decisions, NetworkPass


class Decision(Struct):
    action: int
    likelihood: float
    features: bytes
    """Little-endian 32-bit floats."""
    mask: bytes


def pack(decisions: Decisions, position: int) -> Decision | None:
    """None for rules, which have nothing to learn."""
    if not (network_pass := decisions.network_pass):
        return None
    return Decision(
        decisions.actions[position],
        float(network_pass.likelihoods[position]),
        network_pass.features[position].astype("<f4", copy=False).tobytes(),
        network_pass.masks[position].tobytes(),
    )


def unpack(decisions: Sequence[Decision]) -> Decisions:
    features = np.frombuffer(b"".join(d.features for d in decisions), "<f4")
    masks = np.frombuffer(b"".join(d.mask for d in decisions), np.bool_).reshape(len(decisions), -1)
    likelihoods = np.array([decision.likelihood for decision in decisions], np.float32)
    no_scores = np.zeros(masks.shape, np.float32)
    network_pass = NetworkPass(
        (), features.reshape(len(decisions), -1), masks, no_scores, likelihoods
    )
    return Decisions([decision.action for decision in decisions], network_pass)
