"""The one error that means "what you gave me is wrong", with a message fit to show."""

from collections.abc import Iterable
from difflib import get_close_matches

_SHOWN_CHARACTERS = 60


class InputError(ValueError):
    """Bad input. The message names the cause."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, and which names come nearest."""
    name = name[:_SHOWN_CHARACTERS]
    nearest = get_close_matches(name.lower(), list(known), n=3, cutoff=0)
    return f"unknown {what} {name!r}; nearest known: {', '.join(nearest) or 'none'}"
