"""Decide which terms are values, and of which slots."""

import re

from dialogue_core.acts import NAME
from dialogue_text.english import WORDS
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.terms import Candidate, Cue, Term, cue_at
from dialogue_text.parsing.words import EMPTY, ORDINARY, PAUSE, is_number, stem

UNKNOWN_VALUE_SCORE = 0.7
UNKNOWN_AMOUNT_SCORE = 0.9
COMPARED_SCORE = 0.4
"""For the 3 of "more than 3 stars", where stars are only text. The policy should ask back."""
MAX_UNKNOWN_WORDS = 4
MAX_UNKNOWN_LENGTH = 60
MAX_ANSWER_WORDS = 4

_YEAR = re.compile(r"(19|20)\d\d")
_AFTER_VALUES = frozenset({PAUSE, *map(stem, WORDS.after_values)})
_CURRENCIES = frozenset("$£€")
_IN_NAMES = (Cue.UNKNOWN, Cue.NOTHING, Cue.VALUE, Cue.NUMBER, Cue.IT)
_AROUND_ANSWERS = (Cue.PAUSE, Cue.NO, Cue.NOT, Cue.AUXILIARY, Cue.AGREE, "thankyou")


def bind(terms: list[Term], words: list[str], context: Context) -> None:
    """Leave `values` only on the terms that state one, and make those VALUE terms."""
    for index, term in enumerate(terms):
        cue = term.cue
        if cue == Cue.VALUE and len(term.values) == 1:
            continue
        if term.values or cue == Cue.NUMBER:
            _bind_value(terms, index, words, context)
        elif cue == Cue.UNKNOWN and context.typed:
            _bind_unknown_value(terms, index, words, context)
        elif cue == Cue.CALLED and context.typed:
            _bind_unknown_name(terms, index, words)


def _bind_value(terms: list[Term], index: int, words: list[str], context: Context) -> None:
    term = terms[index]
    values = term.values
    if term.cue == Cue.NUMBER:
        values += _unknown_amounts(term, stem(words[term.start]), context)
        if cue_at(terms, index - 1) == Cue.BOUND:
            term.score = COMPARED_SCORE
    for mention in _mentions_beside(terms, index):
        if chosen := tuple(value for value in values if value.slot in mention.slots):
            mention.cue = Cue.HINT
            break
    else:
        answers = term.cue == Cue.VALUE or _is_an_answer(terms, index, words)
        chosen = tuple(value for value in values if answers and value.slot == context.slot)
        if not chosen and _is_a_year(terms, index, words):
            chosen = term.values
    if chosen:
        term.cue, term.values = Cue.VALUE, chosen
    elif term.cue != Cue.VALUE:
        term.values = ()


def _unknown_amounts(term: Term, number: str, context: Context) -> tuple[Candidate, ...]:
    known = {value.slot for value in term.values}
    return tuple(
        Candidate(slot, number + unit.lower(), UNKNOWN_AMOUNT_SCORE)
        for slot, unit in context.kinds.units.items()
        if slot not in known and is_number(number) and len(number) < MAX_UNKNOWN_LENGTH
    )


def _mentions_beside(terms: list[Term], index: int) -> list[Term]:
    """The slot names around a term, as in "3 stars" and "a rating of 3", likeliest first."""
    term = terms[index]
    beside = [other for other in terms[index + 1 : index + 2] if other.start == term.end]
    for other in reversed(terms[max(index - 3, 0) : index]):
        if other.cue in (Cue.PAUSE, Cue.VALUE) or term.start - other.end > 2:
            break
        beside.append(other)
    return [other for other in beside if other.slots]


def _is_a_year(terms: list[Term], index: int, words: list[str]) -> bool:
    """The 2021 of "a 2021 hatchback" needs no slot's name. "Under 2000" is likelier a price."""
    if not _YEAR.fullmatch(words[terms[index].start]):
        return False
    return cue_at(terms, index - 1) != Cue.BOUND and _CURRENCIES.isdisjoint(words)


def _is_an_answer(terms: list[Term], index: int, words: list[str]) -> bool:
    """Whether a word such as "good" or "2" replies to the question, going by what is around it."""
    term = terms[index]
    if term.cue == Cue.IT:
        return cue_at(terms, index - 1) != Cue.AUXILIARY
    is_pronoun = words[term.start] == "one"
    if term.cue == Cue.NUMBER and not is_pronoun:  # Not the 2 of "for 2 nights".
        return term.end == len(words) or stem(words[term.end]) in _AFTER_VALUES
    if len(words) > MAX_ANSWER_WORDS or (is_pronoun and not EMPTY.issuperset(words[: term.start])):
        return False
    return all(other is term or other.cue in _AROUND_ANSWERS for other in terms)


def _bind_unknown_value(terms: list[Term], index: int, words: list[str], context: Context) -> None:
    """Take the unknown word before a slot's name for its value, as in "klingon food"."""
    term, kinds = terms[index], context.kinds
    if cue_at(terms, index + 1) != Cue.SLOT or terms[index + 1].start != term.end:
        return
    slot, word = terms[index + 1].slots[0], words[term.start]
    if slot not in kinds.constraining or slot in kinds.yes_no or slot in kinds.units:
        return
    if 3 < len(word) <= MAX_UNKNOWN_LENGTH and not any(
        other.cue == Cue.ASK or (other.values and other.values[0].slot == slot)
        for other in terms[max(index - 4, 0) : index + 5]
    ):
        term.cue, term.values = Cue.VALUE, (Candidate(slot, word, UNKNOWN_VALUE_SCORE),)


def _bind_unknown_name(terms: list[Term], index: int, words: list[str]) -> None:
    """Take what follows "called" for a name, if the catalogue has no such item."""
    called, following = terms[index], terms[index + 1 : index + 1 + MAX_UNKNOWN_WORDS]
    if following and any(value.slot == NAME for value in following[0].values):
        return
    stops = [term.start for term in following if term.cue not in _IN_NAMES]
    end, limit = called.end, min(called.end + MAX_UNKNOWN_WORDS, len(words), *stops)
    while end < limit and stem(words[end]) not in _AFTER_VALUES:
        end += 1
    name = words[called.end : end]
    if sum(map(len, name)) <= MAX_UNKNOWN_LENGTH and not ORDINARY.issuperset(map(stem, name)):
        called.cue = Cue.VALUE
        called.values = (Candidate(NAME, " ".join(name), UNKNOWN_VALUE_SCORE),)
        for term in following:
            if term.start < end:
                term.silence()
