"""BS, PyDial's full belief vector: 268 features on CamRestaurants."""

from dialogue_core.acts import DONTCARE
from dialogue_core.state import METHODS
from policies.common.feature_set import FeatureSet, Vocabulary
from policies.common.layout import Layout, family
from policies.common.situation import Situation

_DISCOURSE_ACTS = ("ack", "hello", "repeat", "silence", "thankyou")
_PYDIAL_METHODS = (*METHODS, "restart")
_SUMMARY_DEPTHS = range(1, 6)
_SUMMARY = ("none", "one", "few", "many", "discriminable")

METHOD_AND_DISCOURSE = (
    *family("method", _PYDIAL_METHODS),
    *family("discourse", (*_DISCOURSE_ACTS, "none")),
)


def method_and_discourse(situation: Situation) -> list[float]:
    """The method belief, this turn's discourse acts, and the rest of its mass."""
    discourse = [situation.evidence.kinds.get(kind, 0.0) for kind in _DISCOURSE_ACTS]
    method = [situation.state.method.get(name, 0.0) for name in _PYDIAL_METHODS]
    return [*method, *discourse, max(0.0, 1 - sum(discourse))]


class FullBelief(FeatureSet):
    uses_values = True

    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        self._positions: dict[str, dict[str, int]] = {}
        self._blank: list[float] = []
        names: list[str] = []
        for slot, values in vocabulary.items():
            self._positions[slot] = {
                value: len(self._blank) + offset
                for offset, value in enumerate([*values, "", DONTCARE])
            }
            self._blank += [0.0] * len(values) + [1.0, 0.0]
            names += (*family(f"goal.{slot}", values), f"unstated.{slot}", f"dontcare.{slot}")
        names += (*METHOD_AND_DISCOURSE, *family("requested", self.domain.slots))
        names += family("system", ("canthelp", "offer"))
        for depth in _SUMMARY_DEPTHS:
            names += family(f"matches.{depth}", _SUMMARY)
        return Layout(tuple(names))

    def encode(self, situation: Situation) -> list[float]:
        state, said = situation.state, situation.evidence.context.kinds
        row = self._blank.copy()
        for slot, belief in state.goals.items():
            if positions := self._positions.get(slot):
                row[positions[""]] = situation.leaders[slot].unstated
                for value, p in belief.items():
                    if value in positions:
                        row[positions[value]] = p
        row += method_and_discourse(situation)
        row += [state.requested.get(slot, 0.0) for slot in self.domain.slots]
        row += ("canthelp" in said, "offer" in said)

        surest_first = tuple(situation.constraints.items())
        for depth in _SUMMARY_DEPTHS:
            matches = self.actions.search(surest_first[:depth])
            count = matches.count
            row += (count == 0, count == 1, 2 <= count <= 4, count > 4, matches.discriminable)
        return row
