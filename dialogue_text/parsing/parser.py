"""From alternative texts to one N-best list."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import Act, Acts, Hypothesis, NBest, ranked
from dialogue_core.domain import Domain
from dialogue_text.english import CUES, WORDS
from dialogue_text.parsing.binding import bind
from dialogue_text.parsing.comparisons import ComparisonReader
from dialogue_text.parsing.context import Context, SlotKinds, context_of
from dialogue_text.parsing.readings import MAX_READINGS
from dialogue_text.parsing.scanner import Scanner
from dialogue_text.parsing.sentence import Sentence
from dialogue_text.parsing.terms import Term
from dialogue_text.parsing.words import PAUSE, split, stem, stems
from dialogue_text.protocols import Alternatives

_ALONE = {tuple(stems(text)): cue for cue, texts in CUES.alone.items() for text in texts}
_FILLERS = frozenset({PAUSE, *map(stem, WORDS.fillers)})


class TextParser:
    def __init__(self, domain: Domain) -> None:
        self._scanner = Scanner(domain)
        self._comparisons = ComparisonReader(domain)
        self._context_of = lru_cache(maxsize=1024)(partial(context_of, SlotKinds(domain)))

    def analyse(self, alternatives: Alternatives, typed: bool) -> "_Analysis":
        scanned = [self._scan(text, p) for text, p in alternatives if p > 0]
        return _Analysis(scanned, partial(self._context_of, typed=typed))

    def parse(self, alternatives: Alternatives, system: Acts = ()) -> NBest:
        """Both steps at once, taking a lone alternative as typed."""
        return self.analyse(alternatives, len(alternatives) == 1).in_reply_to(system)

    def _scan(self, text: str, probability: float) -> "_Scanned":
        words = split(text)
        compared, terms = self._comparisons.read(words, self._scanner.scan(list(map(stem, words))))
        return _Scanned(text, probability, words, terms, compared)


class _Scanned(Struct, frozen=True):
    text: str
    probability: float
    words: list[str]
    terms: list[Term]
    compared: list[Act]
    """Its bounds and orders."""

    def readings(self, context: Context) -> list[tuple[Acts, float]]:
        # A quick reply is a value as it stands, however odd: "A-", "none".
        if self.text in context.answers:
            return [((Act("inform", context.slot, self.text),), 1.0)]
        terms = list(map(replace, self.terms))  # Reading a sentence uses its terms up.
        bind(terms, self.words, context)
        readings = Sentence(terms, context, "?" in self.text, self.compared).read()
        if not readings and (cue := self._lone_cue()):
            readings = Sentence([Term(cue, (), (), 0, 1)], context, False, []).read()
        return readings.likeliest()

    def _lone_cue(self) -> str | None:
        return _ALONE.get(tuple(word for word in map(stem, self.words) if word not in _FILLERS))


class _Analysis(Struct, frozen=True):
    alternatives: list[_Scanned]
    context_of: Callable[[Acts], Context]

    def in_reply_to(self, system: Acts) -> NBest:
        context = self.context_of(system)
        hypotheses = [
            Hypothesis(acts, alternative.probability * score)
            for alternative in self.alternatives
            for acts, score in alternative.readings(context)
        ]
        return ranked(hypotheses)[:MAX_READINGS]

    def quote(self, act: Act) -> str:
        """The words that gave its value, or else the whole text."""
        best = self.alternatives[0]
        for term in best.terms:
            named = act.slot in term.slots and not act.value[:1].isdigit()
            if named or any((c.slot, c.value) == (act.slot, act.value) for c in term.values):
                words = r"\W*".join(map(re.escape, best.words[term.start : term.end]))
                if act.kind == "inform" and (found := re.search(words, best.text, re.IGNORECASE)):
                    return found[0]
        return best.text.strip()
