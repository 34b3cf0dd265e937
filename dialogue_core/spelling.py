"""When two spellings are the same value."""

import unicodedata
from collections.abc import Collection

YES = frozenset({"yes", "y", "true", "1"})
NO = frozenset({"no", "n", "false", "0"})
APOSTROPHES = dict.fromkeys((0x2018, 0x2019), "'")
# Only Latin-style accents: in other scripts a combining mark makes another word.
_PLAIN = APOSTROPHES | dict.fromkeys(range(0x300, 0x370))


def fold(text: str) -> str:
    """Ignore letter case and runs of spaces. Cells that fold alike are one value."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def is_yes_no(values: Collection[str]) -> bool:
    return 0 < len(values) <= 2 and all(fold(value) in YES | NO for value in values)


def loose(text: str) -> str:
    """Also ignore accents, curly apostrophes and every space. Too coarse to merge two values."""
    return "".join(unaccented(text).casefold().split())


def unaccented(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKD", text).translate(_PLAIN)
