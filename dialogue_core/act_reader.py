"""Check written acts against a domain, and spell their values as its catalogue does."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from dialogue_core.acts import (
    ARGUMENTS,
    BARE_SYSTEM_KINDS,
    BARE_USER_KINDS,
    BOUNDS,
    COMPARATIVES,
    COUNT,
    DONTCARE,
    EXCEPTION,
    FACTS,
    GRADES,
    MARKS,
    MAX_ACTS,
    MAX_VALUE_LENGTH,
    MISSING,
    NAME,
    NUMBERED,
    ORDERS,
    PARTS,
    SYSTEM_KINDS,
    THIS,
    USER_KINDS,
    WORD_KINDS,
    WORDED,
    Act,
    Acts,
    Hypothesis,
    NBest,
    ranked,
)
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_core.notation import Pair, parse_short
from dialogue_core.tasks.acts import read_errand_act, read_field_act

WrittenActs = str | Sequence[Mapping[str, Any]]
"""In the short notation, or as DSTC2's JSON."""

_BARE = frozenset({
    *BARE_USER_KINDS, *BARE_SYSTEM_KINDS, *MARKS,
    *(name for name, (_, wish) in PARTS.items() if wish in ("count", "compare", "back")),
})  # fmt: skip
_OPTIONAL_SLOT = ("canthelp", "options", "ignore.options")
_SLOT_ONLY = ("request", "options", *ORDERS, *GRADES, *COMPARATIVES)
_NUMBERS = {COUNT: re.compile(r"0|[1-9][0-9]{0,8}"), "position": re.compile(r"-?[1-9][0-9]{0,8}")}
_EXAMPLES = {"number": "a number", "date": "a date like 2027-03-04", "time": "a time like 19:30"}


class ActReader:
    """Reads acts for one domain. Frontends repeat themselves, so it remembers recent acts."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._read_act = lru_cache(maxsize=2048)(self._check_act)

    def nbest(self, guesses: Iterable[tuple[WrittenActs, float]]) -> NBest:
        return ranked([Hypothesis(self._read(acts, True), score) for acts, score in guesses])

    def user_acts(self, written: WrittenActs) -> Acts:
        return self._read(written, True)

    def system_acts(self, written: WrittenActs) -> Acts:
        return self._read(written, False)

    def _read(self, written: WrittenActs, by_user: bool) -> Acts:
        acts: Acts = ()
        for act in parse_short(written) if isinstance(written, str) else written:
            if len(act) > 2 and "slots" in act:
                raise InputError("an act has either slots, or a slot and a value")
            pairs = act.get("slots") or _flat_pairs(act)
            read = self._read_act if len(pairs) < 2 else self._check_act  # Keep the cache small.
            acts += read(by_user, act["act"], *pairs)
            if len(acts) > MAX_ACTS:
                raise InputError(f"an utterance may have at most {MAX_ACTS} acts")
        return acts

    def _check_act(self, by_user: bool, kind: str, *pairs: Pair) -> Acts:
        kinds = USER_KINDS if by_user else SYSTEM_KINDS
        if kind not in kinds:
            raise InputError(unknown("user act" if by_user else "system act", kind, kinds))
        if kind in NUMBERED:
            return (_numbered(kind, pairs),)
        if kind in WORDED:
            return (_worded(kind, pairs),)
        if (acts := read_errand_act(self._domain, kind, pairs)) is not None:
            return acts
        if kind in _BARE or (kind in _OPTIONAL_SLOT and not pairs):
            if pairs:
                raise InputError(f"{kind} takes no slots; send them in an inform beside it")
            return (Act(kind),)
        if kind == MISSING:
            given = dict(pairs)
            if given.keys() != {"slot", NAME}:
                raise InputError(f'{kind} needs ["slot", …] and ["name", …]')
            return (Act(kind, self._slot(given["slot"]), self._value(NAME, given[NAME])),)
        if not pairs:
            raise InputError(f"{kind} needs a slot")
        return tuple(self._check_pair(by_user, kind, *pair) for pair in pairs)

    def _check_pair(self, by_user: bool, kind: str, slot: str, value: str) -> Act:
        wish = PARTS[kind][1].rpartition(".")[2] if kind in PARTS else kind
        if act := read_field_act(self._domain, kind, slot, value):
            return act
        if wish in _SLOT_ONLY:
            if slot != "slot":
                raise InputError(f'{kind} is written {kind}(price) or [["slot", "price"]]')
            return Act(kind, self._slot(value))
        if slot == "slot":
            raise InputError(f"{kind}({value[:40]}) needs a value, as in {kind}(slot=value)")
        if kind in (*FACTS, EXCEPTION) and slot != NAME:
            raise InputError(f"{kind} takes only a name, not {slot[:40]!r}")
        if by_user and slot == THIS and wish in ("inform", "deny"):
            if self._value(NAME, value) != DONTCARE:
                raise InputError(f"{THIS!r} takes only the value {DONTCARE!r}; name the slot")
            return Act(kind, THIS, DONTCARE)
        if not by_user and kind == "inform" and slot == COUNT:
            return Act(kind, COUNT, self._value(NAME, value))
        slot = self._slot(slot)
        if wish in BOUNDS:
            return Act(kind, slot, self._bound(slot, value))
        if wish in WORD_KINDS:
            return Act(kind, slot, _words(slot, value))
        return Act(kind, slot, self._value(slot, value))

    def _slot(self, written: str) -> str:
        slot = self._domain.find_slot(written)
        if slot is None:
            raise InputError(unknown("slot", written, [*self._domain.slots, *self._domain.fields]))
        return slot

    def _value(self, slot: str, written: str) -> str:
        value = self._domain.find_value(slot, written)
        if value is not None:
            return value
        # Still a constraint. One spelling lets its repetitions add up.
        scale = self._domain.catalogue.scales.get(slot)
        text = _tidy(slot, written)
        if scale and (number := scale.read(written)) is not None:
            return scale.write(number)
        return text

    def _bound(self, slot: str, written: str) -> str:
        """On a slot that has no scale it is let through, for the reply to own up to."""
        text, about = _tidy(slot, written), self._domain.slots[slot]
        if not (scale := self._domain.catalogue.scales.get(slot)):
            return text
        if about.type == "text":
            written = self._domain.find_value(slot, written) or written
        if (number := scale.read(written.strip())) is None:
            example = _EXAMPLES.get(about.type) or f"one of {', '.join(about.values[:10])}"
            unit = f", in {about.unit}" if about.unit else ""
            raise InputError(f"a bound on {slot} must be {example}{unit}, not {written[:40]!r}")
        return scale.write(number)


def _tidy(slot: str, written: str) -> str:
    if not 0 < len(written.strip()) <= MAX_VALUE_LENGTH:
        raise InputError(f"a value of {slot} must have 1 to {MAX_VALUE_LENGTH} characters")
    return " ".join(written.lower().split())


def _words(slot: str, written: str) -> str:
    if not any(map(str.isalnum, written)):
        raise InputError(f"the words to look for in {slot} must have a letter or a digit")
    return _tidy(slot, written)


def _flat_pairs(act: Mapping[str, Any]) -> Sequence[Pair]:
    """An act may be written with a `slot` and a `value`, which a JSON Schema can pin down."""
    if "value" not in act:
        return [("slot", act["slot"])] if "slot" in act else ()
    kind = act["act"]
    return [(act.get("slot") or ARGUMENTS.get(kind, THIS), act["value"])]


def _worded(kind: str, pairs: Sequence[Pair]) -> Act:
    name = WORDED[kind]
    if len(pairs) != 1 or pairs[0][0] != name:
        raise InputError(f"{kind} takes the user's words, as in {kind}({name}=with a pool)")
    if not 0 < len(words := " ".join(pairs[0][1].split())) <= MAX_VALUE_LENGTH:
        raise InputError(f"the words of {kind} must have 1 to {MAX_VALUE_LENGTH} characters")
    return Act(kind, "", words)


def _numbered(kind: str, pairs: Sequence[Pair]) -> Act:
    name = NUMBERED[kind]
    if not pairs and kind.endswith("list"):
        return Act(kind)
    if len(pairs) != 1 or pairs[0][0] != name or not _NUMBERS[name].fullmatch(pairs[0][1]):
        raise InputError(f"{kind} takes a whole number, as in {kind}({name}=2)")
    return Act(kind, "", pairs[0][1])
