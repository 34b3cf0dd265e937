"""What one round of training reads: every written sentence, and a sample of each corpus."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from askback.public_data import DSTC2_CALLS
from askback.training.parser.alignment import UnalignedError
from askback.training.parser.corpora import cambridge, chatter, sgd, wikisql
from askback.training.parser.corpora.cues import TASK
from askback.training.parser.drafts import Draft
from askback.training.parser.examples import Example, make_example
from askback.training.parser.invented import drill_lessons, errand_lessons, finish, invented_lessons
from askback.training.parser.labelled import Labelled, Lesson
from askback.training.parser.noise import spoil
from askback.training.parser.relabelling import relabelled, unserving, value_in
from dialogue_core.acts import NAME
from dialogue_core.domain import Domain
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.vocabulary import Vocabulary

ARCHIVES = (sgd.ARCHIVE, cambridge.WOZ, DSTC2_CALLS, wikisql.ARCHIVE, chatter.CLINC, chatter.CIRCA)
PER_ROUND = {
    "each SGD service": 260, "WOZ": 1100, "DSTC2 transcripts": 1300, "DSTC2 recognised": 1600,
    "WikiSQL tables": 130, "CLINC150": 700, "Circa": 100, "drilled tables": 90,
    "each table that lacks values": 60,
}  # fmt: skip
Stage = Literal["plain", "drills", "lacking"]
"""Each adds to the one before: drills and errands, and then values that a table lacks."""
_ERRAND_PASSES, _WOZ_TABLES = 4, 12
_MOST_ROWS = 1500
_MOST_PIECES = 96


class Corpora(Struct):
    services: list[Lesson]
    restaurants: dict[str, Lesson]
    wiki_tables: list[tuple[Draft, list[Labelled]]]
    chatter: dict[str, list[Labelled]]


def read_corpora(data: Path) -> Corpora:
    said, heard = cambridge.dstc_lessons(data)
    return Corpora(
        list(sgd.lessons(data)),
        {"WOZ": cambridge.woz_lesson(data), "DSTC2 transcripts": said, "DSTC2 recognised": heard},
        wikisql.tables(data),
        {"CLINC150": chatter.clinc(data), "Circa": chatter.circa(data)},
    )


class Curriculum:
    def __init__(self, corpora: Corpora, vocabulary: Vocabulary, dictionary: Sequence[str]) -> None:
        self._corpora, self._vocabulary, self._dictionary = corpora, vocabulary, dictionary
        self.unaligned = Counter[str]()
        """Why sentences were left out."""

    def round(self, stage: Stage, share: range, random: Random) -> list[Example]:
        """One of `share.step` parts of a round, so that several processes can prepare it."""
        kinds = (self._plain, self._drills, self._lacking)[: get_args(Stage).index(stage) + 1]
        return [example for kind in kinds for example in kind(share, random)]

    def _plain(self, share: range, random: Random) -> list[Example]:
        corpora = self._corpora

        def some(items: Sequence[Labelled], name: str) -> list[Labelled]:
            return random.sample(items, min(len(items), PER_ROUND[name] // share.step))

        asides = [each for name, items in corpora.chatter.items() for each in some(items, name)]
        examples = self._of(invented_lessons(False, asides, share, random), random, spoiled=True)
        lessons = [
            replace(lesson, sentences=some(lesson.sentences, name))
            for name, lesson in corpora.restaurants.items()
        ]
        for service in corpora.services[share.start :: share.step]:
            # Searches are what askback is for, and most turns come after theirs.
            searching = [s for s in service.sentences if any(w.value for w in s.wishes)]
            for pool in (searching, service.sentences):
                sentences = random.sample(pool, min(len(pool), PER_ROUND["each SGD service"] // 2))
                lessons.append(_thinned(replace(service, sentences=sentences), random))
        tables = random.sample(corpora.wiki_tables, PER_ROUND["WikiSQL tables"] // share.step)
        lessons += [finish(draft, sentences[:10], random) for draft, sentences in tables]
        return examples + self._of(iter(lessons), random, spoiled=False)

    def _drills(self, share: range, random: Random) -> list[Example]:
        lessons = drill_lessons(PER_ROUND["drilled tables"] // share.step, random)
        errands = (errand_lessons(False, random) for _ in range(_ERRAND_PASSES // share.step))
        return self._of(chain(lessons, *errands), random, spoiled=True)

    def _lacking(self, share: range, random: Random) -> list[Example]:
        sources = [self._corpora.restaurants["WOZ"]] * _WOZ_TABLES + self._corpora.services
        lessons = (_without_values(lesson, random) for lesson in sources[share.start :: share.step])
        return self._of(lessons, random, spoiled=False)

    def validation(self, random: Random) -> list[Example]:
        lessons = invented_lessons(True, (), range(0, 1, 1), random)
        return self._of(chain(lessons, errand_lessons(True, random)), random, spoiled=True)

    def _of(self, lessons: Iterator[Lesson], random: Random, spoiled: bool) -> list[Example]:
        examples = []
        for lesson in lessons:
            lexicon = Lexicon(lesson.domain, self._vocabulary, lesson.tasks)
            sentences = lesson.sentences
            if spoiled:
                sentences = [s for each in sentences for s in spoil(each, self._dictionary, random)]
            for sentence in sentences:
                try:
                    example = make_example(lexicon, sentence, random)
                except UnalignedError as error:
                    self.unaligned[str(error)] += 1
                else:
                    examples += [example] * (len(example.words.pieces) <= _MOST_PIECES)
        return examples


def _thinned(lesson: Lesson, random: Random) -> Lesson:
    """With fewer rows and, half of the time, without a column that people ask for."""
    domain, sentences = lesson.domain, lesson.sentences
    slots, catalogue = dict(domain.slots), domain.catalogue
    wished = [wish for sentence in sentences for wish in sentence.wishes if wish.slot in slots]
    if not (tasks := lesson.tasks if random.random() < 0.5 else ()):
        sentences = relabelled(sentences, unserving(TASK, has_stand_in=False))
    if random.random() < 0.5 and (lost := random.choice(wished).slot) != NAME:
        kind = slots.pop(lost).type
        is_twin = kind in ("date", "time") and any(slot.type == kind for slot in slots.values())
        sentences = [each for each in sentences if lost not in each.slots]
        sentences = relabelled(sentences, unserving(lost, is_twin))
    rows = set(random.sample(range(catalogue.size), min(catalogue.size, _MOST_ROWS)))
    for wish in wished:
        if wish.value and (value := domain.find_value(wish.slot, wish.value)):
            rows.update(catalogue.postings(wish.slot).get(value, ())[:1])
    items = [{k: v for k, v in catalogue.item(row).items() if k in slots} for row in sorted(rows)]
    return Lesson(Domain(replace(domain.description, slots=slots), items), sentences, tasks)


def _without_values(lesson: Lesson, random: Random) -> Lesson:
    """Sentences about one text column, which has lost half of its values: "I have no…"."""
    domain = lesson.domain
    wished = [w.slot for s in lesson.sentences for w in s.wishes if w.slot and value_in(w)]
    open_ended = [
        slot
        for slot in wished
        if slot not in domain.catalogue.scales and len(domain.values(slot)) > 5
    ]
    if not open_ended:
        return replace(lesson, sentences=[])
    values = domain.values(slot := random.choice(open_ended))
    lost = set(random.sample(values, len(values) // 2))
    rows = random.sample(range(domain.catalogue.size), min(domain.catalogue.size, _MOST_ROWS // 4))
    cells = domain.catalogue.columns[slot]
    items = [domain.catalogue.item(row) for row in sorted(rows) if lost.isdisjoint(cells[row])]
    slots = {
        name: replace(about, values=about.values * (name != slot))
        for name, about in domain.slots.items()
    }
    slots[slot].synonyms = {}
    about_it = [
        s for s in lesson.sentences if any(w.slot == slot and value_in(w) for w in s.wishes)
    ]
    sentences = random.sample(
        about_it, min(len(about_it), PER_ROUND["each table that lacks values"])
    )
    thinner = Domain(replace(domain.description, slots=slots), items or [domain.catalogue.item(0)])
    return Lesson(thinner, sentences, lesson.tasks)
