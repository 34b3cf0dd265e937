"""From alternative texts to one N-best list."""

from collections.abc import Sequence
from functools import lru_cache, partial

from dialogue.acts import Act, Acts, Hypothesis, NBest, ranked
from dialogue.domain import Domain
from dialogue.english import CUES, WORDS
from dialogue.parsing.binding import bind
from dialogue.parsing.choices import MAX_READINGS
from dialogue.parsing.context import Context, SlotKinds, context_of
from dialogue.parsing.scanner import Scanner
from dialogue.parsing.sentence import Sentence
from dialogue.parsing.terms import Term
from dialogue.parsing.words import PAUSE, split, stem, stems

LONG_LIST = 5
"""A recogniser's list this long was cut short. What it left out mostly rewords what it kept, so
the listed alternatives share that probability."""

_ALONE = {tuple(stems(text)): cue for cue, texts in CUES.alone.items() for text in texts}
_FILLERS = frozenset({PAUSE, *map(stem, WORDS.fillers)})


class TextParser:
    def __init__(self, domain: Domain) -> None:
        self._scanner = Scanner(domain)
        self._context_of = lru_cache(maxsize=1024)(partial(context_of, SlotKinds(domain)))

    def parse(self, alternatives: Sequence[tuple[str, float]], system: Acts = ()) -> NBest:
        """Read (text, probability) pairs as the reply to `system`.

        What the scores leave of 1 is the chance that nothing was understood.
        """
        context = self._context_of(system, len(alternatives) == 1)
        total = sum(p for _, p in alternatives) if len(alternatives) >= LONG_LIST else 1.0
        hypotheses = [
            Hypothesis(acts, probability / total * score)
            for text, probability in alternatives
            if probability > 0
            for acts, score in self._readings(text, context)
        ]
        return ranked(hypotheses)[:MAX_READINGS]

    def _readings(self, text: str, context: Context) -> list[tuple[Acts, float]]:
        # A quick reply is a value as it stands, however odd: "A-", "none".
        if text in context.answers:
            return [((Act("inform", context.slot, text),), 1.0)]
        words = split(text)
        stemmed = list(map(stem, words))
        terms = self._scanner.scan(stemmed)
        bind(terms, words, context)
        choices = Sentence(terms, context, "?" in text).read()
        if not choices and (cue := _ALONE.get(tuple(w for w in stemmed if w not in _FILLERS))):
            choices = Sentence([Term(cue, (), (), 0, 1)], context, False).read()
        return choices.readings()
