"""Sentences about no table: CLINC150's small talk and errands, and Circa's indirect answers."""

import csv
import json
from collections import Counter, defaultdict
from pathlib import Path

from askback.training.parser.corpora.archives import members
from askback.training.parser.labelled import Labelled, Wish

CLINC, CIRCA = "clinc150_train*", "circa*.tar*"
_ACTS = {
    "goodbye": ["bye"], "thank_you": ["thankyou"], "greeting": ["hello"], "repeat": ["repeat"],
    "what_can_i_ask_you": ["help"], "cancel": ["cancel"], "yes": ["affirm"], "no": ["negate"],
}  # fmt: skip
_ERRANDS = ("banking", "credit_cards", "home", "utility", "work", "auto_and_commute")
_LIKE_A_SEARCH = (
    "apr", "interest_rate", "international_fees", "what_song", "play_music", "next_song", "order",
    "mpg", "distance", "directions", "gas_type", "uber", "date", "time", "expiration_date",
)  # fmt: skip
_ASKING = ("wh", "how", "is ", "are ", "do ", "does ", "did ", "have ", "am ", "will ", "tell me")


def clinc(data: Path) -> list[Labelled]:
    (file,) = members(data, CLINC, "*/domains.json")
    topics = {intent: topic for topic, intents in json.loads(file).items() for intent in intents}
    (file,) = members(data, CLINC, "*/train.jsonl")
    sentences = []
    for text, intent in map(json.loads, file.splitlines()):
        if intent in _ACTS:
            prompt = "check" if intent in ("yes", "no") else ""
            sentences.append(Labelled([text], _ACTS[intent], prompt))
        elif topics[intent] == "small_talk":
            sentences.append(Labelled([text]))
        elif topics[intent] in _ERRANDS and intent not in _LIKE_A_SEARCH:
            sentences.append(Labelled([Wish(text, "ask" if text.startswith(_ASKING) else "do")]))
    return sentences


def circa(data: Path) -> list[Labelled]:
    """Only answers that meant the same after several questions, since the parser sees none."""
    (file,) = members(data, CIRCA, "*/circa-data.tsv")
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in csv.DictReader(file.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        verdicts[row["answer-Y"].strip(" .!").lower()][row["goldstandard2"]] += 1
    return [
        Labelled([answer], [act], "check")
        for answer, counts in verdicts.items()
        for verdict, act in (("Yes", "affirm"), ("No", "negate"))
        if counts[verdict] == counts.total() >= 3
    ]
