"""A turn of the search for an item: from N-best lists to system acts."""

import copy
from collections.abc import Sequence

from msgspec import Struct

from dialogue_core.acts import HANDOVER, Acts, Heard
from dialogue_core.state import SearchState
from policies.common.action_set import ActionSet, Response
from policies.common.admissions import own_up
from policies.common.decisions import GREEDY, REFLEX, Chooser, Decisions, Exploration
from policies.common.evidence import Evidence, gather
from policies.common.progress import note_reaction, note_reply, starts_afresh
from policies.common.situation import Situation
from policies.trackers import Tracker


class SearchTurns(Struct):
    """A batch of finished turns."""

    acts: list[Acts]
    situations: list[Situation]
    decisions: Decisions


class Stage:
    """The two halves of a turn, on either side of the choice of an action."""

    def __init__(self, tracker: Tracker, actions: ActionSet) -> None:
        self.domain = actions.domain
        self.actions = actions
        self._track = tracker

    def listen(self, states: Sequence[SearchState], heard: Sequence[Heard]) -> list[Situation]:
        batch = list(map(self._open_turn, states, heard))
        self._track(states, batch)
        return list(map(self.actions.survey, states, batch))

    def speak(self, situations: Sequence[Situation], decisions: Decisions) -> list[Acts]:
        replies, actions = [], self.actions
        for position, situation in enumerate(situations):
            if reflex := _hand_over(situation) or actions.reflex(situation):
                name, response = reflex
                decisions.actions[position] = REFLEX
            else:
                index = decisions.actions[position]
                name, response = actions.names[index], actions.moves[index](situation)
            response = own_up(actions.catalogue, situation, response)
            actions.note_action(situation, name)
            note_reply(actions.catalogue, situation, name, response)
            replies.append(response.acts)
        return replies

    def review(self, state: SearchState, heard: Heard) -> SearchTurns:
        """Where a search stands after a turn that it had no part in. The state is left alone."""
        situation = self.actions.survey(copy.deepcopy(state), gather(state.system, Heard([])))
        situation.evidence.heard = heard
        return SearchTurns([state.system], [situation], Decisions([REFLEX]))

    def _open_turn(self, state: SearchState, heard: Heard) -> Evidence:
        evidence = gather(state.system, heard)
        state.turn += 1
        may_restart = self.actions.restarts or heard.typed or not state.was_overruled
        if (may_restart and evidence.kinds.get("restart", 0.0) > 0.5) or (
            state.ended and starts_afresh(state, evidence)
        ):
            state.forget_goal()
        state.note_system_acts(self.domain)
        evidence = self.actions.interpret(state, evidence)
        note_reaction(state, evidence)
        return evidence


def _hand_over(situation: Situation) -> tuple[str, Response] | None:
    """No policy keeps a user who asks for a person."""
    wants_person = situation.evidence.kinds.get("human", 0.0) > 0.5
    return ("handover", Response(HANDOVER)) if wants_person else None


class Manager(Stage):
    """One policy at work in one domain. It keeps nothing of any conversation."""

    def __init__(self, tracker: Tracker, actions: ActionSet, chooser: Chooser) -> None:
        super().__init__(tracker, actions)
        self._chooser = chooser

    def take_turns(
        self,
        states: Sequence[SearchState],
        heard: Sequence[Heard],
        exploration: Exploration = GREEDY,
    ) -> SearchTurns:
        """Advance each state, in place, by one turn."""
        situations = self.listen(states, heard)  # N-best lists → beliefs → catalogue queries
        decisions = self._chooser.choose(situations, exploration)  # → features → actions
        return SearchTurns(
            self.speak(situations, decisions), situations, decisions
        )  # → system acts
