"""How likely each of a span's links is, given what the system said."""

import math
from collections.abc import Iterator

from dialogue_core.acts import NAME
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.labels import UNMENTIONED
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.links import Link, Span
from dialogue_text.parsing.mentions.scalars import IS_MONEY, UNIT_AGREES
from dialogue_text.parsing.model import ScoredLink, ScoredSpan, Scores
from dialogue_text.parsing.words import FUNCTION_WORDS, stem, stems

NEGLIGIBLE = 0.02
_BACKING = 2.0
"""Added to a link's logit. Owning up to words that the table has is worse than checking them."""


class Weigher:
    def __init__(self, lexicon: Lexicon, scores: Scores, context: Context, typed: bool) -> None:
        self._lexicon, self._scores, self._context, self._typed = lexicon, scores, context, typed
        self._wishes = [each.span for each in scores.spans if each.span.is_phrase and each.p > 0.8]
        self._is_a_bare_number = "".join(scores.words).isdecimal()

    def likely_links(self, span: ScoredSpan) -> Iterator[tuple[ScoredLink, int, float]]:
        """Each with the state of its slot, and its probability."""
        states = [self._context.slots.get(each.link.slot, UNMENTIONED) for each in span.links]
        logits = [
            each.logits[state] + _BACKING * self._support(span, each.link)
            for each, state in zip(span.links, states, strict=True)
        ]
        weights = [math.exp(logit - max(logits)) for logit in logits]
        for scored, state, weight in zip(span.links, states, weights, strict=True):
            p = span.p * weight / sum(weights)
            if p > NEGLIGIBLE / 2 and scored.link.source != "nothing":
                yield scored, state, p

    def _support(self, span: ScoredSpan, link: Link) -> int:
        """What speaks for a link, or against it, that the network is not told of."""
        context = self._context
        is_asked_for = context.is_a_form and link.slot == context.asked and link.source != "column"
        is_second_best = (
            link.source in ("synonym", "part")
            and link.slot not in context.slots
            and any(other.source == "value" and other.slot != NAME for other in span.span.links)
        )
        is_unlikely = is_second_best or self._is_no_price(link) or link.slot in context.foreign
        is_unlikely |= link.source == "position" and self._is_a_bare_number and not context.has_list
        is_backed = self._is_backed(span.span, link) or self._is_a_new_value(span, link)
        return is_backed + is_asked_for - 2 * is_unlikely

    def _is_a_new_value(self, span: ScoredSpan, link: Link) -> bool:
        """One that a text column lacks: followed by its heading, or akin to those that it has."""
        if link.source != "column" or not span.value or not self._typed:
            return False
        column, value = self._lexicon.column[link.slot], stems(span.value)
        said = " ".join(filter(None, map(stem, self._scores.words[span.span.start :])))
        is_headed = any(" ".join(value + name) in said for name in column.stems)
        return column.kind == "text" and (is_headed or self._lexicon.is_akin(link.slot, value))

    def _is_backed(self, mention: Span, link: Link) -> bool:
        """Whether a typed wish is mostly this link's words, or has an amount in its very unit."""
        if not self._typed or link.source not in ("value", "synonym", "part", "words", "amount"):
            return False
        wishes = [wish for wish in self._wishes if wish.overlaps(mention)]
        if link.source == "amount":
            return bool(wishes) and link.clues[UNIT_AGREES] > 0
        return any(2 * self.content(mention) > self.content(wish) for wish in wishes)

    def _is_no_price(self, link: Link) -> bool:
        """Whether it takes a sum of money for a column that shows no sign of holding any."""
        if link.source != "amount" or not link.clues[IS_MONEY]:
            return False
        column = self._lexicon.column[link.slot]
        return not (column.unit or column.is_money) and self._lexicon.has_no_money

    def content(self, span: Span) -> int:
        return sum(stem(w) not in FUNCTION_WORDS for w in self._scores.words[span.start : span.end])
