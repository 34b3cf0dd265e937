"""What a slot's label is, as a piece of English: a column's heading need not be a noun."""

import re
from enum import Enum, auto

from dialogue_text.english import SLOT_NAMES, Topic, topic_of

_PARTICIPLE = re.compile(r"[a-z]{3,}(?<!e)ed|built|made|born|sold|written")


class Form(Enum):
    NOUN = auto()
    VERB = auto()
    """As in "leaves" and "arrive by"."""
    PARTICIPLE = auto()
    """As in "opened" and "made by"."""
    PREPOSITION = auto()
    """As in "from" and "suitable for"."""


def form_of(label: str) -> Form:
    words = label.lower().split() or [""]
    if words[0] in SLOT_NAMES.event_verbs and set(words[1:]) <= set(SLOT_NAMES.prepositions):
        return Form.VERB
    if _PARTICIPLE.fullmatch(words[0]) and set(words[1:]) <= set(SLOT_NAMES.prepositions):
        return Form.PARTICIPLE
    return Form.PREPOSITION if words[-1] in SLOT_NAMES.prepositions else Form.NOUN


def head_topic(label: str) -> Topic:
    """The topic of the word that says what the column holds: "selling price" is a price."""
    head = re.split(r" per | of | in |\(", label.lower())[0].strip()
    whole = topic_of(head)
    return whole if whole.names else topic_of(head.rpartition(" ")[2])
