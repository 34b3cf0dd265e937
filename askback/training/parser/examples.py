"""A labelled sentence as the network's inputs, beside the outputs that it should give."""

from collections.abc import Iterator
from random import Random

import numpy as np
from msgspec import Struct

from askback.training.parser.alignment import Aligner, Gold, UnalignedError
from askback.training.parser.drafts import TODAY
from askback.training.parser.labelled import Labelled, Wish, words_of
from dialogue_text.parsing.inputs import LinkInputs, Sentence, WordInputs
from dialogue_text.parsing.labels import (
    ASKED,
    CONTINUES,
    OUTSIDE,
    PROMPTS,
    ROLES,
    SAID,
    SENTENCE_ACTS,
    UNMENTIONED,
)
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.links import NOTHING, Span
from dialogue_text.parsing.words import split, stem
from dialogue_torch.arrays import Flags, Indices

UNKNOWN = -1
_ANYWHERE = (
    "none",
    "none",
    "none",
    "offer",
    "offer",
    "asked",
    "refusal",
    "yes/no",
    "more",
    "check",
)
_BETWEEN_PHRASES = ("and", "or", ",", ".", "?", "!")
_FALSE_PHRASES = 0.5
_REACH = (3, 2)
"""How far before and after a corpus's value its phrase may go."""


class Example(Struct, gc=False):
    words: WordInputs
    spans: LinkInputs
    tags: Flags
    """For each word, the places in a phrase that it may have."""
    in_value: Indices
    prompt: int
    acts: Indices
    links: Indices
    """For each link: whether it is right, its slot's state, its role, and whether it asks."""


def make_example(lexicon: Lexicon, labelled: Labelled, random: Random) -> Example:
    """Raises `UnalignedError` if the labels cannot be told in links."""
    text = labelled.text
    if not (said := split(text)):
        raise UnalignedError("it is empty")
    sentence = Sentence(lexicon, text, said, labelled.typed, TODAY)
    aligner, count = Aligner(sentence), len(sentence.words)
    tags = np.zeros((count, 3), bool)
    tags[:, OUTSIDE] = True
    tags |= not labelled.is_complete
    in_value = np.full(count, UNKNOWN)
    aligned = [(words, aligner.align(wish, words)) for wish, words in _placed(labelled, sentence)]
    golds = [gold for _, found in aligned for gold in found]
    if not labelled.is_exact:
        aligned = [(range(gold.span.start, gold.span.end), [gold]) for gold in golds]
        for words, _ in aligned:
            tags[max(0, words.start - _REACH[0]) : words.stop + _REACH[1]] = True
        tags[[word.text in _BETWEEN_PHRASES for word in said]] = np.arange(3) == OUTSIDE
    ends = {words.stop for words, _ in aligned}
    for words, found in aligned:
        tags[words] = np.arange(3) == CONTINUES
        may_go_on = not labelled.is_exact and words.start not in ends
        tags[words.start] = (False, True, may_go_on and tags[words.start - 1, CONTINUES])
        if (value := found[0].value) is not None:
            in_value[words], in_value[value] = 0, 1

    prompt, states = _prompt(lexicon, labelled, random)
    by_span = {id(gold.span): gold for gold in golds}
    spans = [
        span
        for span in sentence.mentions
        if id(span) in by_span
        or (span not in aligner.unsure and (labelled.is_complete or _overlaps(span, golds)))
    ] + [gold.span for gold in golds if gold.span.is_phrase]
    if labelled.is_complete and random.random() < _FALSE_PHRASES:
        spans += _false_phrase(sentence, golds, tags, random)
    links = [row for span in spans for row in _rows(span, by_span.get(id(span)), states)]
    acts = [UNKNOWN if labelled.acts is None else act in labelled.acts for act in SENTENCE_ACTS]
    return Example(
        sentence.word_inputs(),
        sentence.link_inputs(spans),
        tags,
        in_value,
        PROMPTS.index(prompt),
        np.array(acts, np.int64),
        np.array(links, np.int64).reshape(-1, 4),
    )


def _placed(labelled: Labelled, sentence: Sentence) -> Iterator[tuple[Wish, range]]:
    start = 0
    for part in labelled.parts:
        end = start + len(words_of(part))
        inside = [
            i for i, word in enumerate(sentence.words) if word.start < end and start < word.end
        ]
        if isinstance(part, Wish):
            yield part, range(inside[0], inside[-1] + 1) if inside else range(0)
        start = end
    yield from ((wish, range(len(sentence.words))) for wish in labelled.unplaced)


def _false_phrase(sentence: Sentence, golds: list[Gold], tags: Flags, random: Random) -> list[Span]:
    """Words that the tagger might mark out in error: an aside, or the rest of a wish's phrase."""
    start = random.randrange(len(sentence.words))
    end = min(start + random.choice((1, 1, 2, 2, 3, 5)), len(sentence.words))
    if not (stem(sentence.words[start].text) and stem(sentence.words[end - 1].text)):
        return []
    span = sentence.lexicon.phrase(sentence.words, start, end)
    is_near_a_cue = tags[start:end].all(axis=1).any() and any(g.span.is_phrase for g in golds)
    return [] if _overlaps(span, golds) or is_near_a_cue else [span]


def _overlaps(span: Span, golds: list[Gold]) -> bool:
    return any(span.overlaps(gold.span) for gold in golds)


def _rows(span: Span, gold: Gold | None, states: dict[str, int]) -> Iterator[tuple[int, ...]]:
    for link in span.links:
        state = states.get(link.slot, UNMENTIONED)
        if gold and link in gold.links:
            yield True, state, ROLES.index(gold.role), gold.is_question
        else:
            yield not gold and link is NOTHING, state, UNKNOWN, UNKNOWN


def _prompt(lexicon: Lexicon, labelled: Labelled, random: Random) -> tuple[str, dict[str, int]]:
    """A sentence that fits anywhere is put somewhere, so that no prompt seems to rule it out."""
    prompt, slots = labelled.prompt, labelled.slots
    wished = [wish.slot for wish in labelled.wishes if wish.slot]
    if prompt == "asked":
        is_yes_no = lexicon.column[slots[-1]].kind == "yes/no"
        return "yes/no" if is_yes_no else "asked", dict.fromkeys(slots, ASKED)
    if prompt == "said":
        return random.choice(("offer", "refusal", "check")), dict.fromkeys(slots, SAID)
    is_answer = not {"affirm", "negate", "ack", "dontcare"}.isdisjoint(labelled.acts or ())
    prompt = prompt or random.choice(_ANYWHERE[:6] if is_answer else _ANYWHERE)
    if prompt in ("none", "more"):
        return prompt, {}
    pool = wished if wished and random.random() < 0.3 else list(lexicon.column)
    states = dict.fromkeys(random.choices(pool, k=random.randint(0, 2)), SAID)
    return prompt, states | ({random.choice(pool): ASKED} if prompt in ("asked", "yes/no") else {})
