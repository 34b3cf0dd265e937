"""Algorithm 1 of the deep-Q paper."""

from policies.common.action_set import Move, Response
from policies.common.rules import Rules
from policies.common.situation import Situation

_ENOUGH_CONSTRAINTS = 3


class AlgorithmOne(Rules):
    tracker = "focus"

    def list_moves(self) -> dict[str, Move]:
        requests = {name: move for name, move in self.slot_moves().items() if "request(" in name}
        return {
            "canthelp": lambda situation: self.canthelp(situation.conditions()),
            "offer": self._offer,
        } | requests

    def decide(self, situation: Situation) -> str:
        if not situation.matches.count:
            return "canthelp"
        open_slots = [slot for slot in self.domain.search if slot not in situation.constraints]
        if open_slots and len(situation.constraints) < _ENOUGH_CONSTRAINTS:
            return f"request({open_slots[0]})"
        return "offer"

    def _offer(self, situation: Situation) -> Response:
        """As in the paper's example: keep to one match, and introduce it by the constraints."""
        rows = situation.matches.rows
        if situation.evidence.kinds.get("reqalts", 0.0) > 0.5:
            rows = self.unseen(situation, [situation.state.venue]) or rows
        row = self.pick(situation, rows)
        asked = [slot for slot, p in situation.state.requested.items() if p > 0.5]
        stated = () if asked and row == situation.row else situation.constraints
        return self.describe(situation, row, stated, asked)
