"""Lessons from the written sentences, each about a new drawing of a table."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from askback.training.parser import writings
from askback.training.parser.drafts import Draft, draw
from askback.training.parser.frames import choose, fill
from askback.training.parser.labelled import Labelled, Lesson, lines_of, read_line
from askback.training.parser.relabelling import relabelled
from askback.training.parser.variations import vary

_SENTENCES = 30
"""For each drawing."""
_JOINS = (". ", ", ", " ", ", and ", ". Also ")


def invented_lessons(
    held_out: bool, asides: Sequence[Labelled], share: range, random: Random
) -> Iterator[Lesson]:
    """Every sentence and frame once, of those tables whose places are in `share`.

    `asides` are further sentences that fit any table.
    """
    tables, frames = writings.tables(held_out), writings.frames(held_out)
    others = [draw(table, random) for table in random.sample(tables, min(len(tables), 60))]
    small_talk = [
        read_line(f) for f in frames.get("small_talk", ()) if "{" not in f and "@" not in f
    ]
    waiting = [frame for lines in frames.values() for frame in lines][share.start :: share.step]
    random.shuffle(waiting)
    groups = [
        (table, lines)
        for table in tables[share.start :: share.step]
        for lines in _in_groups(table, random)
    ]
    for index, (table, lines) in enumerate(groups):
        draft = draw(table, random)
        filled = (fill(frame, draft, others[0], random) for frame in waiting[index :: len(groups)])
        sentences = [read_line(line) for line in (*lines, *filled) if line]
        sentences = [_extended(each, sentences, small_talk, random) for each in sentences]
        sentences = vary(draft, sentences, others, random)
        yield finish(draft, [*sentences, *asides[index :: len(groups)]], random)


def drill_lessons(count: int, random: Random) -> Iterator[Lesson]:
    """`count` drawings of tables, each with every drill that fits it."""
    tables = writings.tables(held_out=False)
    for table in random.choices(tables, k=count):
        draft, *others = (draw(each, random) for each in (table, *random.sample(tables, 8)))
        frames = (choose(drill, random) for drill in writings.drills())
        filled = (fill(frame, draft, random.choice(others), random) for frame in frames)
        sentences = [read_line(line) for line in filled if line]
        yield finish(draft, vary(draft, sentences, others, random), random)


def errand_lessons(held_out: bool, random: Random) -> Iterator[Lesson]:
    """Every sentence of the tables that have a task's fields among their columns."""
    others = [draw(table, random) for table in random.sample(writings.tables(False), 20)]
    for table in writings.tables(held_out, "errands"):
        for lines in _in_groups(table, random):
            draft = draw(table, random)
            yield finish(draft, vary(draft, list(map(read_line, lines)), others, random), random)


def _in_groups(table: writings.WrittenTable, random: Random) -> list[list[str]]:
    lines = lines_of(table.sentences)
    lines, count = random.sample(lines, len(lines)), len(lines) // _SENTENCES or 1
    return [lines[first::count] for first in range(count)]


def finish(draft: Draft, sentences: Sequence[Labelled], random: Random) -> Lesson:
    domain, tasks, names = draft.finish(random)
    names[""] = ""
    renamed = relabelled(
        [each for each in sentences if names.keys() >= set(each.slots)],
        lambda wish: replace(wish, slot=names[wish.slot]) if wish.slot in names else None,
    )
    renamed = [replace(each, slots=[names[key] for key in each.slots]) for each in renamed]
    return Lesson(domain, renamed, tasks)


def _extended(
    sentence: Labelled, others: Sequence[Labelled], small_talk: Sequence[Labelled], random: Random
) -> Labelled:
    """Now and then with more wishes, or some chatter, before or after it."""
    chance, slots = random.random(), {wish.slot for wish in sentence.wishes}
    if chance > 0.3 or not slots or not small_talk:
        return sentence
    other = random.choice(small_talk if chance < 0.12 else others)
    if other.prompt or other.acts or any(wish.slot in slots for wish in other.wishes):
        return sentence
    first, second = (
        (sentence, other) if sentence.acts or random.random() < 0.5 else (other, sentence)
    )
    join = " " if first.text[-1] in ".!?" else random.choice(_JOINS)
    return replace(sentence, parts=[*first.parts, join, *second.parts])
