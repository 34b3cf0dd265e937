"""What every handwritten policy has."""

from abc import abstractmethod
from collections.abc import Sequence

from policies.common.action_set import ActionSet
from policies.common.decisions import Decisions, Exploration
from policies.common.situation import Situation


class Rules(ActionSet):
    """An action set that also chooses among its actions."""

    tracker: str

    @abstractmethod
    def decide(self, situation: Situation) -> str:
        """The name of the action to take."""

    def choose(self, situations: Sequence[Situation], exploration: Exploration) -> Decisions:
        return Decisions([self.index[self.decide(situation)] for situation in situations])
