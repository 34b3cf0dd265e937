"""The deep-Q paper's state, with its three best SLU hypotheses: 254 features on DSTC2's ontology.

The paper gives the sizes of the blocks and not their contents, which are our reconstruction.
"""

from itertools import product

from dialogue_core.acts import DONTCARE, THIS
from dialogue_core.state import METHODS
from policies.common.feature_set import FeatureSet, Vocabulary
from policies.common.layout import Layout, family
from policies.common.situation import NO_LEADERS, Situation
from policies.papers.deep_q.composite_actions import NAMED_DETAILS

_HYPOTHESES = 3
_FURTHER_DETAILS = "*"
# DSTC2's acts, whatever askback has gained since.
_BARE_KINDS = (
    "ack", "affirm", "bye", "hello", "help", "negate", "null",
    "repeat", "reqalts", "reqmore", "restart", "silence", "thankyou",
)  # fmt: skip
_VALUED_KINDS = ("inform", "deny", "confirm")


class NBestFeatures(FeatureSet):
    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        named = self.domain.informable + self.domain.details[:NAMED_DETAILS]
        slots = (*named, _FURTHER_DETAILS)
        self._slots = {slot: slot if slot in named else slots[-1] for slot in self.domain.slots}
        indicators = [
            *((kind, "", False) for kind in ("nothing", *_BARE_KINDS)),
            ("inform", "", True),
            *(("request", slot, False) for slot in slots),
            *product(_VALUED_KINDS, slots, (False, True)),
        ]
        self._indicators = {indicator: index for index, indicator in enumerate(indicators)}
        self._requests = {slot: slots.index(shared) for slot, shared in self._slots.items()}
        self._request_count = len(slots)
        acts = [f"{kind}({slot}{'=dontcare' * anything})" for kind, slot, anything in indicators]
        return Layout(
            (
                *family("belief", (*self.domain.informable, THIS)),
                *family("method", METHODS),
                *family("requested", slots),
                *(name for rank in range(_HYPOTHESES) for name in family(f"slu.{rank}", acts)),
                "matches",
            )
        )

    def encode(self, situation: Situation) -> list[float]:
        state, evidence = situation.state, situation.evidence
        row = [situation.leaders.get(slot, NO_LEADERS).p for slot in self.domain.informable]
        row.append(evidence.kinds.get(THIS, 0.0))
        row += [state.method.get(method, 0.0) for method in METHODS]
        start = len(row)
        row += [0.0] * (self.size - start)
        for slot, p in state.requested.items():
            position = start + self._requests[slot]
            row[position] = max(row[position], p)

        start += self._request_count
        for hypothesis in evidence.heard.nbest[:_HYPOTHESES]:
            if not hypothesis.acts:
                row[start] = hypothesis.score
            for act in hypothesis.acts:
                key = (act.kind, self._slots.get(act.slot, ""), act.value == DONTCARE)
                if key in self._indicators:
                    row[start + self._indicators[key]] = hypothesis.score
            start += len(self._indicators)
        row[-1] = situation.matches.count / (situation.matches.count + 1)
        return row
