"""The turn: the one path from N-best lists to system acts, for serving and training alike."""

from collections.abc import Sequence

from msgspec import Struct

from dialogue.acts import Acts, Heard
from dialogue.state import State
from policies.actions.base import ActionSet
from policies.choices import GREEDY, REFLEX, Choices, Chooser, Exploration
from policies.evidence import Evidence, gather
from policies.progress import note_reaction, note_reply
from policies.situation import Situation
from policies.trackers import Tracker


class Turns(Struct):
    """A batch of finished turns."""

    acts: list[Acts]
    situations: list[Situation]
    choices: Choices


class Stage:
    """The two halves of a turn, on either side of the choice of an action."""

    def __init__(self, tracker: Tracker, actions: ActionSet) -> None:
        self.domain = actions.domain
        self.actions = actions
        self._track = tracker

    def listen(self, states: Sequence[State], heard: Sequence[Heard]) -> list[Situation]:
        batch = list(map(self._open_turn, states, heard))
        self._track(states, batch)
        return list(map(self.actions.survey, states, batch))

    def speak(self, situations: Sequence[Situation], choices: Choices) -> list[Acts]:
        replies, actions = [], self.actions
        for position, situation in enumerate(situations):
            if reflex := actions.reflex(situation):
                name, acts = reflex
                choices.actions[position] = REFLEX
            else:
                index = choices.actions[position]
                name, acts = actions.names[index], actions.moves[index](situation)
            note_reply(situation, name, acts)
            replies.append(acts)
        return replies

    def _open_turn(self, state: State, heard: Heard) -> Evidence:
        evidence = gather(state.system, heard)
        state.turn += 1
        if self.actions.restarts and evidence.kinds.get("restart", 0.0) > 0.5:
            state.forget_goal()
        state.note_system_acts(self.domain)
        note_reaction(state, evidence)
        return evidence


class Manager(Stage):
    """One policy at work in one domain. It keeps nothing of any conversation."""

    def __init__(self, tracker: Tracker, actions: ActionSet, chooser: Chooser) -> None:
        super().__init__(tracker, actions)
        self._chooser = chooser

    def take_turns(
        self, states: Sequence[State], heard: Sequence[Heard], exploration: Exploration = GREEDY
    ) -> Turns:
        """Advance each state, in place, by one turn."""
        situations = self.listen(states, heard)  # N-best lists → beliefs → catalogue queries
        choices = self._chooser.choose(situations, exploration)  # → features → actions
        return Turns(self.speak(situations, choices), situations, choices)  # → system acts
