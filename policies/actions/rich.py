"""The default policy's actions. They fit any domain, and keep to what a reply may say."""

from dialogue.acts import ANYTHING_ELSE, DONTCARE, GOODBYE, GREETING, NAME, SAY_AGAIN, Act, Acts
from dialogue.catalogue import Rows
from dialogue.truth import is_true
from policies.actions.base import MOST_STATED, ActionSet, Move
from policies.actions.manners import CLEAR, allowed_actions, named_item, questions, yielding
from policies.evidence import Evidence
from policies.options import popular_values
from policies.situation import Leaders, Situation, locate

_PLAUSIBLE = 0.1


class RichActions(ActionSet):
    restarts = True

    def list_moves(self) -> dict[str, Move]:
        return {
            "offer": self.offer,
            "offer_alternative": self.offer_alternative,
            "offer_closest": self.offer_closest,
            "answer": self.answer,
            "restate": self.restate,
            "describe_named": self.describe_named,
            "canthelp": self.refuse,
            "reqmore": lambda _: ANYTHING_ELSE,
            "repeat": lambda _: SAY_AGAIN,
        } | self.slot_moves()

    def mask(self, situation: Situation) -> list[bool]:
        return allowed_actions(self, situation)

    possible = mask

    def accept(self, leaders: dict[str, Leaders], evidence: Evidence) -> dict[str, str]:
        """What the tracker believes; but what the user has just said clearly is never ignored."""
        clear = {
            slot: value
            for slot, heard in evidence.informed.items()
            for value, p in heard.items()
            if slot != NAME and (p >= CLEAR or (p > 0.5 and not self.domain.knows(slot, value)))
        }
        for slot, lead in leaders.items():
            denied = evidence.denied.get((slot, lead.value), 0.0) >= CLEAR
            if lead.p > lead.unstated and slot != NAME and not denied:
                clear.setdefault(slot, lead.value)
        return clear

    def reflex(self, situation: Situation) -> tuple[str, Acts] | None:
        state, evidence = situation.state, situation.evidence
        kinds = evidence.kinds
        if kinds.get("restart", 0.0) > 0.5 and not evidence.informed:
            return "restart", GREETING
        if evidence.methods.get("byconstraints", 0.0) + kinds.get("request", 0.0) > 0.5:
            return None
        declined = "reqmore" in evidence.context.kinds and kinds.get("negate", 0.0) >= CLEAR
        if declined or kinds.get("bye", 0.0) > 0.5:
            return "bye", GOODBYE
        if (
            kinds.get("repeat", 0.0) > 0.5
            and state.system
            and is_true(self.catalogue, state.system)
        ):
            return "repeat_reply", state.system
        if kinds.get("help", 0.0) > 0.5:
            return "help", self._help(situation)
        return None

    def request(self, slot: str, situation: Situation) -> Acts:
        """Ask, and echo what was just understood."""
        echoes = [
            Act("impl-conf", other, value)
            for other, value in situation.constraints.items()
            if value != DONTCARE and other != slot and other in situation.evidence.informed
        ]
        return (*echoes[:MOST_STATED], Act("request", slot))

    def offer(self, situation: Situation) -> Acts:
        return self._offer_best(situation, situation.matches.rows)

    def offer_alternative(self, situation: Situation) -> Acts:
        seen = situation.state.offered
        if rows := self.unseen(situation, seen):
            return self._offer_best(situation, rows)
        return self.exhausted(situation, seen)

    def offer_closest(self, situation: Situation) -> Acts:
        """Nothing matches, so let the doubtful constraints go. The offer shows which went."""
        loose = yielding(situation)
        firm = (pair for pair in situation.constraints.items() if pair[0] not in loose)
        rows = self.catalogue.prefer(self.catalogue.matching(firm), situation.constraints.items())
        return self._offer_best(situation, rows)

    def answer(self, situation: Situation) -> Acts:
        return self._tell(situation, situation.row, [], questions(situation))

    def restate(self, situation: Situation) -> Acts:
        """Describe the item again, with any answers, so that the user can object to it."""
        row = situation.row
        return self._tell(situation, row, self._worth_stating(situation, row), questions(situation))

    def describe_named(self, situation: Situation) -> Acts:
        name = named_item(situation)[0]
        row = locate(self.catalogue, name, situation.row, situation.constraints)
        if row < 0:
            return self.canthelp({NAME: name})
        asked = questions(situation)
        return self._tell(
            situation, row, [] if asked else self._worth_stating(situation, row), asked
        )

    def refuse(self, situation: Situation) -> Acts:
        """Name only what is to blame, so that the user knows what to change."""
        newest_last = dict(reversed(situation.constraints.items()))
        return self.canthelp(self.culprits(newest_last))

    def _offer_best(self, situation: Situation, rows: Rows) -> Acts:
        row = self._choose(situation, rows)
        # A doubtful question is worth answering about the same item, but not about a new one.
        asked = questions(situation) if row == situation.row else questions(situation, sure=True)
        return self._tell(situation, row, self._worth_stating(situation, row), asked)

    def _choose(self, situation: Situation, rows: Rows) -> int:
        """The row likeliest to please, by all that the user has said or let pass."""
        catalogue, state = self.catalogue, situation.state
        for slot, value in state.denied:
            rows = rows ^ (rows & catalogue.having(slot, value)) or rows
        if situation.row >= 0 and rows & catalogue.only(situation.row):
            return situation.row
        if rows & (rows - 1):
            wishes = [(NAME, state.venue)]
            for slot, lead in situation.leaders.items():
                if slot != NAME and lead.p > _PLAUSIBLE:
                    wishes.append((slot, lead.value))
                    if lead.second_p > _PLAUSIBLE:
                        wishes.append((slot, lead.second))
            rows = catalogue.prefer(rows, wishes)
            rows = catalogue.without(rows, state.offered[:-1]) or rows
            rows = catalogue.prefer(rows, state.told.items())
            # The user cannot object to a fact that the catalogue lacks.
            for slot in self.domain.search:
                rows = rows & catalogue.stating(slot) or rows
        return catalogue.first(rows)

    def _worth_stating(self, situation: Situation, row: int) -> list[str]:
        """Search slots in order of need: the user's wishes, then what the user has yet to hear."""
        constraints, told = situation.constraints, situation.state.told
        search, columns = self.domain.search, self.catalogue.columns
        wished = [slot for slot in constraints if constraints[slot] != DONTCARE and slot in search]
        rest = [slot for slot in search if slot not in wished and columns[slot][row]]
        if len(wished) + len(rest) > MOST_STATED:
            rest.sort(
                key=lambda slot: (
                    told.get(slot) in columns[slot][row],
                    slot in constraints,
                    slot not in situation.leaders,
                )
            )
        return wished + rest

    def _tell(self, situation: Situation, row: int, stated: list[str], asked: list[str]) -> Acts:
        search = self.domain.search
        room = MOST_STATED
        if asked:
            crowded = [slot for slot in asked if slot in search]
            asked = [slot for slot in asked if slot not in crowded[MOST_STATED:]]
            stated = [slot for slot in stated if slot not in crowded]
            room = max(0, room - len(crowded))
        stated = stated[:room]
        acts = self.describe(situation, row, stated, asked)
        previous = situation.state.system
        if len(acts) == len(previous) and set(acts) == set(previous):
            # Users lose patience with the very same words.
            spare = [slot for slot in self._worth_stating(situation, row) if slot not in asked]
            acts = self.describe(situation, row, stated[:-1] if stated else spare[:room][:1], asked)
        return acts

    def _help(self, situation: Situation) -> Acts:
        narrowing = situation.matches.narrowing
        open_slots = [slot for slot in self.domain.search if slot not in situation.constraints]
        slot = situation.evidence.context.topic
        if slot not in self.domain.search:
            slot = max(open_slots or self.domain.search, key=lambda s: narrowing.get(s, 0.0))
        others = (pair for pair in situation.constraints.items() if pair[0] != slot)
        rows = self.catalogue.prefer(self.catalogue.stating(slot), others)
        options = popular_values(self.catalogue, slot, rows)
        listed = [Act("select", slot, value) for value in options] if len(options) > 1 else []
        return (Act("request", slot), *listed)
