"""The little grammar that replies need."""

import re
from collections.abc import Sequence

# Vowel sounds, whatever the spelling: an LED, an hour, an 8 GB, but a European, a used.
_VOWEL_SOUND = re.compile(
    r"[AEFHILMNORSX][A-Z]{0,2}(?![A-Za-z])"
    r"|(?i:hour|honest|heir|8|1[18](?!\d)"
    r"|(?!eu|one\b|uni[^nm]|u[bcdfklrstv][aeiou]|uk|usb?\b)[aeioué])"
)


def indefinite(phrase: str) -> str:
    return f"an {phrase}" if _VOWEL_SOUND.match(phrase) else f"a {phrase}"


def listed(texts: Sequence[str], conjunction: str = "and") -> str:
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}"


def joined_predicates(predicates: Sequence[str]) -> str:
    """As in "allows pets but does not have wifi or a TV"."""
    lacks = [text.removeprefix("does not ") for text in predicates if text.startswith("does not ")]
    others = [text for text in predicates if not text.startswith("does not ")]
    if not lacks:
        return listed(others)
    if all(text.startswith("have ") for text in lacks):
        lacks[1:] = [text.removeprefix("have ") for text in lacks[1:]]
    denial = f"does not {listed(lacks, 'or')}"
    if others and not any(text.startswith("is not ") for text in others):
        return f"{listed(others)} but {denial}"
    return listed([*others, denial])


def is_plural(noun: str) -> bool:
    head = noun.partition(" of ")[0].partition(" per ")[0]
    return head.endswith("s") and not head.endswith(("ss", "us", "is", "sys"))


def third_person(verb: str) -> str:
    return {"be": "is", "have": "has"}.get(verb, f"{verb}s")


def stopped(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?")) else f"{sentence}."
