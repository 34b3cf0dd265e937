"""How to show a reply that several steps have had a part in."""

from collections.abc import Sequence

from msgspec.structs import replace

from dialogue_core.acts import GREETING, Act
from dialogue_core.conversation import ConversationState
from dialogue_core.domain import Domain
from dialogue_engine.desk import Desk, Step
from dialogue_engine.listener import Input
from dialogue_engine.presenter import Display
from policies.common.admissions import ignored_in

_MOST_OPTIONS = 8


def display_steps(
    steps: Sequence[Step],
    conversation: ConversationState,
    origin: str,
    given: Input,
    domains: Sequence[Domain],
) -> Display:
    texts, ignored, place = list[str](), list[str](), origin
    for step in steps:
        assert step.desk.presenter
        speaker = step.desk.presenter.speaker
        if step.desk.name != place and (step.acts or step.prompt):
            texts.append(speaker.say_errand((Act("switch", "", place := step.desk.name),)))
        shown = _search_part(step, conversation, given, step is steps[-1])
        if step.acts == GREETING:
            shown = step.desk.presenter.greeting(domains)
        texts += (speaker.say_errand(step.notes), shown.text, speaker.say_errand(step.prompt))
        ignored += (*map(given.quote, ignored_in(step.notes)), *shown.ignored)
    if options := _options(steps[-1]):
        labels = [speaker.field_option(steps[-1].prompt[-1].slot, value) for value in options]
        shown = replace(shown, options=options, option_labels=labels)
    return replace(shown, text=" ".join(filter(None, texts)), ignored=list(dict.fromkeys(ignored)))


def ask_which(display: Display, desks: Sequence[Desk]) -> Display:
    assert desks[0].presenter
    nouns = [desk.domain.noun for desk in desks]
    text = f"{display.text} {desks[0].presenter.speaker.ask_which(nouns)}".strip()
    return replace(display, text=text, options=[desk.name for desk in desks], option_labels=nouns)


def _search_part(
    step: Step, conversation: ConversationState, given: Input, is_last: bool
) -> Display:
    presenter, search = step.desk.presenter, conversation.searches.get(step.desk.name)
    assert presenter
    if step.searched and step.acts:
        acts = None if is_last and not step.prompt else step.acts
        return presenter.display(step.searched.situations[0], given.quote, acts)
    return presenter.display_acts(step.acts, search.row if search and is_last else -1)


def _options(step: Step) -> list[str]:
    asked = [act for act in step.prompt if act.kind in ("request", "select")]
    if asked and asked[0].kind == "request":
        return step.desk.domain.fields[asked[0].slot].values[:_MOST_OPTIONS]
    return [act.value for act in asked]
