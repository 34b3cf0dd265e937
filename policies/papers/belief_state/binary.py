"""BinLin and BinAux: one bit a slot. They have 4 and 13 features on CamRestaurants."""

from policies.common.feature_set import FeatureSet, Vocabulary
from policies.common.layout import Layout, family
from policies.common.situation import NO_LEADERS, Situation


class BinLin(FeatureSet):
    """Whether each slot's likeliest entry is a value."""

    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        return Layout(family("filled", self.domain.informable))

    def encode(self, situation: Situation) -> list[float]:
        leaders = (situation.leaders.get(slot, NO_LEADERS) for slot in self.domain.informable)
        return [lead.p > lead.unstated for lead in leaders]


class BinAux(BinLin):
    """Also whether each slot is requested."""

    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        return Layout(super().lay_out(vocabulary).general + family("requested", self.domain.slots))

    def encode(self, situation: Situation) -> list[float]:
        requested = situation.state.requested
        return super().encode(situation) + [
            requested.get(slot, 0.0) > 0.5 for slot in self.domain.slots
        ]
