"""The Schema-Guided Dialogue corpus."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from askback.training.parser.corpora.archives import members
from askback.training.parser.corpora.cues import (
    TASK,
    Placed,
    as_request,
    assemble,
    by_slot,
    by_value,
    distinct,
)
from askback.training.parser.labelled import Labelled, Lesson, Wish
from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.domain import Domain
from dialogue_core.importing.draft import import_domain
from dialogue_core.importing.options import ImportOptions
from dialogue_text.english.slot_names import slot_words
from dialogue_text.parsing.columns import Column

ARCHIVE = "sgd_train*"
_ACTS = {
    "AFFIRM": "affirm", "AFFIRM_INTENT": "affirm", "NEGATE": "negate", "NEGATE_INTENT": "negate",
    "SELECT": "ack", "REQUEST_ALTS": "reqalts", "THANK_YOU": "thankyou", "GOODBYE": "bye",
}  # fmt: skip
_PROMPTS = {"REQUEST": "asked", "CONFIRM": "check", "OFFER_INTENT": "check", "REQ_MORE": "more"}
_SEARCHING = ("Find", "Search", "Get", "Lookup", "Check")
_BOUNDED = re.compile(
    r"least|minimum|or (?:more|higher|better|above)|above|more than", re.IGNORECASE
)
_GREETING = re.compile(r"(?:hi|hello|hey)\b", re.IGNORECASE)
_NAMES = re.compile(r"(?!.*(?:station|airport|theater|recipient))\w+_name|title")


class Action(Struct):
    act: str
    slot: str
    canonical_values: list[str]


class SlotSpan(Struct):
    slot: str
    start: int
    exclusive_end: int


class Call(Struct):
    method: str
    parameters: dict[str, str]

    @property
    def is_search(self) -> bool:
        return self.method.startswith(_SEARCHING) and self.method != "GetRide"


class Frame(Struct):
    service: str
    actions: list[Action]
    slots: list[SlotSpan]
    service_call: Call | None = None
    service_results: list[dict[str, str]] = []


class Turn(Struct):
    utterance: str
    frames: list[Frame]


class Dialogue(Struct):
    turns: list[Turn]
    """The user's and the system's in turn."""


def read_dialogues(data: Path, part: str) -> list[Dialogue]:
    files = members(data, ARCHIVE, f"*/{part}/dialogues_*.json")
    return [each for file in files for each in msgspec.json.decode(file, type=list[Dialogue])]


def services(data: Path, part: str) -> set[str]:
    (file,) = members(data, ARCHIVE, f"*/{part}/schema.json")
    return {service["service_name"] for service in json.loads(file)}


def service_domains(dialogues: Sequence[Dialogue]) -> dict[str, tuple[Domain, dict[str, str]]]:
    """Each service's results as an imported table, and the slot for each of its fields."""
    rows: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    searched: dict[str, set[str]] = defaultdict(set)
    for frame in (f for dialogue in dialogues for turn in dialogue.turns for f in turn.frames):
        if frame.service_call and frame.service_call.is_search:
            searched[frame.service].update(frame.service_call.parameters)
        rows[frame.service] |= {json.dumps(row): row for row in frame.service_results}
    return {
        service: _import(service, list(rows[service].values()), fields)
        for service, fields in sorted(searched.items())
        if fields
    }


def lessons(data: Path) -> Iterator[Lesson]:
    dialogues = read_dialogues(data, "train")
    domains, sentences = service_domains(dialogues), defaultdict(list)
    for dialogue in dialogues:
        for index, turn in list(enumerate(dialogue.turns))[::2]:
            if len(turn.frames) == 1 and (service := turn.frames[0].service) in domains:
                system = dialogue.turns[index - 1].frames[0].actions if index else []
                sentences[service].append(_label(turn, system, *domains[service]))
    frames = (frame for each in dialogues for turn in each.turns for frame in turn.frames)
    calls = ((frame.service, frame.service_call) for frame in frames)
    tasks = {service: call.method for service, call in calls if call and not call.is_search}
    for service, found in sentences.items():
        label = " ".join(slot_words(tasks.get(service, "Book")))
        yield Lesson(domains[service][0], list(distinct(found)), [Column(TASK, "task", [label])])


def _import(
    service: str, rows: list[dict[str, str]], searched: set[str]
) -> tuple[Domain, dict[str, str]]:
    fields = list(dict.fromkeys(field for row in rows for field in row))
    name = next(
        (field for field in fields if _NAMES.fullmatch(field) and all(field in r for r in rows)), ""
    )
    if not name:
        rows = [{NAME: f"{service[0]}{number}"} | row for number, row in enumerate(rows)]
    options = ImportOptions(
        name_column=name or NAME, search=sorted(searched & set(fields) - {name})
    )
    with TemporaryDirectory() as folder:
        (path := Path(folder, "results.json")).write_text(json.dumps(rows), encoding="utf-8")
        domain = import_domain([path], service.partition("_")[0].lower(), options)
    return domain, {f: slot for f in fields if (slot := NAME if f == name else domain.find_slot(f))}


def _label(
    turn: Turn, system: list[Action], domain: Domain, slots: dict[str, str]
) -> Labelled | None:
    text, (frame,) = turn.utterance, turn.frames
    asked = [slots[each.slot] for each in system if each.act == "REQUEST" and each.slot in slots]
    prompt = next((_PROMPTS[each.act] for each in system if each.act in _PROMPTS), "offer")
    prompt = "none" if not system or (prompt == "asked" and not asked) else prompt
    if _BOUNDED.search(text):  # The corpus labels "at least two" as two.
        return None
    spans = {span.slot: span for span in frame.slots}
    acts, placed, unplaced = ["hello"] * bool(_GREETING.match(text)), list[Placed | None](), []
    for action in frame.actions:
        slot, value = slots.get(action.slot, ""), "".join(action.canonical_values[:1])
        if action.act in _ACTS:
            acts.append(_ACTS[action.act])
            if action.act == "AFFIRM_INTENT":
                placed += filter(None, [as_request(text)])
        elif action.act == "INFORM_INTENT":
            placed += [] if Call(value, {}).is_search else [as_request(text)]
        elif not slot:
            return None
        elif action.act == "REQUEST":
            placed.append(by_slot(text, Wish("", "ask", slot)))
        elif value == DONTCARE:
            found = by_slot(text, Wish("", "any", slot))
            placed += [found] * (bool(found) or slot not in asked)
            acts += ["dontcare"] * (not found)
        elif domain.is_yes_no(slot):
            placed.append(by_slot(text, Wish("", "is" if value == "True" else "not", slot)))
        elif span := spans.get(action.slot):
            placed.append((span.start, span.exclusive_end, Wish("", "is", slot, value)))
        elif found := by_value(text, wish := Wish("", "is", slot, value)):
            placed.append(found)
        else:
            unplaced.append(wish)
    if any(each and each[2].value for each in placed) or unplaced:
        acts = [act for act in acts if act != "ack"]  # It only marks the move to another service.
    labelled = Labelled((), acts, prompt, asked if prompt == "asked" else (), unplaced=unplaced)
    return None if None in placed else assemble(text, filter(None, placed), labelled)
