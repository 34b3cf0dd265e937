"""The turn: the one path from input to reply, for serving, simulating and training alike."""

from collections.abc import Sequence

from msgspec import Struct

from dialogue_core.acts import ERRAND_KINDS, ERRAND_SYSTEM_KINDS, Act, Acts, Heard
from dialogue_core.conversation import ConversationState
from dialogue_engine.desk import Desk, Step
from dialogue_engine.errand import Errand
from dialogue_engine.errand_display import ask_which, display_steps
from dialogue_engine.listener import Input
from dialogue_engine.presenter import Display
from dialogue_engine.routing import Leg, route
from policies.common.decisions import GREEDY, Exploration
from policies.manager import SearchTurns

_NOTHING = Heard([])


class Turn(Struct, gc=False):
    """A finished turn."""

    desk: Desk
    heard: Heard
    display: Display | None
    searches: SearchTurns | None = None
    """The batch that its search was part of, if the search had a part in it."""
    position: int = 0


class Engine:
    """A policy at work in some domains. It keeps nothing of any conversation."""

    def __init__(self, *desks: Desk) -> None:
        self._desks = {desk.name: desk for desk in desks}
        self._first = desks[0]

    def take_turns(
        self,
        conversations: Sequence[ConversationState],
        inputs: Sequence[Input],
        exploration: Exploration = GREEDY,
    ) -> list[Turn]:
        """Advance each conversation, in place, by one turn. It has no other effect.

        A result that no call awaits changes nothing, and its turn has no display.
        """
        turns: list[Turn] = []
        plain: dict[Desk, list[tuple[Turn, ConversationState, Input]]] = {}
        for conversation, given in zip(conversations, inputs, strict=True):
            if given.result and not conversation.awaits(given.result.id):
                turns.append(Turn(self._desks[conversation.domain], _NOTHING, None))
                continue
            desk = self._open_turn(conversation, given)
            legs = [] if given.result else route(self._desks, conversation, given)
            if _is_plain(desk, conversation, legs):
                turns.append(turn := Turn(desk, legs[0].heard, None))
                plain.setdefault(desk, []).append((turn, conversation, given))
            else:
                turns.append(self._run_errand(conversation, given, legs))
        for desk, batch in plain.items():
            _search(desk, batch, exploration)
        return turns

    def amend(self, conversation: ConversationState, given: Input) -> Turn:
        """Put a call's result in place of the reply that made the call. It takes no turn."""
        return self._run_errand(conversation, given, [])

    def _open_turn(self, conversation: ConversationState, given: Input) -> Desk:
        conversation.turn += 1
        desk = self._desks.get(conversation.domain, self._first)
        search = conversation.enter(desk.domain)
        if given.system_acts is not None and given.system_acts != conversation.system:
            own = (a for a in given.system_acts if a.slot in desk.domain.slots or not a.slot)
            search.overrule(tuple(act for act in own if act.kind not in ERRAND_SYSTEM_KINDS))
            conversation.said = ()
        return desk

    def _run_errand(self, conversation: ConversationState, given: Input, legs: list[Leg]) -> Turn:
        errand, origin = Errand(self._desks, conversation, given), conversation.domain
        if given.result:
            steps = errand.take_result(given.result)
        elif legs:
            steps = errand.take(legs)
        else:
            assert conversation.unrouted
            which = tuple(Act("select.switch", "", n) for n in conversation.unrouted.readings)
            steps = [*errand.untold_news(), Step(self._desks[origin], prompt=which)]
        last, display = steps[-1], None
        conversation.said = _joined(steps)
        conversation.said_action = "" if last.searched else _action_of(last)
        if last.desk.presenter:
            domains = [desk.domain for desk in self._desks.values()]
            display = display_steps(steps, conversation, origin, given, domains)
            if not (legs or given.result):
                display = ask_which(display, [self._desks[act.value] for act in last.prompt])
        return Turn(last.desk, last.heard or _NOTHING, display, last.searched)


def _is_plain(desk: Desk, conversation: ConversationState, legs: list[Leg]) -> bool:
    """Whether the search where the conversation is can take the turn by itself."""
    if len(legs) != 1 or legs[0].domain != conversation.domain:
        return False
    if conversation.forms or conversation.call or conversation.receipts or conversation.domains:
        return False
    fields = desk.domain.fields
    for guess in legs[0].heard.nbest:
        for act in guess.acts:
            if act.kind in ERRAND_KINDS or act.slot in fields:
                return False
    return True


def _search(
    desk: Desk, batch: list[tuple[Turn, ConversationState, Input]], exploration: Exploration
) -> None:
    states, heard = [each[1].search for each in batch], [each[0].heard for each in batch]
    searches, presenter = desk.manager.take_turns(states, heard, exploration), desk.presenter
    for position, (turn, conversation, given) in enumerate(batch):
        turn.searches, turn.position = searches, position
        conversation.said, conversation.said_action = (), ""
        if presenter:
            turn.display = presenter.display(searches.situations[position], given.quote)


def _joined(steps: list[Step]) -> Acts:
    """A `switch` stands between the acts of two domains."""
    acts: Acts = ()
    for before, step in zip([steps[0], *steps], steps, strict=False):
        if acts and step.desk is not before.desk:
            acts += (Act("switch", "", step.desk.name),)
        acts += step.notes + step.acts + step.prompt
    return acts


def _action_of(step: Step) -> str:
    """Named for its kind of act alone, since metrics count it."""
    return f"errand.{(step.prompt[-1:] or step.notes or step.acts)[0].kind}"
