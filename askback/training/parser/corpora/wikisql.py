"""WikiSQL's questions, for which column a number belongs to and how it bounds it."""

import re
from collections import defaultdict
from pathlib import Path
from random import Random

import msgspec
from msgspec import Struct

from askback.training.parser.corpora.archives import members
from askback.training.parser.drafts import Draft, DraftColumn
from askback.training.parser.labelled import Labelled, Wish
from dialogue_core.acts import NAME

ARCHIVE = "wikisql_train*"
_ROLES = {"=": "is", "<": "under", ">": "over"}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_ENOUGH_QUESTIONS = 5


class _Question(Struct):
    table_id: str
    question: str
    conds: list[tuple[str, str, str]]


def tables(data: Path) -> list[tuple[Draft, list[Labelled]]]:
    """The corpus has no tables, so each is made of what its questions say of it."""
    (file,) = members(data, ARCHIVE, "*/named.train.jsonl")
    by_table = defaultdict(list)
    for question in msgspec.json.Decoder(_Question).decode_lines(file):
        by_table[question.table_id].append(question)
    drawn = (_table(each) for each in by_table.values() if len(each) >= _ENOUGH_QUESTIONS)
    return [(draft, sentences) for draft, sentences in drawn if len(draft.of_type("number")) > 1]


def _table(questions: list[_Question]) -> tuple[Draft, list[Labelled]]:
    values: dict[str, list[str]] = defaultdict(list)
    for heading, _, value in (condition for each in questions for condition in each.conds):
        values[heading].append(value)
    columns = {NAME: DraftColumn("text", NAME, ["Qx1", "Qx2"])}
    for heading, cells in values.items():
        if all(map(_NUMBER.fullmatch, cells)):
            random, numbers = Random(heading), list(map(float, cells))
            spread = 0.01 if 1800 < numbers[0] < 2030 else 0.7
            cells = [f"{n * random.uniform(1 - spread, 1 + spread):.0f}" for n in numbers * 6]
            columns[heading] = DraftColumn("number", heading.lower(), cells)
        elif cells := [cell for cell in cells if cell.strip()]:
            columns[heading] = DraftColumn("text", heading.lower(), cells)
    sentences = [
        Labelled(
            [each.question],
            acts=None,
            unplaced=[Wish("", _ROLES[op], heading, value) for heading, op, value in each.conds],
            is_exact=False,
            is_complete=False,
        )
        for each in questions
        if each.conds and len(each.question) < 140
    ]
    return Draft("item", columns), sentences
