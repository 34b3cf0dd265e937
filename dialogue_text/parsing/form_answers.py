"""Answers to a form's own questions: its read-back, its alternatives, and what to change.

A call can't be undone, so the network's yes is not enough. The words must hold nothing else.
"""

import re
from collections.abc import Sequence

from dialogue_core.acts import DONTCARE, Act, Acts
from dialogue_text.english import WORDS
from dialogue_text.parsing.choices import Choice
from dialogue_text.parsing.context import Context
from dialogue_text.parsing.dictation import Readings
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.words import FUNCTION_WORDS, Word, split, stem

_YES = Act("affirm")
_ASSENT = frozenset(map(stem, WORDS.assent))
_HARMLESS = _ASSENT | frozenset(map(stem, WORDS.beside_assent)) | {""}
_PICTURES = re.compile("[👍👌✅✔][\ufe0f\U0001f3fb-\U0001f3ff]?")
_NEITHER = frozenset({"neither", "none"})
_ENDS = dict.fromkeys(("earlier", "earliest", "sooner"), min) | {"later": max, "latest": max}
_ABOUT_A_CHANGE = frozenset({"change", "wrong", "different", "another", "want", "like", "nope"})


def answer_to_form(
    lexicon: Lexicon, context: Context, text: str, choices: Sequence[Choice], readings: Readings
) -> Readings:
    words = split(_PICTURES.sub(" yes ", text))
    found = {stem(word.text) for word in words}
    if context.options and (chosen := _choice_among(context.options, found)):
        return chosen
    if context.prompt == "asked" and (value := _inflected_value(lexicon, context.asked, found)):
        return [((Act("inform", context.asked, value),), 1.0)]
    if context.prompt != "check" or context.options:
        return readings
    if "?" not in text and (disputed := _field_named(lexicon, found)):
        return [((Act("negate"), Act("deny", disputed, DONTCARE)), 1.0)]
    if found <= _HARMLESS and _opens_with_assent(words) and "?" not in text:
        return [((_YES,), 1.0)]
    is_doubtful = text.rstrip().endswith("?") and len(words) < 4  # "Ok?"
    if _has_only_assent(lexicon, words, choices) and not is_doubtful:
        return readings
    unsure = ((tuple(act for act in acts if act != _YES), p) for acts, p in readings)
    return [(acts, p) for acts, p in unsure if acts]


def _opens_with_assent(words: Sequence[Word]) -> bool:
    """As "that's right" does, and "I also need to book" does not."""
    found = [stem(word.text) for word in words if stem(word.text)]
    return not _ASSENT.isdisjoint(found[:3]) and found[0] not in ("is", "are", "can", "could")


def _has_only_assent(lexicon: Lexicon, words: Sequence[Word], choices: Sequence[Choice]) -> bool:
    """Apart from words that were understood as something else, which the form weighs itself."""
    understood = " ".join(choice.words for choice in choices if choice.mass > 0.5)
    known = _HARMLESS | lexicon.item_words | {stem(word.text) for word in split(understood)}
    return _opens_with_assent(words) and all(stem(word.text) in known for word in words)


def _choice_among(options: Acts, found: set[str]) -> Readings:
    if not _NEITHER.isdisjoint(found):
        return [((Act("negate"),), 1.0)] * (not any(word[:1].isdigit() for word in found))
    ends = [end for word, end in _ENDS.items() if word in found]
    if len(ends) == 1 and len(options) > 1 and found - FUNCTION_WORDS <= {*_ENDS, "1", "option"}:
        return [((ends[0](options, key=lambda act: act.value),), 1.0)]
    return []


def _inflected_value(lexicon: Lexicon, asked: str, found: set[str]) -> str:
    """Asked for one of "cut or colour", "colouring" is no wish for another salon."""
    column, said = lexicon.column.get(asked), found - FUNCTION_WORDS
    if not (column and column.is_field and column.kind == "text" and len(said) == 1):
        return ""
    values = lexicon.home(asked).values(asked)
    return next((v for v in values if len(v) > 2 and min(said).startswith(v.lower())), "")


def _field_named(lexicon: Lexicon, found: set[str]) -> str:
    """As in "no, the time"."""
    named = found - FUNCTION_WORDS - _ABOUT_A_CHANGE
    fields = [c.slot for c in lexicon.columns if c.is_field and named <= {*map(stem, c.words)}]
    return fields[0] if named and len(fields) == 1 and found.isdisjoint(("what", "which")) else ""
