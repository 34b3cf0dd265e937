"""DSTC2's calls and WOZ 2.0's typed dialogues, which are about the same restaurants."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from askback.public_data import DSTC2_CALLS, find_file, real_domain
from askback.training.parser.corpora.archives import members
from askback.training.parser.corpora.cues import Placed, assemble, by_slot, by_value, distinct
from askback.training.parser.labelled import Labelled, Lesson, Wish
from dialogue_core.act_reader import ActReader
from dialogue_core.acts import DONTCARE, THIS, Act, Acts
from dialogue_core.domain import Domain
from dialogue_text.parsing.context import context_of
from dialogue_text.parsing.labels import SENTENCE_ACTS
from simulator_client.dstc.calls import read_calls

WOZ = "woz2_train*"
_ALTERNATIVES = 3


class WozTurn(Struct):
    transcript: str
    system_acts: list[str | tuple[str, str]]
    turn_label: list[tuple[str, str]]

    def system(self, domain: Domain) -> Acts:
        """The corpus keeps only its questions."""
        return tuple(
            Act("request", woz_slot(act))
            if isinstance(act, str)
            else Act("expl-conf", woz_slot(act[0]), woz_value(domain, *act))
            for act in self.system_acts
            if woz_slot(act if isinstance(act, str) else act[0]) in domain.slots
        )


class WozDialogue(Struct):
    dialogue: list[WozTurn]


def woz_slot(name: str) -> str:
    return {"price range": "pricerange", "address": "addr", "phone number": "phone"}.get(name, name)


def woz_value(domain: Domain, slot: str, value: str) -> str:
    return domain.find_value(woz_slot(slot), {"center": "centre"}.get(value, value)) or value


def read_woz(data: Path, part: str) -> list[WozDialogue]:
    (file,) = members(data, WOZ, f"*/woz_{part}_en.json")
    return msgspec.json.decode(file, type=list[WozDialogue])


def woz_lesson(data: Path) -> Lesson:
    domain = real_domain(data, "DSTC2")
    sentences = []
    for turn in (turn for each in read_woz(data, "train") for turn in each.dialogue):
        acts = [
            Act("request", woz_slot(value))
            if slot == "request"
            else Act("inform", woz_slot(slot), woz_value(domain, slot, value))
            for slot, value in turn.turn_label
        ]
        if labelled := _label(domain, turn.transcript, acts, turn.system(domain)):
            # Its labels have no other acts, and some leave out a value that was said before.
            sentences.append(labelled if labelled.acts else replace(labelled, acts=None))
    return Lesson(domain, list(distinct(sentences)))


def dstc_lessons(data: Path) -> Iterator[Lesson]:
    """What the callers said, and what the recogniser made of it."""
    domain = real_domain(data, "DSTC2")
    reader, said, heard = ActReader(domain), list[Labelled | None](), list[Labelled | None]()
    for call in read_calls(find_file(data, DSTC2_CALLS), "train"):
        for turn in call.turns:
            acts, system = reader.user_acts(turn.semantics), reader.system_acts(turn.system)
            said.append(_label(domain, turn.transcript, acts, system))
            for text, _ in turn.asr[:_ALTERNATIVES]:
                labelled = _label(domain, text, acts, system)
                if labelled and not _has_other_values(domain, text, acts):
                    heard.append(replace(labelled, typed=False))
    return (Lesson(domain, list(distinct(sentences))) for sentences in (said, heard))


def _has_other_values(domain: Domain, text: str, acts: Acts) -> bool:
    """The recogniser's scores say how likely that is, so the parser must take them as heard."""
    meant = " ".join(act.value for act in acts)
    values = (value for slot in domain.search for value in domain.values(slot))
    return any(f" {value} " in f" {text} " and value not in meant for value in values)


def _label(domain: Domain, text: str, said: Sequence[Act], system: Acts) -> Labelled | None:
    context = context_of(domain, system)
    acts, placed, unplaced = list[str](), list[Placed | None](), list[Wish]()
    for act in said:
        if act.kind in SENTENCE_ACTS:
            acts.append(act.kind)
        elif act.kind == "request":
            placed.append(by_slot(text, Wish("", "ask", act.slot)))
        elif act.value == DONTCARE:
            found = None if act.slot == THIS else by_slot(text, Wish("", "any", act.slot))
            placed += [found] * (bool(found) or act.slot not in (THIS, context.asked))
            acts += ["dontcare"] * (not found)
        elif act.value:
            role = "not" if act.kind == "deny" else "is"
            wish = Wish("", role, act.slot, act.value, is_question=act.kind == "confirm")
            found = by_value(text, wish)
            placed += [found] * bool(found)
            unplaced += [wish] * (not found)
    if "negate" in acts and context.prompt != "check" and any(act.value for act in said):
        return None  # A caller's "no chinese" is a correction. Typed, it is a refusal.
    if None in placed or not all(act.slot in (*domain.slots, THIS, "") for act in said):
        return None
    slots = [context.asked] * (context.prompt == "asked")
    labelled = Labelled((), acts, context.prompt, slots, unplaced=unplaced)
    return assemble(text, filter(None, placed), labelled)
