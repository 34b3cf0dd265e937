"""The deep-Q paper's state, with its three best SLU hypotheses: 254 features on DSTC2's ontology.

The paper gives the sizes of the blocks and not their contents, which are our reconstruction.
"""

from dialogue.acts import BARE_USER_KINDS, DONTCARE, THIS, VALUED_USER_KINDS
from dialogue.state import METHODS
from policies.actions.composite import NAMED_DETAILS
from policies.features.base import FeatureSet, Vocabulary
from policies.situation import NO_LEADERS, Situation

_HYPOTHESES = 3


class NBestFeatures(FeatureSet):
    def prepare(self, vocabulary: Vocabulary) -> None:
        named = self.domain.informable + self.domain.details[:NAMED_DETAILS]
        # One more position stands for any further detail.
        self._slots = {
            slot: named.index(slot) if slot in named else len(named) for slot in self.domain.slots
        }
        self._slot_count = len(named) + 1
        positions = range(self._slot_count)
        indicators = [
            *((kind, -1, False) for kind in ("", *BARE_USER_KINDS)),
            ("inform", -1, True),
            *(("request", slot, False) for slot in positions),
            *(
                (kind, slot, anything)
                for kind in VALUED_USER_KINDS
                for slot in positions
                for anything in (False, True)
            ),
        ]
        self._indicators = {indicator: index for index, indicator in enumerate(indicators)}
        tracked = len(self.domain.informable) + 1 + len(METHODS) + self._slot_count
        self.size = tracked + _HYPOTHESES * len(indicators) + 1

    def encode(self, situation: Situation) -> list[float]:
        state, evidence = situation.state, situation.evidence
        row = [situation.leaders.get(slot, NO_LEADERS).p for slot in self.domain.informable]
        row.append(evidence.kinds.get(THIS, 0.0))
        row += [state.method.get(method, 0.0) for method in METHODS]
        start = len(row)
        row += [0.0] * (self.size - start)
        for slot, p in state.requested.items():
            position = start + self._slots[slot]
            row[position] = max(row[position], p)

        start += self._slot_count
        for hypothesis in evidence.heard.nbest[:_HYPOTHESES]:
            if not hypothesis.acts:
                row[start] = hypothesis.score
            for act in hypothesis.acts:
                key = (act.kind, self._slots.get(act.slot, -1), act.value == DONTCARE)
                if key in self._indicators:
                    row[start + self._indicators[key]] = hypothesis.score
            start += len(self._indicators)
        row[-1] = situation.matches.count / (situation.matches.count + 1)
        return row
