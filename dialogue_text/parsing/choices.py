"""One choice among acts for each wish of a sentence, or else an admission."""

import math
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import MAX_VALUE_LENGTH, NAME, UNSERVED_KINDS, Act, Acts
from dialogue_text.parsing.columns import TEXT_KINDS
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.links import Span
from dialogue_text.parsing.mentions.amounts import absences
from dialogue_text.parsing.model import ScoredSpan, Scores
from dialogue_text.parsing.outcomes import Interpreter, Outcomes
from dialogue_text.parsing.weighing import NEGLIGIBLE
from dialogue_text.parsing.words import FUNCTION_WORDS, stem

_FAINT = 0.1
_WORTH_OWNING_UP = 0.3
_WORTH_CHECKING = 0.25
_WORTH_HEARING, _AUDIBLE = 0.08, 0.15
_SURE_OF_UNKNOWN = 0.25
"""A doubtful "I have no…" would end the search, where owning up lets it go on."""


class Choice(Struct, gc=False):
    span: Span
    words: str
    outcomes: Outcomes
    in_names: str = ""
    """If it may be part of just one name: its words, as `contains` takes them."""

    @property
    def best(self) -> Acts:
        return max(self.outcomes, key=self.outcomes.__getitem__)

    @property
    def mass(self) -> float:
        return sum(self.outcomes.values())

    def add(self, outcomes: Outcomes, weight: float = 1.0) -> None:
        for acts, p in outcomes.items():
            self.outcomes[acts] = self.outcomes.get(acts, 0.0) + weight * p
        if (mass := self.mass) > 1:
            self.outcomes = {acts: p / mass for acts, p in self.outcomes.items()}


class Chooser:
    def __init__(self, lexicon: Lexicon, scores: Scores, context: Context, typed: bool) -> None:
        self._lexicon, self._scores, self._typed = lexicon, scores, typed
        self._interpreter = Interpreter(lexicon, scores, context, typed)

    def choices(self) -> list[Choice]:
        """Mentions that share a word are rivals. A phrase gets what its mentions leave."""
        choices: list[Choice] = []
        mentions = [self._choice(span) for span in self._scores.spans if not span.span.is_phrase]
        for mention in sorted(mentions, key=lambda choice: -choice.mass):
            if rival := next((c for c in choices if self._are_rivals(c, mention)), None):
                rival.add(mention.outcomes)
            elif mention.mass > NEGLIGIBLE:
                choices.append(mention)
        choices += (
            zero
            for zero in self._zeros()
            if not any(zero.span.overlaps(c.span) and c.mass > 0.5 for c in choices)
        )
        anchors = list(choices)
        for span in (span for span in self._scores.spans if span.span.is_phrase):
            within = [anchor for anchor in anchors if anchor.span.overlaps(span.span)]
            for anchor in within:
                anchor.words = max(anchor.words, span.words, key=len)
            if not within:
                choices.append(self._choice(span))
            elif (left := math.prod(1 - anchor.mass for anchor in within)) > NEGLIGIBLE:
                within[0].add(self._choice(span).outcomes, left)
        choices.sort(key=lambda choice: choice.span.start)
        applied = {
            act.slot for c in choices for acts, p in c.outcomes.items() if p > 0.4 for act in acts
        }
        choices = [c for c in choices if c.outcomes and not self._is_a_remnant(c, applied - {""})]
        return [choice for choice in map(self._settle, choices) if choice.outcomes]

    def _zeros(self) -> Iterator[Choice]:
        """Where a number column has zeros, "fat free" and "no sodium" ask for one."""
        words = self._scores.words
        for start, end, heading in absences(words):
            named = [
                c for c in self._lexicon.columns if c.kind == "number" and [heading] in c.stems
            ]
            if (
                len(named) == 1
                and 0.0 in named[0].spellings
                and not (named[0].is_field or named[0].is_money)
            ):
                acts = (Act("inform", named[0].slot, named[0].spellings[0.0]),)
                yield Choice(Span(start, end, []), " ".join(words[start:end]), {acts: 1.0})

    def _are_rivals(self, first: Choice, second: Choice) -> bool:
        """In "tonight at seven", one word is part of both the day and the time."""
        if not first.span.overlaps(second.span):
            return False
        slots = [choice.best[0].slot for choice in (first, second) if choice.mass > 0.5]
        return {self._lexicon.column[slot].kind for slot in slots if slot} != {"date", "time"}

    def _is_a_remnant(self, choice: Choice, slots: set[str]) -> bool:
        """Whether it only names the items, or the column of another wish: "for the price"."""
        words = self._scores.words[choice.span.start : choice.span.end]
        named = {stem(word) for slot in slots for word in self._lexicon.column[slot].words}
        kind, content = choice.best[0].kind, set(map(stem, words)) - FUNCTION_WORDS
        return (
            content <= named | self._lexicon.item_words
            if kind == "want"
            else not content and kind == "ask"
        )

    def _choice(self, span: ScoredSpan) -> Choice:
        parts = (each.link.words for each in span.links if each.link.slot == NAME)
        return Choice(
            span.span, span.words, self._interpreter.outcomes(span), max(parts, default="")
        )

    def _settle(self, choice: Choice) -> Choice:
        """Either it is applied, with whatever doubt there is, or it is owned up to."""
        unserved: dict[str, float] = defaultdict(float)
        applied: Outcomes = {}
        for acts, p in choice.outcomes.items():
            if acts[0].kind in UNSERVED_KINDS:
                unserved[acts[0].kind] += p
            elif self._is_unknown(acts[0]) and (p < _SURE_OF_UNKNOWN or not self._typed):
                unserved["want"] += p
            elif p > (_FAINT if self._typed else NEGLIGIBLE):
                applied[acts] = p
        best = max(applied.values(), default=0.0)
        if len(applied) == 1 and best > choice.mass / 2 and self._is_unknown(choice.best[0]):
            applied = dict.fromkeys(applied, 1.0)  # "I have no…" is a check in itself.
        # Words that a recogniser has garbled look like a wish that nothing serves.
        least = max(_WORTH_CHECKING, sum(unserved.values())) if self._typed else _WORTH_HEARING
        if choice.mass > _WORTH_OWNING_UP and best < least:
            kind = max(unserved, key=unserved.__getitem__, default="want")
            words = " ".join(choice.words.split())[:MAX_VALUE_LENGTH].strip()
            applied = {(Act(kind, "", words),): 1.0}
        # The tracker takes any word of a recogniser for good evidence. A name is checked instead.
        heard = {a: p for a, p in applied.items() if p > _AUDIBLE or a[0].slot == NAME}
        return replace(choice, outcomes=applied if self._typed else heard)

    def _is_unknown(self, act: Act) -> bool:
        return (
            act.kind in ("inform", "require", "allow")
            and self._lexicon.column[act.slot].kind in ("name", *TEXT_KINDS)
            and not self._lexicon.column[act.slot].is_field
            and not self._lexicon.domain.knows(act.slot, act.value)
        )
