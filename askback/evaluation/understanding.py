"""The figures by which the understanding of typed text is judged."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args

from msgspec import Struct

from askback.evaluation import corpora
from askback.evaluation.conversations import Ending, play_cases
from askback.training.parser.corpora import sgd
from simulator_client.evaluation import wilson_interval


class Share(Struct):
    measure: str
    flags: Sequence[bool]

    def row(self) -> str:
        share, total = fmean(self.flags), len(self.flags)
        low, high = wilson_interval(share, total)
        return f"| {self.measure} | {100 * share:.1f} ({low:.1f} to {high:.1f}) | {total:,} |"


def score_conversations(file: Path, data: Path) -> Iterator[Share]:
    outcomes = list(play_cases(file, data))
    for ending in get_args(Ending):
        yield Share(ending.capitalize(), [each.ending == ending for each in outcomes])
    yield Share("Met, with a needless warning", [each.needless_warning for each in outcomes])
    yield Share("With a check", [each.checks > 0 for each in outcomes])


def score_corpora(data: Path) -> Iterator[Share]:
    dialogues, trained = sgd.read_dialogues(data, "dev"), sgd.services(data, "train")
    searches = list(corpora.first_searches(dialogues))
    yield Share("SGD: the first search is exact", [each.is_right for each in searches])
    unseen = [each.is_right for each in searches if each.group not in trained]
    yield Share("The same, in services absent from training", unseen)
    owned = [each.is_right for each in corpora.lacking_columns(dialogues)]
    yield Share("SGD: a wish is owned up to when its column is taken out", owned)
    turns = list(corpora.woz_turns(data))
    yield Share("WOZ 2.0: joint goal", [trial.is_right for trial, _ in turns])
    yield Share("WOZ 2.0: turns with a warning", [is_warned for _, is_warned in turns])
