"""PyDial's handcrafted policy."""

from policies.common.rules import Rules
from policies.common.situation import NO_LEADERS, Situation
from policies.papers.belief_state.summary_actions import SummaryActions, acknowledged

_SURE = 0.8
_BY_METHOD = {"byalternatives": "inform_alternatives", "byname": "inform_byname", "finished": "bye"}


class Handcrafted(SummaryActions, Rules):
    tracker = "focus-pydial"
    name_threshold = _SURE

    def decide(self, situation: Situation) -> str:
        state, method = situation.state, situation.method()
        if method in _BY_METHOD and (method != "byname" or state.venue or self.named(situation)):
            return _BY_METHOD[method]
        if method == "byconstraints" and len(situation.constraints) > 3:
            return "inform"
        if state.venue and acknowledged(situation.evidence):
            return "reqmore"

        unsure = ""
        for slot in sorted(self.domain.search):
            lead = situation.leaders.get(slot, NO_LEADERS)
            if 0.3 < lead.p < _SURE:
                close = lead.p <= 0.6 and lead.p - lead.second_p < 0.2
                return f"select({slot})" if close else f"confirm({slot})"
            if lead.p < _SURE:
                unsure = unsure or slot

        if not situation.matches.discriminable:
            asked = any(p > 0.5 for p in state.requested.values())
            just_offered = "offer" in situation.evidence.context.kinds
            return "inform_byname" if asked and just_offered else "inform"
        return f"request({unsure})" if unsure else "reqmore"
