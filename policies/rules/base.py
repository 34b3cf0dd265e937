"""What every handwritten policy has."""

from abc import abstractmethod
from collections.abc import Sequence

from policies.actions.base import ActionSet
from policies.choices import Choices, Exploration
from policies.situation import Situation


class Rules(ActionSet):
    """An action set that also chooses among its actions."""

    tracker: str

    @abstractmethod
    def decide(self, situation: Situation) -> str:
        """The name of the action to take."""

    def choose(self, situations: Sequence[Situation], exploration: Exploration) -> Choices:
        return Choices([self.index[self.decide(situation)] for situation in situations])
