"""Rules over the rich actions: offer as soon as possible, and let the user correct the offer."""

from policies.common.rules import Rules
from policies.common.situation import Situation
from policies.default.actions import RichActions
from policies.default.obligations import list_wish, named_item


class Eager(RichActions, Rules):
    tracker = "focus"

    def decide(self, situation: Situation) -> str:
        narrowing, suits = situation.matches.narrowing, situation.suits
        most_telling = sorted(self.domain.search, key=lambda slot: -narrowing.get(slot, 0.0))
        urges = [
            ("describe_named", named_item(situation)[1] > 0.5),
            ("list", list_wish(situation) > 0.5 or situation.state.list_size > 0),
            ("offer_alternative", suits and situation.evidence.kinds.get("reqalts", 0.0) > 0.5),
            ("restate", suits),
            ("answer", suits),
            *(
                (action, True)
                for action in ("offer", "offer_alternative", "offer_closest", "canthelp")
            ),
            *((f"request({slot})", True) for slot in most_telling),
        ]
        allowed = self.mask(situation)
        wanted = (action for action, urge in urges if urge and allowed[self.index[action]])
        return next(wanted, self.names[allowed.index(True)])
