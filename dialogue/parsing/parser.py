"""From alternative texts to one N-best list."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from dialogue.acts import USER_KINDS, Act, Acts, Hypothesis, NBest, ranked
from dialogue.domain import Domain
from dialogue.english import CUES
from dialogue.parsing.binding import Binder
from dialogue.parsing.context import Context, context_of
from dialogue.parsing.scanner import Scanner
from dialogue.parsing.sentence import Choice, Sentence
from dialogue.parsing.terms import Cue, Term
from dialogue.parsing.words import EMPTY, split, stem, stems

MAX_HYPOTHESES = 10
MAX_DOUBTS = 6
"""Beyond this many doubtful choices in one text, the rest are taken at their likeliest."""

_KIND_ORDER = {kind: order for order, kind in enumerate(USER_KINDS)}
_SHORT_TEXT = 6
_ALONE = {" ".join(stems(text)): cue for cue, texts in CUES.alone.items() for text in texts}


class TextParser:
    def __init__(self, domain: Domain) -> None:
        self._informable = frozenset(domain.informable)
        self._yes_no = {
            slot: (domain.find_value(slot, "yes") or "yes", domain.find_value(slot, "no") or "no")
            for slot in domain.slots
            if domain.is_yes_no(slot)
        }
        self._scanner = Scanner(domain)
        self._binder = Binder(domain, frozenset(self._yes_no))
        self._context_of = lru_cache(maxsize=1024)(context_of)

    def parse(self, alternatives: Sequence[tuple[str, float]], system: Acts = ()) -> NBest:
        """Read (text, probability) pairs as the reply to `system`.

        What the scores leave of 1 is the chance that nothing was understood.
        """
        context = self._context_of(system)
        typed = len(alternatives) == 1
        return ranked(
            [
                Hypothesis(acts, probability * score)
                for text, probability in alternatives
                for acts, score in _readings(self._read(text, context, typed))
            ]
        )[:MAX_HYPOTHESES]

    def _read(self, text: str, context: Context, typed: bool) -> list[Choice]:
        words = split(text)
        stemmed = list(map(stem, words))
        terms = self._scanner.scan(stemmed)
        self._binder.bind(terms, words, context, typed)
        choices = Sentence(terms, context, self._informable, self._yes_no, "?" in text).read()
        if not choices and (cue := _lone_cue(stemmed)):
            terms = [Term(cue, (), (), 0, 1)]
            return Sentence(terms, context, self._informable, self._yes_no, False).read()
        return choices


def _lone_cue(words: list[str]) -> str | None:
    if len(words) > _SHORT_TEXT:
        return None
    spoken = [word for word in words if word != ","]
    telling = [word for word in words if word not in EMPTY and word != "need"]
    hesitant = [word for word in spoken if word not in ("uh", "um", "please", "oh")]
    return _ALONE.get(" ".join(hesitant)) or _ALONE.get(" ".join(telling))


def _readings(choices: list[Choice]) -> list[tuple[Acts, float]]:
    """The likeliest ways to make every choice, without the one in which nothing was said."""
    certain: set[Act] = set()
    doubtful: list[Choice] = []
    for choice in choices:
        if 1.0 in choice.values() or len(doubtful) == MAX_DOUBTS:
            certain.add(max(choice, key=choice.__getitem__))
        elif choice not in doubtful:
            doubtful.append(choice)
    readings = [(certain, 1.0)]
    for choice in doubtful:
        options = [({act}, score) for act, score in choice.items()]
        options.append((set(), 1 - sum(choice.values())))
        readings = [
            (acts | more, score * share)
            for acts, score in readings
            for more, share in options
            if share > 1e-6
        ]
        readings = sorted(readings, key=itemgetter(1), reverse=True)[:MAX_HYPOTHESES]
    return [(tuple(sorted(acts, key=_order)), score) for acts, score in readings if acts]


def _order(act: Act) -> tuple[int, str, str]:
    return _KIND_ORDER[act.kind], act.slot, act.value
