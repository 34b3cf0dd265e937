"""The deep-Q paper's composite actions, generated from the ontology: 51 on DSTC2's."""

from functools import partial
from itertools import combinations

from dialogue_core.acts import DONTCARE, SAY_AGAIN, Act
from dialogue_core.domain import Domain
from policies.common.action_set import ActionSet, Move, Response, saying
from policies.common.situation import NO_LEADERS, Situation

NAMED_DETAILS = 4
"""The paper's count. Further details share the actions of the fourth."""
_PLAUSIBLE, _SETTLED = 0.1, 0.85


def _up_to_two(slots: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [group for size in range(3) for group in combinations(slots, size)]


class CompositeActions(ActionSet):
    def __init__(self, domain: Domain) -> None:
        self._questions = [
            (slot, echoed)
            for slot in domain.search
            for echoed in _up_to_two(tuple(other for other in domain.search if other != slot))
        ]
        self._offers = _up_to_two(domain.search + domain.details[:NAMED_DETAILS])
        self._shared = domain.details[NAMED_DETAILS - 1 :]
        super().__init__(domain)

    def list_moves(self) -> dict[str, Move]:
        moves: dict[str, Move] = {"repeat": saying(SAY_AGAIN)}
        for facts in self._offers:
            name = "+".join(["offer", *(f"inform({slot})" for slot in facts)])
            moves[name] = partial(self._offer, facts)
        for slot, echoed in self._questions:
            name = "+".join([f"request({slot})", *(f"impl-conf({other})" for other in echoed)])
            moves[name] = partial(self._request, slot, echoed)
        for slot in self.domain.search:
            moves[f"select({slot})"] = partial(self.select, slot)
            moves[f"expl-conf({slot})"] = partial(self.confirm, slot)
            moves[f"canthelp({slot})"] = partial(self._canthelp, slot)
        return moves

    def mask(self, situation: Situation) -> list[bool]:
        """No action without values to fill it with, unasked detail, or question that is settled."""
        constraints, found = situation.constraints, situation.matches.count > 0
        wanted = {slot for slot, value in constraints.items() if value != DONTCARE}
        tellable = {*self.domain.search, *situation.state.requested}
        if not tellable.isdisjoint(self._shared):
            tellable.add(self._shared[0])
        allowed = [True, *[found and tellable.issuperset(facts) for facts in self._offers]]
        leaders = {slot: situation.leaders.get(slot, NO_LEADERS) for slot in self.domain.search}
        unsure = {slot for slot, lead in leaders.items() if lead.p < _SETTLED or not found}
        allowed += [slot in unsure and wanted.issuperset(echo) for slot, echo in self._questions]
        for slot, lead in leaders.items():
            allowed += (
                slot in unsure and lead.second_p > _PLAUSIBLE,
                slot in unsure and lead.p > _PLAUSIBLE,
                slot in wanted and not found,
            )
        # The paper's state omits the last action, so only the mask can keep it from being repeated.
        allowed[self.index.get(situation.state.action, 0)] = False
        return allowed

    possible = mask

    def _offer(self, facts: tuple[str, ...], situation: Situation) -> Response:
        requested = situation.state.requested
        if self._shared and self._shared[0] in facts:
            neediest = max(self._shared, key=lambda slot: requested.get(slot, 0.0))
            facts = tuple(neediest if slot == self._shared[0] else slot for slot in facts)
        return self.describe(situation, self.best_row(situation, situation.matches.rows), (), facts)

    def _request(self, slot: str, echoed: tuple[str, ...], situation: Situation) -> Response:
        echoes = (Act("impl-conf", other, situation.constraints[other]) for other in echoed)
        return Response((*echoes, Act("request", slot)))

    def _canthelp(self, slot: str, situation: Situation) -> Response:
        """Lead with the chosen slot, and add what it takes to make the statement true."""
        lead = situation.matches.conditions[slot]
        others = [condition for condition in situation.conditions() if condition != lead]
        return self.canthelp(dict.fromkeys([lead, *self.culprits([*others, lead])]))
