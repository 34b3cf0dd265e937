"""When two spellings are the same value."""

import unicodedata

YES = frozenset({"yes", "y", "true", "1"})
NO = frozenset({"no", "n", "false", "0"})


def fold(text: str) -> str:
    """Ignore letter case and runs of spaces. Cells that fold alike are one value."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def loose(text: str) -> str:
    """Also ignore accents and every space. Good for finding a value, too coarse to merge two."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        # Only Latin-style accents: in other scripts a combining mark makes another word.
        text = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return "".join(text.casefold().split())
