"""Crowds a drawn table with the false leads that a large, real one has."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from askback.training.parser.drafts import TEXT_TYPES, Draft, DraftColumn
from askback.training.parser.labelled import Labelled, Wish, words_of
from dialogue_core.acts import NAME
from dialogue_text.parsing.words import FUNCTION_WORDS, stem, stems

_TWINS = (
    "old {}", "{} last year", "{} daily value", "online {}", "{} per unit", "{} change",
    "previous {}", "{} index", "extra {}", "{} of accessories", "shipping {}", "unique {}",
    "{} percentile",
)  # fmt: skip
_CROWDED = ("supplier", "other_names", "keywords", "owner", "series_title", "sub_region", "notes")
_KIND_HEADINGS = ("type", "kind", "category", "style", "product", "form", "species", "section")
_ASKING_FOR = ("", "", "a ", "I want a ", "I'd like some ", "need a ", "got any ", "looking for a ")


def add_twins(draft: Draft, random: Random) -> None:
    """Columns whose headings add a word to another's. Nobody means them without that word."""
    for key in draft.of_type("number"):
        if random.random() < 0.15:
            column = draft.columns[key]
            heading = random.choice(_TWINS).format(column.words)
            draft.columns[heading] = replace(column, heading=heading)


def repeat_values(draft: Draft, random: Random) -> None:
    """Names, prose and makers often hold a value's words. The value's own column is still meant."""
    fillers = [word for name in draft.columns[NAME].values for word in name.split()]
    keys = draft.of_type("text", "list")
    hosts = [NAME, *draft.of_type("prose")]
    if random.random() < 0.4:
        values = [" ".join(random.choices(fillers, k=2)) for _ in range(60)]
        hosts.append(heading := random.choice(_CROWDED))
        draft.columns.setdefault(
            heading, DraftColumn(random.choice(("text", "list")), heading, values)
        )
    for key in keys:
        values = draft.columns[key].values
        if random.random() < 0.35 and not any("&" in value for value in values):
            host = draft.columns[random.choice([host for host in hosts if host != key])]
            starts = [" ".join(value.split()[: random.choice((1, 2))]) for value in values * 2]
            host.values = host.values + [f"{start} {random.choice(fillers)}" for start in starts]


def add_decoys(draft: Draft, sentences: Sequence[Labelled], random: Random) -> None:
    """Among a thousand titles or descriptions, nearly any word of a sentence turns up."""
    density = random.choice((0.0, 0.02, 0.05, 0.15, 0.3))
    fillers = [word for name in draft.columns[NAME].values for word in name.split()]
    wishes = [wish for sentence in sentences for wish in sentence.wishes]
    # Where nothing else serves a wish, a cell that has most of its words does.
    spared = {found for wish in wishes if wish.is_partial for found in stems(wish.value)}
    for wish in (wish for wish in wishes if not wish.slot):
        content = [found for found in stems(wish.words) if found not in FUNCTION_WORDS]
        spared.update(content if len(content) == 1 or random.random() < 0.6 else content[1:])
    wished = {found for wish in wishes for found in stems(wish.value)}
    hosts = [NAME, *draft.of_type("prose"), *(key for key in _CROWDED if key in draft.columns)]
    for sentence in sentences:
        words = re.findall(r"[^\W\d_]+(?:'\w+)?", sentence.text)
        for index in (index for index in range(len(words)) if random.random() < density):
            run = words[index : index + random.choice((1, 1, 1, 1, 2))]
            host, found = draft.columns[random.choice(hosts)], set(map(stem, run))
            if found & spared or (len(run) > 1 and (found & wished or host.type == "prose")):
                continue
            is_whole = host.type != "prose" and not found & wished and random.random() < 0.12
            for _ in range(1 if is_whole else random.choice((1, 1, 2, 5))):
                padding = random.choices(
                    fillers, k=0 if is_whole else 8 if host.type == "prose" else 2
                )
                padding.insert(random.randint(0, len(padding)), " ".join(run))
                host.values = [*host.values, " ".join(padding).title()]


def name_after_noun(draft: Draft, random: Random) -> None:
    """As in "Harbour Hotel", among hotels."""
    names = draft.columns[NAME]
    firsts = random.choices([name.split()[0] for name in names.values], k=random.choice((1, 1, 9)))
    names.values = names.values + [f"{first} {draft.noun}".title() for first in firsts]


def ask_for_kinds(
    draft: Draft, sentences: Sequence[Labelled], others: Sequence[Draft], random: Random
) -> Iterator[Labelled]:
    """In "a sundae under £3", the noun is a wish if only some items' names or prose have it."""
    kinds = [
        value.lower()
        for other in (draft, *others)
        for column in other.columns.values()
        if column.type == "text" and not set(column.words.split()).isdisjoint(_KIND_HEADINGS)
        for value in column.values
        if value.replace(" ", "").isalpha() and value.count(" ") < 2
    ]
    own = {
        found
        for key in draft.of_type(*TEXT_TYPES)
        for v in draft.columns[key].values
        for found in stems(v)
    }
    kinds = [kind for kind in kinds if own.isdisjoint(stems(kind))]
    noun = re.compile(rf"\b({re.escape(draft.noun)})(?=s?\b)", re.IGNORECASE)
    for sentence in sentences:
        parts, kind = list(sentence.parts), random.choice(kinds or [""])
        place = next(
            (i for i, p in enumerate(parts) if isinstance(p, str) and noun.search(p)), None
        )
        is_search = sentence.prompt in ("", "refusal") and not sentence.acts
        if not (kind and is_search) or any(wish.role in ("ask", "do") for wish in sentence.wishes):
            yield sentence
            continue
        wish = Wish(
            kind, "is", key := random.choice([NAME, NAME, *draft.of_type("prose")]), kind, True
        )
        if place is not None and random.random() < 0.5:
            before, _, after = noun.split(words_of(parts[place]), maxsplit=1)
            parts[place : place + 1] = (before, wish, after)
        elif place is None and random.random() < 0.1:
            parts[:0] = (random.choice(_ASKING_FOR), wish, random.choice((", ", ". ", " ")))
        else:
            yield sentence
            continue
        host = draft.columns[key]
        cells = random.choices(host.values, k=random.choice((1, 2, 3, 6)))
        host.values = host.values + [f"{cell} {kind.title()}" for cell in cells]
        yield replace(sentence, parts=parts)
