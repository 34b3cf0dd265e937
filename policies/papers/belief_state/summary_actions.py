"""PyDial's summary actions, plus `repeat`: 15 on CamRestaurants."""

from dialogue_core.acts import ANYTHING_ELSE, DONTCARE, GOODBYE, NAME, SAY_AGAIN
from dialogue_core.catalogue.identity import locate
from policies.common.action_set import MOST_STATED, ActionSet, Move, Response, saying
from policies.common.evidence import Evidence
from policies.common.situation import NO_LEADERS, Situation


def acknowledged(evidence: Evidence) -> bool:
    return evidence.kinds.get("thankyou", 0.0) > 0.5 or evidence.kinds.get("ack", 0.0) > 0.5


def _wants_alternative(situation: Situation) -> bool:
    state = situation.state
    return state.wants_alternative or (
        "byalternatives" in state.method
        and not acknowledged(situation.evidence)
        and situation.method() == "byalternatives"
    )


class SummaryActions(ActionSet):
    name_threshold = 0.0
    """How sure of a name `inform_byname` must be, beyond that it beats "not stated"."""

    def list_moves(self) -> dict[str, Move]:
        return {
            "inform": self.inform,
            "inform_byname": self.inform_byname,
            "inform_alternatives": self.inform_alternatives,
            "reqmore": saying(ANYTHING_ELSE),
            "bye": saying(GOODBYE),
            "repeat": saying(SAY_AGAIN),
        } | self.slot_moves()

    def note_action(self, situation: Situation, action: str) -> None:
        wanted = _wants_alternative(situation)
        situation.state.wants_alternative = wanted and action != "inform_alternatives"

    def mask(self, situation: Situation) -> list[bool]:
        state, method = situation.state, situation.method()
        settled = len(situation.constraints) >= 4 or not situation.matches.discriminable
        allowed = [
            method == "byconstraints" and settled,
            method == "byname" and bool(state.venue or self.named(situation)),
            bool(state.venue) and _wants_alternative(situation),
            bool(state.venue),
            method == "finished",
            True,
        ]
        for slot in self.domain.search:
            lead = situation.leaders.get(slot, NO_LEADERS)
            allowed += (True, lead.p > 0, lead.second_p > 0)
        return allowed

    def inform(self, situation: Situation) -> Response:
        if not situation.matches.rows:
            return self.canthelp(situation.conditions())
        return self._offer(situation, self.pick(situation, situation.matches.rows))

    def inform_byname(self, situation: Situation) -> Response:
        state, row = situation.state, situation.row
        if name := self.named(situation):
            row = locate(self.catalogue, name, row, situation.constraints.items())
            if row < 0:
                return self.no_such_item(name)
        # Where PyDial draws at random, the turn number picks: a reply depends on the state alone.
        if row < 0:
            row = state.turn % self.catalogue.size
        asked = [slot for slot, p in state.requested.items() if p > 0.5][:MOST_STATED]
        slots = list(self.domain.slots)
        return self.describe(situation, row, (), asked or [slots[state.turn % len(slots)]])

    def inform_alternatives(self, situation: Situation) -> Response:
        seen = situation.state.offered_since_canthelp()
        if rows := self.unseen(situation, seen):
            return self._offer(situation, self.catalogue.first(rows))
        return self.exhausted(situation, seen)

    def _offer(self, situation: Situation, row: int) -> Response:
        return self.describe(situation, row, list(situation.constraints)[:MOST_STATED])

    def named(self, situation: Situation) -> str:
        lead = situation.leaders.get(NAME, NO_LEADERS)
        believed = lead.p > lead.unstated and lead.p >= self.name_threshold
        return lead.value if believed and lead.value != DONTCARE else ""
