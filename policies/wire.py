"""How a network's decision travels from a training service to the job that learns from it."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from policies.choices import Choices, Grounds


class Decision(Struct):
    action: int
    likelihood: float
    features: bytes
    """Little-endian 32-bit floats."""
    mask: bytes


def pack(choices: Choices, position: int) -> Decision | None:
    """None for rules, which have nothing to learn."""
    if not (grounds := choices.grounds):
        return None
    return Decision(
        choices.actions[position],
        float(grounds.likelihoods[position]),
        grounds.features[position].astype("<f4", copy=False).tobytes(),
        grounds.masks[position].tobytes(),
    )


def unpack(decisions: Sequence[Decision]) -> Choices:
    features = np.frombuffer(b"".join(d.features for d in decisions), "<f4")
    masks = np.frombuffer(b"".join(d.mask for d in decisions), np.bool_).reshape(len(decisions), -1)
    likelihoods = np.array([decision.likelihood for decision in decisions], np.float32)
    no_scores = np.zeros(masks.shape, np.float32)
    grounds = Grounds(features.reshape(len(decisions), -1), masks, no_scores, likelihoods)
    return Choices([decision.action for decision in decisions], grounds)
