"""The default policy's actions. They fit any domain, and keep to what a reply may say."""

from functools import partial

from msgspec.structs import replace

from dialogue_core.acts import ANYTHING_ELSE, NAME, SAY_AGAIN, Act
from dialogue_core.catalogue import Rows
from dialogue_core.catalogue.identity import locate
from dialogue_core.domain import Domain
from dialogue_core.facets import condition_of
from dialogue_core.query import acts_about
from dialogue_core.state import SearchState
from policies.common.action_set import MOST_STATED, ActionSet, Move, Response, saying
from policies.common.evidence import Evidence
from policies.common.situation import Leaders, Situation
from policies.default import browsing, commitments, reflexes
from policies.default.alternatives import unseen_rows
from policies.default.doubts import with_doubts
from policies.default.masks import ActionMask, firm_rows
from policies.default.obligations import doubtful_condition, list_wish, named_item, questions
from policies.default.offer_facts import distinction, echo, introduce, tell, worth_stating
from policies.default.refusals import closest_rows, refuse
from policies.default.revisions import with_conditions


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
            "canthelp": partial(refuse, self),
            "list": partial(browsing.show_list, self),
            "reqmore": saying(ANYTHING_ELSE),
            "repeat": saying(SAY_AGAIN),
            "confirm_condition": self.confirm_condition,
            "select_bound": self.select_bound,
        }
        return moves | self.slot_moves()

    def mask(self, situation: Situation) -> list[bool]:
        return self._mask.allowed(situation)

    possible = mask

    def interpret(self, state: SearchState, evidence: Evidence) -> Evidence:
        return with_doubts(self.domain, state, with_conditions(self.domain, state, evidence))

    def accept(
        self, state: SearchState, leaders: dict[str, Leaders], evidence: Evidence
    ) -> dict[str, str]:
        return commitments.accept(self.domain, state, leaders, evidence)

    def survey(self, state: SearchState, evidence: Evidence) -> Situation:
        situation = super().survey(state, evidence)
        strayed = evidence.informed and situation.row >= 0 and not situation.suits
        # The user may mean another branch of the same name.
        if strayed and (rows := situation.matches.best & self.catalogue.having(NAME, state.venue)):
            return replace(situation, row=self.catalogue.first(rows), suits=True)
        return situation

    def reflex(self, situation: Situation) -> reflexes.Reflex:
        return reflexes.reflex(self, situation)

    def note_action(self, situation: Situation, action: str) -> None:
        state = situation.state
        commitments.note_commitments(situation)
        state.doubts = situation.evidence.doubts
        wants_list = list_wish(situation) > 0.5
        if wants_list or action == "list":
            state.list_size = browsing.list_size(situation)
        elif action in ("pick", "describe_named"):
            state.list_size = 0
        state.list_is_current &= situation.constraints == state.constraints and action != "compare"
        state.list_is_current |= action == "list"
        state.list_is_due = (wants_list or state.list_is_due) and action not in ("list", "compare")
        state.list_is_due &= state.list_size > 0

    def request(self, slot: str, situation: Situation) -> Response:
        """Ask, and echo what was just understood."""
        echoed = [
            condition
            for facet in situation.constraints
            if facet != slot
            and facet in situation.evidence.informed
            and (condition := situation.matches.conditions.get(facet))
        ]
        return Response((*acts_about("impl-conf", echoed[:MOST_STATED]), Act("request", slot)))

    def confirm_condition(self, situation: Situation) -> Response:
        return self.confirm(doubtful_condition(self.domain, situation), situation)

    def select_bound(self, situation: Situation) -> Response:
        """As in "fifteen or fifty?"."""
        facet = doubtful_condition(self.domain, situation)
        lead = situation.leaders[facet]
        rivals = [condition_of(facet, candidate) for candidate in (lead.value, lead.second)]
        return Response(acts_about("select", rivals))

    def offer(self, situation: Situation, probing: bool = False) -> Response:
        return self._offer_best(situation, situation.matches.rows, probing)

    def offer_alternative(self, situation: Situation) -> Response:
        if rows := unseen_rows(self, situation):
            return self._offer_best(situation, rows)
        state = situation.state
        seen = dict.fromkeys([*state.offered, *(item.name for item in state.shown)])
        return self.exhausted(situation, list(seen))

    def offer_closest(self, situation: Situation) -> Response:
        """Nothing matches, so relax the doubtful conditions. The reply says which."""
        firm = firm_rows(self.catalogue, situation)
        return self._offer_best(situation, closest_rows(self.domain, situation, firm))

    def answer(self, situation: Situation) -> Response:
        """Say only what the user has just asked or talked about."""
        evidence, row, wished = situation.evidence, situation.row, situation.matches.wished
        if evidence.informed and not situation.matches.is_plain:
            return self._offer_row(situation, row, list(wished))
        mentioned = [s for s in evidence.informed if s in wished or s in self.domain.search]
        return tell(self, situation, row, mentioned, questions(situation))

    def restate(self, situation: Situation, probing: bool = False) -> Response:
        """Describe the item again, with any answers, so that the user can object to it."""
        stated = worth_stating(self, situation, situation.row, probing)
        response = tell(self, situation, situation.row, stated, questions(situation))
        return (
            replace(response, acts=echo(situation) + response.acts) if situation.suits else response
        )

    def describe_named(self, situation: Situation) -> Response:
        name = named_item(situation)[0]
        row = locate(self.catalogue, name, situation.row, situation.constraints.items())
        if row >= 0 and not self.catalogue.contains(situation.matches.rows, row):
            suitable = situation.matches.rows & self.catalogue.having(NAME, name)
            row = self.catalogue.first(suitable) if suitable else row
        return introduce(self, situation, row) if row >= 0 else self.no_such_item(name)

    def _offer_best(self, situation: Situation, rows: Rows, probing: bool = False) -> Response:
        row = self.best_row(situation, rows)
        stated = worth_stating(self, situation, row, probing)
        if row != situation.row >= 0 and self.catalogue.names[row] == situation.state.venue:
            stated = list(dict.fromkeys([*distinction(self, row, situation.row), *stated]))
        return self._offer_row(situation, row, stated)

    def _offer_row(self, situation: Situation, row: int, stated: list[str]) -> Response:
        # A doubtful question is worth answering about the same item, but not about a new one.
        response = tell(self, situation, row, stated, questions(situation, row != situation.row))
        state = situation.state
        is_news = not (state.item_is_current and situation.constraints == state.constraints)
        if situation.matches.is_plain or not (is_news or situation.evidence.informed):
            return response
        # An order is echoed only beside an item that keeps to it.
        if row == situation.row and not situation.suits:
            return response
        return replace(response, acts=echo(situation) + response.acts)
