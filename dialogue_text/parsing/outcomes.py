"""The acts that a span may come to, each with its probability."""

from collections import defaultdict
from collections.abc import Iterator

from dialogue_core.acts import NAME, Act, Acts
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.fields import few_days, role_in_form, task_acts
from dialogue_text.parsing.labels import ROLES
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.links import Link, Span
from dialogue_text.parsing.model import ScoredLink, ScoredSpan, Scores
from dialogue_text.parsing.roles import (
    BOUND_KINDS,
    acts_of,
    answer,
    as_question,
    position_acts,
    role_on_a_timetable,
)
from dialogue_text.parsing.weighing import NEGLIGIBLE, Weigher
from dialogue_text.parsing.words import FUNCTION_WORDS, stem

Outcomes = dict[Acts, float]
"""At most one was meant. What their probabilities leave of 1 means that none was."""

_SPOKEN_WORDS = 0.6
"""A word of a name is more often what is left of a misheard name than a wish of its own."""
_NEARLY_THE_SAME = (
    ("is", "and"), ("min", "over"), ("max", "under"), ("lowest", "low"), ("highest", "high"),
    ("pick", "recall"),
)  # fmt: skip
"""Doubt between these is not worth a question."""
_ROLES_OF_BOUNDS = {kind: role for role, kind in BOUND_KINDS.items()}


class Interpreter:
    def __init__(self, lexicon: Lexicon, scores: Scores, context: Context, typed: bool) -> None:
        self._lexicon, self._scores, self._context, self._typed = lexicon, scores, context, typed
        self._domain = lexicon.domain
        self._weigher = Weigher(lexicon, scores, context, typed)
        # With an item in view, questions are far commoner than in training.
        self._least_question = 0.2 if "?" in scores.words and not context.is_searching else 0.5
        self._links = {id(span): list(self._weigher.likely_links(span)) for span in scores.spans}
        links = [each.link for found in self._links.values() for each, _, p in found if p > 0.5]
        names_an_item = any(link.slot == NAME and link.source != "column" for link in links)
        columns = [lexicon.column[link.slot] for link in links if link.slot]
        self._is_booking = (
            context.is_a_form
            or any(column.kind == "task" for column in columns)
            or sum(column.is_field for column in columns) > 1
        )
        self._is_searching = context.is_searching and not names_an_item

    def outcomes(self, span: ScoredSpan) -> Outcomes:
        outcomes: Outcomes = defaultdict(float)
        for scored, state, p in self._links[id(span)]:
            for role, share in _likely_roles(scored.roles[state]).items():
                is_question = scored.question[state] > self._least_question
                for acts, chance in self._acts(span, scored, role, is_question):
                    kind = {"ask": "ask", "options": "ask", "do": "do"}.get(role, "want")
                    kind = "ask" if is_question else kind
                    outcomes[acts or (Act(kind),)] += p * share * chance
        return dict(outcomes)

    def _acts(
        self, span: ScoredSpan, scored: ScoredLink, role: str, is_question: bool
    ) -> Iterator[tuple[Acts, float]]:
        """No acts means that it cannot be served."""
        link, domain = scored.link, self._lexicon.home(scored.link.slot)
        if not link.slot:
            yield position_acts(role, span.words) if link.source == "position" else (), 1.0
            return
        column = self._lexicon.column[link.slot]
        if column.kind == "task":
            yield task_acts(column, role), 1.0
            return
        asks_if = is_question or self._scores.words[0] in ("is", "are", "does")
        if column.is_field and asks_if and not self._is_booking:  # "Is it open on Sunday?"
            yield (), 1.0
            return
        if column.is_field:
            role, is_question = role_in_form(column, role), False
        if self._is_searching and column.kind == "yes/no" and role == "ask":
            yield answer(domain, link.slot, not column.is_absence), 1.0
            return
        if role == "is" and self._only_names_the_items(link):
            return
        if role == "same":
            yield (Act("reuse", link.slot),), 1.0
            return
        role = self._plain_wish(span.span, link, is_question) if role == "is" else role
        if link.source == "column" and (part := self._part_within(span.span, link.slot)):
            link = part if role in ("is", "not") and span.value else link
        for interval in link.intervals or (None,):
            acts = acts_of(domain, column, link, role, span, interval)
            if column.is_field and role == "is":
                acts = few_days(column, interval) or acts
            if is_question and not self._is_searching and link.slot != NAME:
                acts = as_question(domain, acts)
            is_stray = link.source == "words" and not self._typed
            yield acts, interval.p if interval else _SPOKEN_WORDS if is_stray else 1.0

    def _plain_wish(self, mention: Span, link: Link, is_question: bool) -> str:
        """The role that a bare value has here."""
        is_point = any(each.low == each.high for each in link.intervals)
        if is_point and link.slot in self._context.bounds:
            return _ROLES_OF_BOUNDS[self._context.bounds[link.slot]]  # "Make it 900, then."
        if is_point and self._lexicon.home(link.slot).has_journeys and not is_question:
            return role_on_a_timetable(self._lexicon.column[link.slot])
        return "not" if self._follows_a_bare_no(mention, link) else "is"

    def _only_names_the_items(self, link: Link) -> bool:
        """People call any lodging a hotel, though that is also one of its types."""
        if link.value.lower() != self._domain.noun or link.slot in self._context.slots:
            return False
        said = set(map(stem, self._scores.words)) - FUNCTION_WORDS - self._lexicon.item_words
        is_correction = not (said or self._context.is_searching) and "no" in self._scores.words
        heading = map(stem, self._lexicon.column[link.slot].words)
        return not is_correction and said.isdisjoint(heading)

    def _follows_a_bare_no(self, mention: Span, link: Link) -> bool:
        """A recogniser drops the comma of "no, diesel". Whoever types "no diesel" wants none."""
        is_answer = self._context.prompt in ("check", "yes/no")
        is_next = self._scores.words[mention.start - 1 : mention.start] == ["no"]
        return self._typed and is_next and not is_answer and link.source in ("value", "synonym")

    def _part_within(self, phrase: Span, slot: str) -> Link | None:
        """Words that are part of one value are no value that the table lacks."""
        for each in self._scores.spans:
            if phrase.overlaps(each.span) and self._weigher.content(
                each.span
            ) >= self._weigher.content(phrase):
                for link in each.span.links:
                    if (link.source, link.slot) == ("part", slot):
                        return link
        return None


def _likely_roles(probabilities: list[float]) -> dict[str, float]:
    roles = {role: p for role, p in zip(ROLES, probabilities, strict=True) if p > NEGLIGIBLE / 2}
    for pair in _NEARLY_THE_SAME:
        if all(role in roles for role in pair):
            weaker, stronger = sorted(pair, key=roles.__getitem__)
            roles[stronger] += roles.pop(weaker)
    total = sum(roles.values())
    return {role: p / total for role, p in roles.items()}
