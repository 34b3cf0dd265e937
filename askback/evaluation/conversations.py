"""Plays typed conversations whose right items are known, and judges how each ends."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from askback.assistant import Assistant
from askback.public_data import find_file
from dialogue_core.acts import GRADES, NAME, ORDERS, Acts
from dialogue_core.catalogue import Catalogue, Rows
from dialogue_core.errors import InputError
from dialogue_core.importing.draft import import_domain
from dialogue_core.importing.options import ImportOptions
from dialogue_core.query import Condition, conditions_in

Ending = Literal["met", "warned", "stalled", "wrong"]
_MORE_TURNS = 8


class Case(Struct):
    table: str
    name_column: str
    say: list[str]
    acceptable: list[str]
    """The names of the items that would do."""
    unsupported: str = ""
    """A wish that the table cannot serve."""


class Outcome(Struct):
    case: Case
    ending: Ending
    needless_warning: bool
    checks: int
    transcript: list[str]


def play_cases(file: Path, data: Path) -> Iterator[Outcome]:
    try:
        cases = msgspec.json.decode(file.read_text(encoding="utf-8-sig"), type=list[Case])
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    if not cases or not all(case.say for case in cases):
        raise InputError(f"{file} needs conversations, each with something to say")
    for table, name_column in dict.fromkeys((case.table, case.name_column) for case in cases):
        path = find_file(data, table)
        domain = import_domain([path], path.stem, ImportOptions(name_column=name_column))
        assistant = Assistant(domain)
        yield from (
            play(assistant, case)
            for case in cases
            if (case.table, case.name_column) == (table, name_column)
        )


def play(assistant: Assistant, case: Case) -> Outcome:
    """After its lines the user minds nothing more, and answers checks truthfully."""
    conversation, domain = assistant.start(), assistant.domain
    names = {domain.find_value(NAME, name) or name for name in case.acceptable}
    wanted = domain.catalogue.columns[NAME].having(names) if names else 0
    lines, transcript, warned, checks = list(case.say), list[str](), False, 0
    for _ in range(len(lines) + _MORE_TURNS):
        reply = conversation.turn(text=lines[0])
        transcript += (lines.pop(0), reply.text)
        system, warned = conversation.state.search.system, warned or bool(reply.ignored)
        kinds = {act.kind.partition(".")[0] for act in system}
        if lines:
            continue
        if not kinds.isdisjoint(("offer", "item", "canthelp")):
            first = reply.items[0] if reply.items else reply.item or {}
            is_right = not names if "canthelp" in kinds else first.get(NAME) in names
            if is_right and (warned or not case.unsupported):
                return Outcome(case, "met", warned and not case.unsupported, checks, transcript)
            return Outcome(case, "warned" if warned else "wrong", False, checks, transcript)
        checks += "expl-conf" in kinds
        lines.append(_answer(domain.catalogue, system, wanted))
    return Outcome(case, "warned" if warned else "stalled", False, checks, transcript)


def _answer(catalogue: Catalogue, system: Acts, wanted: Rows) -> str:
    if checked := conditions_in(system, "expl-conf"):
        rows = wanted
        for condition in checked:
            rows &= _suiting(catalogue, condition)
        return "yes" if rows or not wanted else "no"
    options: Sequence[str] = [
        act.value
        for act in system
        if act.kind == "select" and wanted & catalogue.having(act.slot, act.value)
    ]
    if any(act.kind == "matches" for act in system):
        return "yes"
    return options[0] if options else "I don't mind"


def _suiting(catalogue: Catalogue, condition: Condition) -> Rows:
    """An order or a grade suits the half of the rows that it favours."""
    if condition.kind not in (*ORDERS, *GRADES):
        return catalogue.meeting(condition)
    numbers = catalogue.sorted(condition.slot).lows
    median = numbers.quantile(catalogue.everything, 0.5) or 0.0
    return numbers.at_most(median) if condition.kind.startswith("low") else numbers.at_least(median)
