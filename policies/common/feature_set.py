"""What every feature set has."""

from abc import ABC, abstractmethod

from policies.common.action_set import ActionSet
from policies.common.layout import Layout
from policies.common.situation import Situation

Vocabulary = dict[str, list[str]]


class FeatureSet(ABC):
    fits_any_domain = False
    """Whether its columns are the same in every domain, apart from the number of slots."""
    uses_values = False
    """Whether it has a feature for each value."""

    def __init__(self, actions: ActionSet, vocabulary: Vocabulary) -> None:
        self.actions = actions
        self.domain = actions.domain
        self.layout = self.lay_out(vocabulary)
        self.names = self.layout.names(self.domain.search)
        self.size = len(self.names)

    @abstractmethod
    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        """Name the columns. Once released, a column keeps its name and its meaning."""

    @abstractmethod
    def encode(self, situation: Situation) -> list[float]: ...


def one_hot(position: int, size: int) -> list[float]:
    """A position past the end counts as the last."""
    row = [0.0] * size
    row[min(position, size - 1)] = 1.0
    return row
