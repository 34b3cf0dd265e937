"""Scores understanding on the parts of public corpora that the parser has not learned from."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from askback.assistant import Assistant
from askback.public_data import real_domain
from askback.training.parser.corpora import cambridge, sgd
from askback.training.parser.drafts import TODAY
from dialogue_core.acts import DONTCARE, NAME, Act
from dialogue_core.domain import Domain
from dialogue_core.notation import to_short
from dialogue_core.spelling import loose

_NOW = datetime.combine(TODAY, time(12), UTC)
_EVERYDAY_KNOWLEDGE = ("Music", "Sports")


class Trial(Struct):
    group: str
    is_right: bool
    said: list[str]
    got: str


def first_searches(dialogues: Sequence[sgd.Dialogue]) -> Iterator[Trial]:
    """Whether the goal, by the time of a dialogue's first search, is exactly the user's."""
    for service, (domain, slots) in sgd.service_domains(dialogues).items():
        assistant = Assistant(domain)
        for turns, call in _openings(dialogues, service, domain, slots):
            conversation = assistant.start()
            for index in range(0, len(turns), 2):
                system = turns[index - 1].frames[0].actions if index else []
                asked = [a.slot for a in system if a.act == "REQUEST" and a.slot in slots]
                reply = conversation.explain_turn(
                    text=turns[index].utterance,
                    system_acts=to_short(Act("request", slots[slot]) for slot in asked),
                    now=_NOW,
                )
            wanted = {slots[f]: domain.find_value(slots[f], v) for f, v in call.items()}
            got = {wish.slot: "|".join(wish.values) for wish in reply.matches.query.conditions}
            is_plain = all(wish.kind == "inform" for wish in reply.matches.query.conditions)
            said = [turn.utterance for turn in turns[::2]]
            yield Trial(service, is_plain and got == wanted, said, f"{got}, for {wanted}")


def lacking_columns(dialogues: Sequence[sgd.Dialogue]) -> Iterator[Trial]:
    """Whether a first sentence's wish is owned up to when its column is taken out of the table."""
    for service, (domain, slots) in sgd.service_domains(dialogues).items():
        asking: dict[str, list[str]] = {}
        for first in (dialogue.turns[0] for dialogue in dialogues):
            for action in first.frames[0].actions * (first.frames[0].service == service):
                is_wish = action.act == "INFORM" and action.canonical_values != [DONTCARE]
                if is_wish and slots.get(action.slot, NAME) != NAME:
                    asking.setdefault(slots[action.slot], []).append(first.utterance)
        for slot, sentences in asking.items():
            if _has_a_twin(domain, slot):
                continue
            assistant = Assistant(_without(domain, slot))
            for text in sentences:
                reply = assistant.start().turn(text=text, now=_NOW)
                is_owned = bool(reply.ignored) or reply.acts[0]["act"] == "canthelp"
                yield Trial(f"{service} {slot}", is_owned, [text], reply.text)


def woz_turns(data: Path) -> Iterator[tuple[Trial, bool]]:
    """Whether the whole goal is right after each turn, and whether the turn drew a warning."""
    domain = real_domain(data, "DSTC2")
    assistant = Assistant(domain)
    for dialogue in cambridge.read_woz(data, "validate"):
        conversation, wanted, said = assistant.start(), dict[str, str](), list[str]()
        for turn in dialogue.dialogue:
            reply = conversation.explain_turn(
                text=turn.transcript, system_acts=to_short(turn.system(domain))
            )
            wanted |= {
                cambridge.woz_slot(slot): cambridge.woz_value(domain, slot, value)
                for slot, value in turn.turn_label
                if cambridge.woz_slot(slot) in domain.search
            }
            got = {
                slot: best
                for slot, belief in reply.belief.goals.items()
                if slot in domain.search and belief
                if belief[best := max(belief, key=belief.__getitem__)] > 1 - sum(belief.values())
            }
            said = [*said, turn.transcript]
            yield (
                Trial("WOZ", got == wanted, said, f"{got}, for {wanted} {reply.ignored}"),
                bool(reply.ignored),
            )


def _openings(
    dialogues: Sequence[sgd.Dialogue], service: str, domain: Domain, slots: Mapping[str, str]
) -> Iterator[tuple[list[sgd.Turn], dict[str, str]]]:
    """Leaves out those that need a nickname, such as "SD", or a field that no result has."""
    for turns in (dialogue.turns for dialogue in dialogues):
        calls = ((i, f) for i, turn in enumerate(turns) for f in turn.frames if f.service_call)
        end, frame = next(calls, (0, None))
        if not (frame and frame.service_call and frame.service_call.is_search):
            continue
        informs = [
            (turn.utterance, action.slot, action.canonical_values[0])
            for turn in turns[:end:2]
            for action in turn.frames[0].actions
            if action.act == "INFORM"
        ]
        said = {slot for _, slot, _ in informs}
        call = {f: value for f, value in frame.service_call.parameters.items() if f in said}
        if frame.service != service or not call or not said <= slots.keys():
            continue
        if all(domain.knows(slots[f], value) for f, value in call.items()) and not any(
            _is_nickname(domain, text, slots[field], value) for text, field, value in informs
        ):
            yield turns[:end], call


def _is_nickname(domain: Domain, text: str, slot: str, value: str) -> bool:
    is_text = domain.slots[slot].type == "text" and not domain.is_yes_no(slot)
    return (
        is_text
        and value not in (DONTCARE, *_EVERYDAY_KNOWLEDGE)
        and loose(value) not in loose(text)
    )


def _has_a_twin(domain: Domain, slot: str) -> bool:
    """Whether another column has the same values, as a journey's two ends do."""
    values = set(domain.values(slot))
    is_plain = domain.slots[slot].type == "number" or domain.is_yes_no(slot)
    others = (domain.values(other) for other in domain.slots if other != slot)
    return not is_plain and any(2 * len(values.intersection(each)) > len(values) for each in others)


def _without(domain: Domain, lost: str) -> Domain:
    slots = {name: slot for name, slot in domain.slots.items() if name != lost}
    rows = map(domain.catalogue.item, range(domain.catalogue.size))
    items = ({name: cell for name, cell in row.items() if name != lost} for row in rows)
    return Domain(replace(domain.description, slots=slots), items)
