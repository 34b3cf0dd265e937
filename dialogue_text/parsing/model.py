"""Runs the trained network on sentences."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from dialogue_text.parsing.inputs import Sentence, stack_links, stack_words
from dialogue_text.parsing.labels import BEGINS, CONTINUES, IN_VALUE, OUTSIDE
from dialogue_text.parsing.links import Link, Span
from dialogue_text.parsing.vocabulary import Vocabulary
from dialogue_text.parsing.words import stem
from dialogue_torch.arrays import Floats
from dialogue_torch.torchscript import Runner, from_archive

WEIGHTS = Path(__file__).parent / "weights"
NETWORK_FILE, VOCABULARY_FILE = "network.pt", "vocabulary.npz"
_LEAST_IN_PHRASE = 0.3
_PAUSES = frozenset(",;!?")
_NEGLIGIBLE = 6.0
"""A link whose logit is this far below another's, whatever the system said, is left out."""


class ScoredLink(Struct, frozen=True, gc=False):
    """Its lists have an entry each for a slot that is `UNMENTIONED`, `ASKED` and `SAID`."""

    link: Link
    logits: list[float]
    roles: list[list[float]]
    question: list[float]
    """The probability that it asks about an item, and so is no wish."""


class ScoredSpan(Struct, frozen=True, gc=False):
    span: Span
    links: list[ScoredLink]
    words: str
    """As the user wrote them."""
    value: str
    """Those of them that spell a value, in case the table lacks it."""
    p: float
    """For a phrase, the probability that it is one at all."""


class Scores(Struct, frozen=True, gc=False):
    """All that the network makes of a sentence."""

    words: list[str]
    spans: list[ScoredSpan]
    acts: list[list[float]]
    """The probability of each of the `SENTENCE_ACTS`, after each of the `PROMPTS`."""


class Model:
    def __init__(self, folder: Path) -> None:
        network = from_archive((folder / NETWORK_FILE).read_bytes())
        self._encode, self._link = Runner(network, "encode"), Runner(network, "link")
        self.vocabulary = read_vocabulary(folder)

    def score(self, sentences: Sequence[Sentence]) -> list[Scores]:
        states, tags, acts = self._encode(*stack_words([s.word_inputs() for s in sentences]))
        word_tags = [tags[row, : len(s.words)].tolist() for row, s in enumerate(sentences)]
        phrases = [list(_phrases(s, t)) for s, t in zip(sentences, word_tags, strict=True)]
        spans = [[*s.mentions, *found] for s, found in zip(sentences, phrases, strict=True)]
        if not any(spans):
            return [Scores([], [], each.tolist()) for each in acts]
        inputs = [s.link_inputs(each) for s, each in zip(sentences, spans, strict=True)]
        scored = _LinkScores(*self._link(states, *stack_links(inputs)))
        return [
            Scores(
                [word.text for word in sentence.words],
                list(scored.take(sentence, spans[row], word_tags[row])),
                acts[row].tolist(),
            )
            for row, sentence in enumerate(sentences)
        ]


@cache
def load_model(folder: Path = WEIGHTS) -> Model:
    return Model(folder)


def read_vocabulary(folder: Path) -> Vocabulary:
    with np.load(folder / VOCABULARY_FILE) as stored:
        return Vocabulary(stored["pieces"].tobytes().decode().split("\n"), stored["vectors"])


def _phrases(sentence: Sentence, tags: list[list[float]]) -> Iterator[Span]:
    """Runs of words that may each be a wish, a question or a request."""
    runs: list[list[int]] = []
    for index, tag in enumerate(tags):
        if 1 - tag[OUTSIDE] > _LEAST_IN_PHRASE and sentence.words[index].text not in _PAUSES:
            if not runs or runs[-1][-1] != index - 1 or tag[BEGINS] > tag[CONTINUES]:
                runs.append([])
            runs[-1].append(index)
    for run in runs:
        kept = [index for index in run if stem(sentence.words[index].text)]
        if kept:
            yield sentence.lexicon.phrase(sentence.words, kept[0], kept[-1] + 1)


class _LinkScores:
    """Hands out the rows of the network's output, in the order of the links."""

    def __init__(self, logits: Floats, roles: Floats, question: Floats) -> None:
        self._logits: list[list[float]] = logits.tolist()
        self._roles, self._question = roles, question
        self._next = 0

    def take(
        self, sentence: Sentence, spans: Sequence[Span], tags: list[list[float]]
    ) -> Iterator[ScoredSpan]:
        for span in spans:
            rows = range(self._next, self._next + len(span.links))
            self._next = rows.stop
            least = max(min(self._logits[row]) for row in rows) - _NEGLIGIBLE
            links = [
                ScoredLink(link, logits, self._roles[row].tolist(), self._question[row].tolist())
                for row, link in zip(rows, span.links, strict=True)
                if max(logits := self._logits[row]) > least
            ]
            if links[-1].link.source == "nothing":
                continue
            inside = range(span.start, span.end)
            spelling = [index for index in inside if tags[index][IN_VALUE] > 0.5]
            yield ScoredSpan(
                span,
                links,
                sentence.quote(span.start, span.end),
                sentence.quote(spelling[0], spelling[-1] + 1) if spelling else "",
                max(1 - tags[index][OUTSIDE] for index in inside) if span.is_phrase else 1.0,
            )
