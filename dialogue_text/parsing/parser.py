"""From alternative texts to one N-best list."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from threading import Lock

from cachetools import LRUCache
from msgspec import Struct

from dialogue_core.acts import NAME, UNSERVED_KINDS, Act, Acts, Hypothesis, NBest, ranked
from dialogue_core.domain import Domain
from dialogue_text.parsing.choices import Choice, Chooser
from dialogue_text.parsing.context import Context, context_of
from dialogue_text.parsing.coordination import ALTERNATIVES, coordinate
from dialogue_text.parsing.dictation import (
    Readings,
    as_answer,
    as_written,
    contact_acts,
    is_dictated,
    take_out_contacts,
)
from dialogue_text.parsing.fields import as_declared, field_of
from dialogue_text.parsing.form_answers import answer_to_form
from dialogue_text.parsing.inputs import Sentence
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.model import WEIGHTS, Scores, load_model
from dialogue_text.parsing.readings import MAX_READINGS, likeliest, sentence_acts
from dialogue_text.parsing.words import Word, split, stem
from dialogue_text.protocols import Alternatives

MAX_ALTERNATIVES = 10
"""A recogniser's less likely ones give up their probability to these."""
_MOST_PIECES = 96
"""The network reads a longer text in parts."""
_MOST_PARTS = 12
"""Enough for any one text. It bounds the work for a list of long alternatives."""
_LONGEST_REMEMBERED = 60


class TextParser:
    def __init__(self, domain: Domain, weights: Path = WEIGHTS) -> None:
        self._model = load_model(weights)
        self._lexicon = Lexicon(domain, self._model.vocabulary)
        self._context_of = lru_cache(maxsize=1024)(partial(context_of, domain))
        self._remembered = LRUCache[tuple[str, bool, date], list[Scores]](2048)
        self._lock = Lock()

    def analyse(self, alternatives: Alternatives, typed: bool, today: date) -> "_Analysis":
        shares, scores = _likeliest_texts(alternatives), dict[str, list[Scores]]()
        unread: list[tuple[str, Sentence]] = []
        contacts = {text: take_out_contacts(self._lexicon.domain, text) for text in shares}
        for text in shares:
            with self._lock:
                known = self._remembered.get((text, typed, today))
            scores[text] = known or []
            if known is None and len(unread) < _MOST_PARTS:
                parts = self._parts(split(contacts[text][0]))
                unread += [(text, Sentence(self._lexicon, text, p, typed, today)) for p in parts]
        if unread:
            scored = self._model.score([sentence for _, sentence in unread])
            for (text, _), each in zip(unread, scored, strict=True):
                scores[text].append(each)
            with self._lock:
                short = (text for text, _ in unread if len(text) <= _LONGEST_REMEMBERED)
                self._remembered.update({(text, typed, today): scores[text] for text in short})
        texts = [
            _Text(text, share, scores[text], *contacts[text]) for text, share in shares.items()
        ]
        return _Analysis(self._lexicon, texts, typed, today, self._context_of, {})

    def parse(self, alternatives: Alternatives, system: Acts = ()) -> NBest:
        """Both steps at once, taking a lone alternative as typed."""
        return self.analyse(alternatives, len(alternatives) == 1, date.today()).in_reply_to(system)

    def _parts(self, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
        """Cut at punctuation where there is any."""
        start = pause = pieces = 0
        sizes = [len(self._model.vocabulary.pieces_of(word.text)) for word in words]
        for index, word in enumerate(words):
            if pieces + sizes[index] > _MOST_PIECES:
                end = pause if pause > (start + index) // 2 else index
                yield words[start:end]
                start, pieces = end, sum(sizes[end:index])
            pieces += sizes[index]
            pause = index + 1 if word.text in ".!?,;" else pause
        if start or any(stem(word.text) or word.text == "?" for word in words):
            yield words[start:]


def _likeliest_texts(alternatives: Alternatives) -> dict[str, float]:
    shares: dict[str, float] = {}
    for text, p in alternatives:
        shares[text] = shares.get(text, 0.0) + p
    kept = sorted(shares.items(), key=itemgetter(1), reverse=True)[:MAX_ALTERNATIVES]
    total = sum(p for _, p in kept)
    return {text: p / total * sum(shares.values()) for text, p in kept if p > 0}


class _Text(Struct, frozen=True):
    text: str
    probability: float
    parts: list[Scores]
    without_contacts: str
    contacts: list[tuple[str, str]]


class _Analysis(Struct, frozen=True):
    lexicon: Lexicon
    texts: list[_Text]
    typed: bool
    today: date
    context_of: Callable[[Acts], Context]
    quotes: dict[Act, str]

    def in_reply_to(self, system: Acts) -> NBest:
        context = self.context_of(system)
        hypotheses = [
            Hypothesis(acts, text.probability * p)
            for text in self.texts
            for acts, p in self._with_fields(text, context)
        ]
        return ranked(_agreeing_on_unserved(hypotheses))[:MAX_READINGS]

    def quote(self, act: Act) -> str:
        return self.quotes.get(act) or self.texts[0].text.strip()

    def _with_fields(self, text: _Text, context: Context) -> Readings:
        domain, readings = self.lexicon.domain, self._readings(text, context)
        if not domain.fields:
            return readings
        readings = [
            (as_written(domain, as_declared(a), text.text, self.today), p) for a, p in readings
        ]
        asked = field_of(context.asked)
        contacts = tuple(contact_acts(domain, text.contacts, asked))
        is_open = asked != context.asked and is_dictated(domain, asked)
        if is_open and all(act.slot != asked for act in contacts):
            readings = as_answer(domain, asked, text.without_contacts, readings)
        unread = ((), max(0.0, 1 - sum(p for _, p in readings)))
        return [(acts + contacts, p) for acts, p in (*readings, unread) if acts or contacts]

    def _readings(self, text: _Text, context: Context) -> Readings:
        slot = context.asked if context.asked in self.lexicon.column else NAME  # After an edit.
        domain = self.lexicon.home(slot)
        if context.prompt == "asked" and (value := self.lexicon.quick_reply(slot, text.text)):
            return [((Act("inform", slot, value),), 1.0)]
        choices: list[Choice] = []
        for part in text.parts:
            found = Chooser(self.lexicon, part, context, self.typed).choices()
            choices += coordinate(self.lexicon, part.words, found)
        for choice in choices:
            for acts in choice.outcomes:
                self.quotes.setdefault(as_declared(acts)[0], choice.words)
        has_tasks = bool(self.lexicon.domain.description.tasks)
        others = chain.from_iterable(
            sentence_acts(part.acts, context, has_tasks, self.typed and bool(choices))
            for part in text.parts
        )
        has_or = any(not ALTERNATIVES.isdisjoint(part.words) for part in text.parts)
        readings = likeliest(domain, [*(c.outcomes for c in choices), *others], context, has_or)
        if context.is_a_form:
            return answer_to_form(self.lexicon, context, text.text, choices, readings)
        return readings


def _agreeing_on_unserved(hypotheses: NBest) -> NBest:
    """A recogniser's alternatives word an unserved wish each in their own way, or make one up."""
    unserved = [tuple(a for a in each.acts if a.kind in UNSERVED_KINDS) for each in hypotheses]
    if not any(unserved):
        return hypotheses
    mass = sum(each.score for each, acts in zip(hypotheses, unserved, strict=True) if acts)
    agreed = next(filter(None, unserved)) if mass > 0.6 else ()
    return [
        Hypothesis(acts, each.score)
        for each in hypotheses
        if (acts := tuple(act for act in each.acts if act.kind not in UNSERVED_KINDS) + agreed)
    ]
