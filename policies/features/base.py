"""What every feature set has."""

from abc import ABC, abstractmethod

from policies.actions.base import ActionSet
from policies.situation import Situation

Vocabulary = dict[str, list[str]]


class FeatureSet(ABC):
    shared_shape: tuple[int, int] | None = None
    """For a set that fits any domain: the width of its general part, which comes first, and of
    each search slot's part."""
    uses_values = False
    """Whether it has a feature for each value."""

    size: int

    def __init__(self, actions: ActionSet, vocabulary: Vocabulary) -> None:
        self.actions = actions
        self.domain = actions.domain
        if self.shared_shape:
            self.size = self.shared_shape[0] + self.shared_shape[1] * len(self.domain.search)
        self.prepare(vocabulary)

    @abstractmethod
    def prepare(self, vocabulary: Vocabulary) -> None:
        """Work out what depends on the domain alone, `size` included."""

    @abstractmethod
    def encode(self, situation: Situation) -> list[float]: ...


def one_hot(position: int, size: int) -> list[float]:
    """A position past the end counts as the last."""
    row = [0.0] * size
    row[min(position, size - 1)] = 1.0
    return row
