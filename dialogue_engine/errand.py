"""A turn that is more than one search: it has a task in it, or moves among domains."""

from collections.abc import Mapping

from msgspec.structs import replace

from dialogue_core.acts import ANYTHING_ELSE, CLOSEST, Act, Acts, Heard, Hypothesis, NBest
from dialogue_core.conversation import ConversationState
from dialogue_core.tasks.state import Result
from dialogue_engine.desk import Desk, Step
from dialogue_engine.listener import Input
from dialogue_engine.reuse import spell_out
from dialogue_engine.routing import Leg
from dialogue_engine.tasks.calls import settle
from dialogue_engine.tasks.clerk import Clerk
from dialogue_engine.tasks.prompts import has_item
from dialogue_engine.tasks.sorting import substance

_QUESTIONS = ("request", "select", "expl-conf", "confirm-domain", CLOSEST)
_LEAVING_NO_ROOM = (*_QUESTIONS, "item", "matches", "available", "bye", "handover", "welcomemsg")
"""After these, a form holds its question back."""
_FILLERS = ("reqmore", "repeat")
_TYPED_SUBSTANCE = 0.25
_MOST_UNANSWERED = 3


class Errand:
    def __init__(
        self, desks: Mapping[str, Desk], conversation: ConversationState, given: Input
    ) -> None:
        self._desks, self._conversation, self._given = desks, conversation, given
        self._origin, self._prompt = conversation.domain, conversation.form_prompt

    def take_result(self, result: Result) -> list[Step]:
        """After a refusal the talk goes back to the task. Otherwise it goes on where it was."""
        conversation, call = self._conversation, self._conversation.call
        was_shown, news = call and call.turn < conversation.turn, self._news(result)
        is_refused = not result.ok and news.desk.name in conversation.forms
        desk = news.desk if is_refused else self._desks[self._origin]
        search = conversation.enter(desk.domain)
        clerk = Clerk(desk.domain, conversation, (), self._given.today)
        step = news if desk is news.desk else Step(desk)
        if clerk.is_open and has_item(search):
            step.prompt = clerk.prompt()
        else:
            asked = tuple(a for a in search.system if not (was_shown and _family(a) == "ignore"))
            if desk is news.desk and not _has(asked, _QUESTIONS):
                asked, search.action, search.ended = ANYTHING_ELSE, "reqmore", False
            search.system = asked
            step.searched, step.acts = desk.manager.review(search, Heard([])), asked
        return [news] if step is news else [news, step]

    def take(self, legs: list[Leg]) -> list[Step]:
        steps = self.untold_news()
        if self._prompt and all(leg.domain != self._origin for leg in legs):
            task = self._prompt[0].value
            steps.append(Step(self._desks[self._origin], (Act("postponed", "", task),)))
        for leg in legs:
            steps.append(self._visit(leg, leg is legs[-1]))
        return self._with_abandoned(steps)

    def untold_news(self) -> list[Step]:
        call = self._conversation.call
        return [self._news(call.result)] if call and call.result else []

    def _news(self, result: Result) -> Step:
        assert self._conversation.call
        desk = self._desks[self._conversation.call.domain]
        return Step(desk, settle(desk.domain, self._conversation, result, self._given.today))

    def _visit(self, leg: Leg, is_last: bool) -> Step:
        desk, conversation = self._desks[leg.domain], self._conversation
        has_arrived, search = leg.domain != self._origin, conversation.enter(desk.domain)
        domains = {name: each.domain for name, each in self._desks.items()}
        nbest, lost = spell_out(domains, conversation, leg.heard.nbest)
        prompt, form = () if has_arrived else self._prompt, conversation.forms.get(desk.name)
        before = dict(form.values) if form else {}
        clerk = Clerk(desk.domain, conversation, prompt, self._given.today)
        rest = clerk.hear(replace(leg.heard, nbest=nbest))
        step = Step(desk, lost + clerk.notes, heard=leg.heard)

        if told := self._for_search(leg.heard, rest, clerk, has_arrived, bool(prompt)):
            item, step.searched = search.item, desk.manager.take_turns([search], [told])
            step.acts = search.system
            if form := conversation.forms.get(desk.name):
                form.assent = 1.0
                form.is_disputed &= search.item == item
        elif clerk.has_progressed:
            search.stalled = 0
        else:
            search.stalled += not has_arrived

        form = conversation.forms.get(desk.name)
        if form and clerk.is_open:
            form.unanswered = 0 if clerk.has_progressed or has_arrived else form.unanswered + 1
            # A form that the user goes on ignoring may have been started by a misreading.
            is_unwanted = bool(step.acts) and form.unanswered > _MOST_UNANSWERED
            if not is_last:
                step.notes += (*clerk.echo(before), Act("postponed", "", form.task))
            elif has_item(search) and not (is_unwanted or _has(step.acts, _LEAVING_NO_ROOM)):
                stated = {act.slot for act in step.acts if act.kind == "inform"}
                step.prompt = clerk.prompt(len(stated) > 1 and stated >= {*desk.domain.search})
            else:
                step.notes += clerk.echo(before)
        if step.prompt or not is_last:
            dropped = _FILLERS if step.prompt else (*_FILLERS, *_QUESTIONS)
            step.acts = tuple(act for act in step.acts if _family(act) not in dropped)
        elif not step.acts and not clerk.has_called:
            search.system, search.action = ANYTHING_ELSE, "reqmore"
            step.acts = ANYTHING_ELSE
        return step

    def _for_search(
        self, heard: Heard, rest: NBest, clerk: Clerk, has_arrived: bool, is_answer: bool
    ) -> Heard | None:
        """What the search hears, unless the form has this turn to itself."""
        search, words = self._conversation.search, heard.words if rest == heard.nbest else None
        own = replace(heard, nbest=rest, words=words)
        if clerk.has_called:
            return None
        if substance(rest) > (_TYPED_SUBSTANCE if heard.typed else 0.5):
            return own
        if clerk.is_open and not has_item(search):
            takes_closest = clerk.is_addressed and _has(search.system, (CLOSEST,))
            nudge = "affirm" if takes_closest else "ack"
            return own if rest and not clerk.is_addressed else _with(own, nudge)
        if has_arrived:
            is_fresh = not search.turn or search.ended
            return None if clerk.is_open else _with(own, "hello" if is_fresh else "repeat")
        if is_answer or clerk.is_addressed:
            return own if rest and _has(search.system, _QUESTIONS) else None
        return own

    def _with_abandoned(self, steps: list[Step]) -> list[Step]:
        """A goodbye or a fresh start ends every open form, and says so. A call stays."""
        conversation, last = self._conversation, steps[-1]
        restarts = last.searched is not None and conversation.search.action == "restart"
        if not (restarts or _has(last.acts, ("bye",))):
            return steps
        for name, form in conversation.forms.items():
            if form.task:
                steps.insert(-1, Step(self._desks[name], (Act("cancelled", "", form.task),)))
        conversation.forms = {}
        if (call := conversation.call) and not _has(last.notes, ("pending",)):
            steps.insert(-1, Step(self._desks[call.domain], (Act("pending", "", call.task),)))
        if restarts:
            conversation.searches = {conversation.domain: conversation.search}
            if call:
                call.form = None
        return steps


def _with(heard: Heard, kind: str) -> Heard:
    """Its own answers, if it has any, or else just this act."""
    if sum(guess.score for guess in heard.nbest) > 0.5 and kind == "ack":
        return heard
    return Heard([Hypothesis((Act(kind),), 1.0)], None, heard.typed)


def _family(act: Act) -> str:
    return act.kind.partition(".")[0]


def _has(acts: Acts, families: tuple[str, ...]) -> bool:
    return any(_family(act) in families for act in acts)
