"""Decide which terms are values, and of which slots."""

from dialogue.acts import NAME
from dialogue.domain import Domain
from dialogue.parsing.context import Context
from dialogue.parsing.terms import Candidate, Cue, Term
from dialogue.parsing.words import ORDINARY, PAUSE, is_number, stem

UNKNOWN_VALUE_SCORE = 0.7
COMPARED_SCORE = 0.4
"""For the 3 of "more than 3 stars": ranges are not understood, so the policy should ask back."""
MAX_UNKNOWN_WORDS = 4
MAX_UNKNOWN_LENGTH = 60


class Binder:
    def __init__(self, domain: Domain, yes_no: frozenset[str]) -> None:
        self._open_slots = frozenset(domain.informable) - yes_no - {NAME}
        self._numeric = frozenset(
            slot
            for slot in self._open_slots
            if all(value.replace(".", "").isdecimal() for value in domain.values(slot))
        )

    def bind(self, terms: list[Term], words: list[str], context: Context, typed: bool) -> None:
        """Leave `values` only on the terms that state one, and make those VALUE terms.

        Unknown values are taken only from typed text: a recogniser's stray words are mishearings.
        """
        for index, term in enumerate(terms):
            if term.values or term.cue == Cue.NUMBER:
                self._bind_value(terms, index, words, context)
            elif typed and term.cue == Cue.UNKNOWN:
                self._bind_unknown(terms, index, words)
            elif typed and term.cue == Cue.CALLED:
                _bind_unknown_name(terms, index, words)

    def _bind_value(
        self, terms: list[Term], index: int, words: list[str], context: Context
    ) -> None:
        term = terms[index]
        values = term.values
        if term.cue == Cue.VALUE and len(values) == 1:
            return
        if term.cue == Cue.NUMBER and is_number(number := stem(words[term.start])):
            known = {value.slot for value in values}
            values += tuple(Candidate(slot, number, 0.9) for slot in sorted(self._numeric - known))
        chosen: tuple[Candidate, ...] = ()
        for mention in _mentions_beside(terms, index):
            if chosen := tuple(value for value in values if value.slot in mention.slots):
                if term.cue != Cue.VALUE:
                    mention.cue = Cue.HINT
                break
        if not chosen and (term.cue == Cue.VALUE or _is_an_answer(terms, index, words)):
            chosen = tuple(value for value in values if value.slot == context.slot)
        if term.cue == Cue.NUMBER and index and terms[index - 1].cue == Cue.COMPARE:
            term.score = COMPARED_SCORE
        if chosen:
            term.cue, term.values = Cue.VALUE, chosen
        elif term.cue != Cue.VALUE:
            term.values = ()

    def _bind_unknown(self, terms: list[Term], index: int, words: list[str]) -> None:
        """Take the unknown word before a slot's name for its value, as in "klingon food"."""
        term = terms[index]
        if index + 1 == len(terms) or not 3 < len(words[term.start]) <= MAX_UNKNOWN_LENGTH:
            return
        mention = terms[index + 1]
        if mention.cue != Cue.SLOT or mention.start != term.end:
            return
        slot = mention.slots[0]
        stated = any(
            other.cue == Cue.ASK or (other.values and other.values[0].slot == slot)
            for other in terms[max(index - 4, 0) : index + 5]
        )
        if slot in self._open_slots and slot not in self._numeric and not stated:
            term.cue = Cue.VALUE
            term.values = (Candidate(slot, words[term.start], UNKNOWN_VALUE_SCORE),)


def _bind_unknown_name(terms: list[Term], index: int, words: list[str]) -> None:
    """Take what follows "called" for a name, if the catalogue has no such item."""
    start = end = terms[index].end
    following = terms[index + 1 : index + 1 + MAX_UNKNOWN_WORDS]
    if following and following[0].values and following[0].values[0].score > 0.6:
        return
    limit = min(start + MAX_UNKNOWN_WORDS, len(words))
    stop = next((term.start for term in following if term.cue not in _IN_NAMES), limit)
    while end < min(stop, limit) and (end == start or stem(words[end]) not in _AFTER_NAMES):
        end += 1
    name = " ".join(words[start:end])
    if len(name) <= MAX_UNKNOWN_LENGTH and not ORDINARY.issuperset(map(stem, words[start:end])):
        for term in following:
            if term.start < end:
                term.cue, term.values = Cue.NOTHING, ()
        terms[index].cue = Cue.VALUE
        terms[index].values = (Candidate(NAME, name, UNKNOWN_VALUE_SCORE),)


_IN_NAMES = (Cue.UNKNOWN, Cue.NOTHING, Cue.VALUE, Cue.NUMBER)
_AFTER_NAMES = (PAUSE, "in", "please", "near", "for")


def _mentions_beside(terms: list[Term], index: int) -> list[Term]:
    """The slot names around a term, as in "3 stars" and "a rating of 3", nearest first."""
    term = terms[index]
    after = [other for other in terms[index + 1 : index + 2] if other.start == term.end]
    before = [
        other for other in reversed(terms[max(index - 3, 0) : index]) if term.start - other.end <= 2
    ]
    if before and before[0].cue in (Cue.PAUSE, Cue.VALUE):
        before = []
    if (
        before
        and before[0].cue == Cue.HINT
        and before[0].end == term.start
        and term.cue == Cue.VALUE
    ):
        return [other for other in (*before, *after) if other.slots]
    return [other for other in (*after, *before) if other.slots]


def _is_an_answer(terms: list[Term], index: int, words: list[str]) -> bool:
    """Whether a word such as "good" or "one" can be the reply to a question, by itself."""
    term = terms[index]
    if term.cue == Cue.IT:
        return not index or terms[index - 1].cue != Cue.AUXILIARY
    if term.cue == Cue.NUMBER and words[term.start] != "one":
        following = terms[index + 1 : index + 2]
        counted = term.end < len(words) and stem(words[term.end]) not in _AFTER_NUMBERS
        return not counted or any(other.start == term.end and other.values for other in following)
    return (
        len(words) <= 4
        and all(
            other is term or other.cue in (Cue.PAUSE, Cue.NO, Cue.NOT, Cue.AUXILIARY, Cue.AGREE)
            for other in terms
        )
        and (
            term.start == 0
            or words[term.start - 1] not in ("a", "an", "the")
            or words[term.start] != "one"
        )
    )


_AFTER_NUMBERS = frozenset(
    (
        PAUSE,
        "please",
        "or",
        "and",
        "but",
        "is",
        "would",
        "will",
        "should",
        "i",
        "if",
        "in",
        "with",
        "thank",
    )
)
