"""How typists and recognisers spoil a sentence."""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random

from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import Indel

from askback.training.parser.labelled import Labelled, Wish, words_of
from askback.training.parser.relabelling import value_in
from dialogue_core.acts import NAME

_PUNCTUATION = re.compile(r"[,.!?;:](?!\d)")
_LONG_WORD = re.compile(r"[A-Za-z]{5,}")
_CONFUSED = ("pbt", "tdk", "kgc", "fvs", "szc", "mn", "lr", "aeiou", "aeiou", "wv", "jg", "yi")
_KEYBOARD = "qwertyuiopasdfghjklzxcvbnm"


def spoil(sentence: Labelled, dictionary: Sequence[str], random: Random) -> Iterator[Labelled]:
    """The sentence as typed and, if it is short and has a value, perhaps as misheard too."""
    slots = {wish.slot for wish in sentence.wishes if value_in(wish)}
    if slots and len(sentence.text) < 70 and random.random() < (0.9 if NAME in slots else 0.2):
        parts = [
            p if isinstance(p, str) else _mishear(p, dictionary, random) for p in sentence.parts
        ]
        yield _restyled(replace(sentence, parts=parts, typed=random.random() < 0.1), random)
    chance = random.random()
    if chance < 0.08:
        sentence = replace(sentence, typed=False)
    elif chance < 0.2:
        victim = random.randrange(len(sentence.parts))
        parts = list(sentence.parts)
        parts[victim] = _reworded(parts[victim], _mistype(words_of(parts[victim]), random))
        sentence = replace(sentence, parts=parts)
    yield _restyled(sentence, random)


def _restyled(sentence: Labelled, random: Random) -> Labelled:
    for change, share in (
        (str.lower, 0.4),
        (_unpunctuated, 0.2),
        (str.upper, 0.01),
        (str.title, 0.01),
    ):
        if random.random() < share:
            sentence = rewritten(sentence, change)
    return sentence


def rewritten(sentence: Labelled, change: Callable[[str], str]) -> Labelled:
    return replace(sentence, parts=[_reworded(p, change(words_of(p))) for p in sentence.parts])


def _reworded(part: str | Wish, words: str) -> str | Wish:
    return words if isinstance(part, str) else replace(part, words=words)


def _unpunctuated(text: str) -> str:
    return _PUNCTUATION.sub("", text).replace("'", "")


def _mistype(text: str, random: Random) -> str:
    if not (words := list(_LONG_WORD.finditer(text))):
        return text
    word = random.choice(words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    neighbour = _KEYBOARD[_KEYBOARD.find(text[at].lower()) - 1]
    slips = (
        text[at + 1],
        text[at + 1] + text[at],
        text[at] * 2 + text[at + 1],
        neighbour + text[at + 1],
    )
    return text[:at] + random.choice(slips) + text[at + 2 :]


def _mishear(wish: Wish, dictionary: Sequence[str], random: Random) -> Wish:
    """A recogniser changes a sound or two, moves the spaces, and prefers words that it knows."""
    found = value_in(wish)
    if not found or not wish.slot or wish.is_partial or len(found[0]) < 4:
        return wish
    letters = list(found[0].lower())
    for _ in range(random.randint(1, 1 + len(letters) // 4)):
        at = random.randrange(len(letters))
        alike = "".join(group for group in _CONFUSED if letters[at] in group)
        letters[at] = random.choice([*alike, ""]) if letters[at].isalpha() else letters[at]
    heard = "".join(letters)
    if random.random() < 0.4 and len(heard := heard.replace(" ", "", 1)) > 4:
        cut = random.randrange(1, len(heard) - 2)
        heard = f"{heard[:cut]} {heard[cut:]}"
    words = [
        _nearest(word, dictionary) if random.random() < 0.6 else word for word in heard.split()
    ]
    return replace(
        wish, words=wish.words[: found.start()] + " ".join(words) + wish.words[found.end() :]
    )


def _nearest(word: str, dictionary: Sequence[str]) -> str:
    found = process.extractOne(
        word, dictionary, scorer=Indel.normalized_similarity, score_cutoff=0.7
    )
    return found[0] if found else word
