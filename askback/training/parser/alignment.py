"""Finds which of the proposed links a labelled wish is."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from askback.training.parser.labelled import Wish
from dialogue_core.acts import NAME
from dialogue_text.parsing.columns import TEXT_KINDS, Column
from dialogue_text.parsing.inputs import Sentence
from dialogue_text.parsing.links import POSITION, UNSERVED, Link, Span
from dialogue_text.parsing.words import FUNCTION_WORDS, stem, stems

_WITH_A_VALUE = ("is", "not", "and", "or", "min", "max", "over", "under", "about", "between")
_PREFERENCE = {"value": 3, "synonym": 3, "variant": 3, "part": 2, "words": 2, "sound": 1}
_OPPOSITES = {"is": "not", "and": "not", "or": "not", "not": "is"}


class UnalignedError(Exception):
    """No link says what the label does, so the sentence cannot be learned from."""


class Gold(Struct):
    span: Span
    links: list[Link]
    """Any of these is right."""
    role: str
    is_question: bool
    value: range | None = None
    """The words that spell a value: none if it has no value, and None if that is not known."""


class Aligner:
    def __init__(self, sentence: Sentence) -> None:
        self._sentence, self._lexicon = sentence, sentence.lexicon
        self._stems = [stem(word.text) for word in sentence.words]
        self.unsure: list[Span] = []
        """Mentions that are neither right nor wrong."""

    def align(self, wish: Wish, words: range) -> list[Gold]:
        if wish.role in ("pick", "recall", "show"):
            return [self._phrase(wish, words, POSITION, range(0))]
        if not wish.slot:
            return [self._unserved(wish, words)]
        column = self._lexicon.column[wish.slot]
        if wish.role in ("low", "high") and (whole := self._whole_value(column, words)):
            return [Gold(whole[0], [whole[1]], "is", wish.is_question, _words_of(whole[0]))]
        if wish.role not in _WITH_A_VALUE or column.kind == "yes/no":
            gold = self._phrase(wish, words, Link("column", wish.slot), range(0))
            gold.role = _OPPOSITES.get(gold.role, gold.role) if column.is_absence else gold.role
            return [gold]
        if column.kind in ("number", "date", "time"):
            return self._scalars(wish, column, words)
        return [self._text(wish, column, words)]

    def _inside(self, words: range) -> Iterator[Span]:
        """A mention may reach past the phrase by an article or a sign."""
        for span in self._sentence.mentions:
            beyond = [self._stems[i] for i in _words_of(span) if i not in words]
            if len(beyond) < span.end - span.start and FUNCTION_WORDS.issuperset(beyond):
                yield span

    def _phrase(self, wish: Wish, words: range, link: Link, value: range | None) -> Gold:
        kept = [index for index in words if self._stems[index]]
        if not (kept and wish.words):
            raise UnalignedError("it has no words")
        span = self._lexicon.phrase(self._sentence.words, kept[0], kept[-1] + 1)
        links = [each for each in span.links if _same_target(each, link)]
        if not links:
            raise UnalignedError("its value is not among the nearest meanings")
        role = "is" if wish.role == "between" else wish.role
        return Gold(span, links, role, wish.is_question, value)

    def _unserved(self, wish: Wish, words: range) -> Gold:
        content = {index for index in words if self._stems[index] not in FUNCTION_WORDS}
        for span in self._inside(words):
            is_found = any(link.source in ("value", "part", "words") for link in span.links)
            if is_found and wish.role != "do" and content <= set(_words_of(span)):
                raise UnalignedError("another column has these very words")
        return self._phrase(wish, words, UNSERVED, None)

    def _whole_value(self, column: Column, words: range) -> tuple[Span, Link] | None:
        whole = ("value", "synonym")
        found = ((s, link) for s in self._inside(words) for link in s.links if link.source in whole)
        return next(((span, link) for span, link in found if link.slot == column.slot), None)

    def _scalars(self, wish: Wish, column: Column, words: range) -> list[Gold]:
        found = [
            Gold(span, links, wish.role, wish.is_question, range(0))
            for span in self._sentence.mentions
            if span.start < words.stop and words.start < span.end
            if (links := [link for link in span.links if _is_scalar(link, column, wish.value)])
        ]
        found = [g for g in found if not any(_is_within(g.span, o.span) for o in found)]
        if not found:
            raise UnalignedError("no amount was read")
        if wish.role == "between":
            if len(found) > 2:
                raise UnalignedError("it has too many amounts")
            for gold, role in zip(found, ("min", "max") if found[1:] else ("is",), strict=True):
                gold.role = role
        elif "or" not in self._stems[found[0].span.end : found[-1].span.start]:
            found.sort(key=lambda gold: gold.links[0].clues[0] - gold.span.end + gold.span.start)
            if len(found) > 1 and not wish.words:
                raise UnalignedError("it is not clear which amount is meant")
            self.unsure += [gold.span for gold in found[1:]]
            del found[1:]
        return found

    def _text(self, wish: Wish, column: Column, words: range) -> Gold:
        domain, wanted = self._lexicon.domain, stems(wish.value)
        value = None if wish.is_partial else domain.find_value(wish.slot, wish.value)
        found = [
            (span, links)
            for span in self._inside(words)
            if (links := [link for link in span.links if self._says(span, link, wish, value)])
        ]
        if found:
            span, links = max(found, key=lambda each: self._preference(*each))
            self.unsure += [other for other, _ in found if not other.overlaps(span)]
            sources = {link.source for link in links}
            if sources >= {"value", "words"}:
                kept = "words" if wish.is_partial or wish.role == "not" else "value"
                links = [link for link in links if link.source == kept]
            return Gold(span, links, wish.role, wish.is_question, _words_of(span))
        if value:
            return self._phrase(wish, words, Link("meaning", wish.slot, value), None)
        spelled = self._find(wanted, words)
        if wish.is_partial or not spelled or column.kind not in ("name", *TEXT_KINDS):
            raise UnalignedError("its value is not in its words")
        if self._whole_value(column, words) and wish.slot != NAME:
            raise UnalignedError("another value is in its words")
        return self._phrase(wish, words, Link("column", wish.slot), spelled)

    def _says(self, span: Span, link: Link, wish: Wish, value: str | None) -> bool:
        said = [self._lexicon.correct(w.text) for w in self._sentence.words[span.start : span.end]]
        said, wanted = list(filter(None, said)), stems(wish.value)
        if link.slot != wish.slot or link.intervals:
            return False
        if wish.is_partial:
            content = [word for word in wanted if word not in FUNCTION_WORDS]
            is_said = [word for word in said if word not in FUNCTION_WORDS] == content
            return is_said and link.source in ("value", "part", "words")
        if link.source == "variant":
            return value is None and said == wanted
        if link.source == "words":
            return value is not None and " ".join(said) in " ".join(wanted)
        return link.value == value

    def _preference(self, span: Span, links: Sequence[Link]) -> tuple[float, int]:
        """The whole value, or else the mention that has most of it."""
        length = sum(len(word) for word in self._stems[span.start : span.end])
        rank = max(_PREFERENCE[link.source] for link in links)
        return rank == 3, length * (4 if rank == 2 else 3)

    def _find(self, wanted: list[str], words: range) -> range | None:
        places = [index for index in words if self._stems[index]]
        for first in range(len(places) - len(wanted) + 1):
            run = places[first : first + len(wanted)]
            if wanted and [self._stems[index] for index in run] == wanted:
                return range(run[0], run[-1] + 1)
        return None


def _is_scalar(link: Link, column: Column, value: str) -> bool:
    """A corpus may say which number it is."""
    if link.slot != column.slot or link.source in ("sound", "words", "part"):
        return False
    number = column.scale.read(value) if column.scale and value else None
    return number is None or any(each.low == number for each in link.intervals)


def _same_target(link: Link, other: Link) -> bool:
    return (link.source, link.slot, link.value) == (other.source, other.slot, other.value)


def _is_within(span: Span, other: Span) -> bool:
    return other is not span and other.start <= span.start and span.end <= other.end


def _words_of(span: Span) -> range:
    return range(span.start, span.end)
