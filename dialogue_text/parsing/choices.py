"""From the network's scores to choices among acts, given what the system said."""

import math
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import MAX_VALUE_LENGTH, NAME, UNSERVED_KINDS, Act, Acts
from dialogue_text.parsing.columns import TEXT_KINDS
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.fields import few_days, role_in_form, task_acts
from dialogue_text.parsing.labels import ROLES, UNMENTIONED
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.links import Link, Span
from dialogue_text.parsing.mentions.amounts import absences
from dialogue_text.parsing.mentions.scalars import IS_MONEY, UNIT_AGREES
from dialogue_text.parsing.model import ScoredLink, ScoredSpan, Scores
from dialogue_text.parsing.roles import (
    BOUND_KINDS,
    acts_of,
    answer,
    as_question,
    position_acts,
    role_on_a_timetable,
)
from dialogue_text.parsing.words import FUNCTION_WORDS, stem, stems

Outcomes = dict[Acts, float]
"""At most one was meant. What their probabilities leave of 1 means that none was."""

NEGLIGIBLE = 0.02
_FAINT = 0.1
_WORTH_OWNING_UP = 0.3
_WORTH_CHECKING = 0.25
_WORTH_HEARING, _AUDIBLE = 0.08, 0.15
_BACKING = 2.0
"""Added to a link's logit. Owning up to words that the table has is worse than checking them."""
_SPOKEN_WORDS = 0.6
"""A word of a name is more often what is left of a misheard name than a wish of its own."""
_SURE_OF_UNKNOWN = 0.25
"""A doubtful "I have no…" would end the search, where owning up lets it go on."""
_NEARLY_THE_SAME = (
    ("is", "and"), ("min", "over"), ("max", "under"), ("lowest", "low"), ("highest", "high"),
    ("pick", "recall"),
)  # fmt: skip
"""Doubt between these is not worth a question."""
_ROLES_OF_BOUNDS = {kind: role for role, kind in BOUND_KINDS.items()}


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
        self._lexicon, self._scores, self._context, self._typed = lexicon, scores, context, typed
        self._domain = lexicon.domain
        self._wishes = [each.span for each in scores.spans if each.span.is_phrase and each.p > 0.8]
        # With an item in view, questions are far commoner than in training.
        self._least_question = 0.2 if "?" in scores.words and not context.is_searching else 0.5
        links = [s.link for span in scores.spans for s, _, p in self._likely_links(span) if p > 0.5]
        names_an_item = any(link.slot == NAME and link.source != "column" for link in links)
        columns = [lexicon.column[link.slot] for link in links if link.slot]
        self._is_booking = (
            context.is_a_form
            or any(column.kind == "task" for column in columns)
            or sum(column.is_field for column in columns) > 1
        )
        self._is_searching = context.is_searching and not names_an_item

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
            if len(named) == 1 and 0.0 in named[0].spellings and not named[0].is_field:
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

    def _likely_links(self, span: ScoredSpan) -> Iterator[tuple[ScoredLink, int, float]]:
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
        is_backed = self._is_backed(span.span, link) or self._is_a_headed_value(span, link)
        return is_backed + is_asked_for - 2 * is_unlikely

    def _is_a_headed_value(self, span: ScoredSpan, link: Link) -> bool:
        """As "Klingon food" is: a value, and then the heading of a text column."""
        if link.source != "column" or not span.value or not self._typed:
            return False
        column, value = self._lexicon.column[link.slot], stems(span.value)
        said = " ".join(filter(None, map(stem, self._scores.words[span.span.start :])))
        return column.kind == "text" and any(" ".join(value + n) in said for n in column.stems)

    def _only_names_the_items(self, link: Link) -> bool:
        """People call any lodging a hotel, though that is also one of its types."""
        if link.value.lower() != self._domain.noun or link.slot in self._context.slots:
            return False
        said = set(map(stem, self._scores.words)) - FUNCTION_WORDS - self._lexicon.item_words
        is_correction = not (said or self._context.is_searching) and "no" in self._scores.words
        heading = map(stem, self._lexicon.column[link.slot].words)
        return not is_correction and said.isdisjoint(heading)

    def _is_backed(self, mention: Span, link: Link) -> bool:
        """Whether a typed wish is mostly this link's words, or has an amount in its very unit."""
        if not self._typed or link.source not in ("value", "synonym", "part", "words", "amount"):
            return False
        wishes = [wish for wish in self._wishes if wish.overlaps(mention)]
        if link.source == "amount":
            return bool(wishes) and link.clues[UNIT_AGREES] > 0
        return any(2 * self._content(mention) > self._content(wish) for wish in wishes)

    def _is_no_price(self, link: Link) -> bool:
        """Whether it takes a sum of money for a column that shows no sign of holding any."""
        if link.source != "amount" or not link.clues[IS_MONEY]:
            return False
        column = self._lexicon.column[link.slot]
        return not (column.unit or column.is_money) and self._lexicon.has_no_money

    def _content(self, span: Span) -> int:
        return sum(stem(w) not in FUNCTION_WORDS for w in self._scores.words[span.start : span.end])

    def _choice(self, span: ScoredSpan) -> Choice:
        outcomes: Outcomes = defaultdict(float)
        for scored, state, p in self._likely_links(span):
            for role, share in _likely_roles(scored.roles[state]).items():
                is_question = scored.question[state] > self._least_question
                for acts, chance in self._outcomes(span, scored, role, is_question):
                    kind = {"ask": "ask", "options": "ask", "do": "do"}.get(role, "want")
                    kind = "ask" if is_question else kind
                    outcomes[acts or (Act(kind),)] += p * share * chance
        parts = (each.link for each in span.links if each.link.slot == NAME)
        return Choice(
            span.span, span.words, dict(outcomes), max((p.words for p in parts), default="")
        )

    def _outcomes(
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
        if column.is_field and is_question and not self._is_booking:  # "Is it open on Sunday?"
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
        is_point = any(each.low == each.high for each in link.intervals)
        if role == "is" and is_point and link.slot in self._context.bounds:
            role = _ROLES_OF_BOUNDS[self._context.bounds[link.slot]]  # "Make it 900, then."
        if role == "is" and is_point and domain.has_journeys and not is_question:
            role = role_on_a_timetable(column)
        if role == "is" and self._follows_a_bare_no(span.span, link):
            role = "not"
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

    def _follows_a_bare_no(self, mention: Span, link: Link) -> bool:
        """A recogniser drops the comma of "no, diesel". Whoever types "no diesel" wants none."""
        is_answer = self._context.prompt in ("check", "yes/no")
        is_next = self._scores.words[mention.start - 1 : mention.start] == ["no"]
        return self._typed and is_next and not is_answer and link.source in ("value", "synonym")

    def _part_within(self, phrase: Span, slot: str) -> Link | None:
        """Words that are part of one value are no value that the table lacks."""
        for each in self._scores.spans:
            if phrase.overlaps(each.span) and self._content(each.span) >= self._content(phrase):
                for link in each.span.links:
                    if (link.source, link.slot) == ("part", slot):
                        return link
        return None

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
            and not self._domain.knows(act.slot, act.value)
        )


def _likely_roles(probabilities: list[float]) -> dict[str, float]:
    roles = {role: p for role, p in zip(ROLES, probabilities, strict=True) if p > NEGLIGIBLE / 2}
    for pair in _NEARLY_THE_SAME:
        if all(role in roles for role in pair):
            weaker, stronger = sorted(pair, key=roles.__getitem__)
            roles[stronger] += roles.pop(weaker)
    total = sum(roles.values())
    return {role: p / total for role, p in roles.items()}
