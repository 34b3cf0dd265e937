"""The default policy's actions. They fit any domain, and keep to what a reply may say."""

from functools import partial

from dialogue_core.acts import (
    ANYTHING_ELSE,
    DONTCARE,
    GOODBYE,
    GREETING,
    NAME,
    SAY_AGAIN,
    Act,
)
from dialogue_core.catalogue import Rows
from dialogue_core.domain import Domain
from dialogue_core.state import SearchState
from dialogue_core.truth import is_true
from policies.common.action_set import MOST_STATED, ActionSet, Move, Response, saying
from policies.common.evidence import Evidence
from policies.common.options import popular_values
from policies.common.situation import Leaders, Situation, locate
from policies.default.masks import ActionMask, firm_rows
from policies.default.obligations import CLEAR, named_item, questions
from policies.default.offer_facts import tell, worth_stating

_PICKED_ALTERNATIVES = 5
"""After so many offers, alternatives come in catalogue order, which skips none."""


class RichActions(ActionSet):
    restarts = True

    def __init__(self, domain: Domain) -> None:
        super().__init__(domain)
        self._mask = ActionMask(self)

    def list_moves(self) -> dict[str, Move]:
        """A probing reply skips wishes that were already echoed, to make room for other facts."""
        moves: dict[str, Move] = {
            "offer": self.offer,
            "offer_probing": partial(self.offer, probing=True),
            "offer_alternative": self.offer_alternative,
            "offer_closest": self.offer_closest,
            "answer": self.answer,
            "restate": self.restate,
            "restate_probing": partial(self.restate, probing=True),
            "describe_named": self.describe_named,
            "canthelp": self.refuse,
            "reqmore": saying(ANYTHING_ELSE),
            "repeat": saying(SAY_AGAIN),
        }
        return moves | self.slot_moves()

    def mask(self, situation: Situation) -> list[bool]:
        return self._mask.allowed(situation)

    possible = mask

    def survey(self, state: SearchState, evidence: Evidence) -> Situation:
        situation = super().survey(state, evidence)
        strayed = evidence.informed and situation.row >= 0 and not situation.suits
        # The user may mean another branch of the same name.
        if strayed and (rows := situation.matches.rows & self.catalogue.having(NAME, state.venue)):
            situation.row, situation.suits = self.catalogue.first(rows), True
        return situation

    def accept(self, leaders: dict[str, Leaders], evidence: Evidence) -> dict[str, str]:
        """What the tracker believes; but what the user has just said clearly is never ignored."""
        accepted = {
            slot: value
            for slot, heard in evidence.informed.items()
            for value, p in heard.items()
            if slot != NAME and (p >= CLEAR or (p > 0.5 and not self.domain.knows(slot, value)))
        }
        for slot, lead in leaders.items():
            denied = evidence.denied and evidence.denied.get((slot, lead.value), 0.0) >= CLEAR
            if lead.p > lead.unstated and slot != NAME and not denied:
                accepted.setdefault(slot, lead.value)
        return accepted

    def reflex(self, situation: Situation) -> tuple[str, Response] | None:
        state, evidence = situation.state, situation.evidence
        kinds = evidence.kinds
        if kinds.get("inform", 0.0) + kinds.get("request", 0.0) > 0.5:
            return None
        if kinds.get("restart", 0.0) > 0.5:
            return "restart", Response(GREETING)
        if kinds.get("bye", 0.0) > 0.5 or _declines_more(evidence):
            return "bye", Response(GOODBYE)
        if (
            kinds.get("repeat", 0.0) > 0.5
            and state.system
            and is_true(self.catalogue, state.system)
        ):
            # It counts as that action again.
            return state.action or "repeat_reply", Response(state.system)
        if kinds.get("help", 0.0) > 0.5:
            return "help", self._help(situation)
        return None

    def request(self, slot: str, situation: Situation) -> Response:
        """Ask, and echo what was just understood."""
        echoes = [
            Act("impl-conf", other, value)
            for other, value in situation.constraints.items()
            if value != DONTCARE and other != slot and other in situation.evidence.informed
        ]
        return Response((*echoes[:MOST_STATED], Act("request", slot)))

    def offer(self, situation: Situation, probing: bool = False) -> Response:
        return self._offer_best(situation, situation.matches.rows, probing)

    def offer_alternative(self, situation: Situation) -> Response:
        seen = situation.state.offered
        if not (rows := self.unseen(situation, seen)):
            return self.exhausted(situation, seen)
        if len(seen) >= _PICKED_ALTERNATIVES:
            next_row = self.catalogue.first(self.catalogue.avoid(rows, situation.state.denied))
            rows = self.catalogue.only(next_row)
        return self._offer_best(situation, rows)

    def offer_closest(self, situation: Situation) -> Response:
        """Nothing matches, so relax the doubtful constraints. The offer shows which."""
        firm = firm_rows(self.catalogue, situation)
        rows = self.catalogue.prefer(firm, situation.constraints.items())
        return self._offer_best(situation, rows)

    def answer(self, situation: Situation) -> Response:
        """Say only what the user has just asked or talked about."""
        mentioned = [slot for slot in situation.evidence.informed if slot in self.domain.search]
        response = tell(self, situation, situation.row, mentioned, questions(situation))
        if situation.evidence.heard.typed and len(situation.evidence.confirmed) == 1:
            ((slot, value),) = situation.evidence.confirmed
            if cell := self.catalogue.columns[slot][situation.row]:
                verdict = Act("affirm" if value in cell else "negate")
                return Response((*response.acts, verdict), response.row)
        return response

    def restate(self, situation: Situation, probing: bool = False) -> Response:
        """Describe the item again, with any answers, so that the user can object to it."""
        stated = worth_stating(self, situation, situation.row, probing)
        return tell(self, situation, situation.row, stated, questions(situation))

    def describe_named(self, situation: Situation) -> Response:
        name = named_item(situation)[0]
        row = locate(self.catalogue, name, situation.row, situation.constraints.items())
        if row < 0:
            return self.canthelp({NAME: name})
        asked = questions(situation)
        return tell(
            self, situation, row, [] if asked else worth_stating(self, situation, row), asked
        )

    def refuse(self, situation: Situation) -> Response:
        """Name only what is to blame, so that the user knows what to change."""
        surest_last = dict(reversed(situation.constraints.items()))
        return self.canthelp(self.culprits(surest_last))

    def _offer_best(self, situation: Situation, rows: Rows, probing: bool = False) -> Response:
        row = self.best_row(situation, rows)
        # A doubtful question is worth answering about the same item, but not about a new one.
        asked = questions(situation, sure=row != situation.row)
        return tell(self, situation, row, worth_stating(self, situation, row, probing), asked)

    def _help(self, situation: Situation) -> Response:
        narrowing = situation.matches.narrowing
        open_slots = [slot for slot in self.domain.search if slot not in situation.constraints]
        slot = situation.evidence.context.topic
        if slot not in self.domain.search:
            slot = max(open_slots or self.domain.search, key=lambda s: narrowing.get(s, 0.0))
        others = (pair for pair in situation.constraints.items() if pair[0] != slot)
        rows = self.catalogue.prefer(self.catalogue.stating(slot), others)
        options = popular_values(self.catalogue, slot, rows)
        listed = [Act("select", slot, value) for value in options] if len(options) > 1 else []
        return Response((Act("request", slot), *listed))


def _declines_more(evidence: Evidence) -> bool:
    """A "no" to "anything else?". A lone spoken one is too easily misheard to hang up on."""
    if "reqmore" not in evidence.context.kinds or evidence.kinds.get("negate", 0.0) < CLEAR:
        return False
    return evidence.heard.typed or evidence.kinds.get("thankyou", 0.0) >= CLEAR
