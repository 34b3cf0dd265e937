"""Check written acts against a domain, and spell their values as its catalogue does."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from dialogue_core.acts import (
    BARE_SYSTEM_KINDS,
    BARE_USER_KINDS,
    COUNT,
    DONTCARE,
    EXCEPTION,
    MAX_ACTS,
    MISSING,
    NAME,
    SYSTEM_KINDS,
    THIS,
    USER_KINDS,
    Act,
    Acts,
    Hypothesis,
    NBest,
    ranked,
)
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError, unknown
from dialogue_core.notation import Pair, parse_short

WrittenActs = str | Sequence[Mapping[str, Any]]
"""In the short notation, or as DSTC2's JSON."""

MAX_VALUE_LENGTH = 200
"""For a value that the domain doesn't know. The catalogue's own may be of any length."""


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
            pairs = act.get("slots", ())
            read = self._read_act if len(pairs) < 2 else self._check_act  # Keep the cache small.
            acts += read(by_user, act["act"], *pairs)
            if len(acts) > MAX_ACTS:
                raise InputError(f"an utterance may have at most {MAX_ACTS} acts")
        return acts

    def _check_act(self, by_user: bool, kind: str, *pairs: Pair) -> Acts:
        kinds = USER_KINDS if by_user else SYSTEM_KINDS
        if kind not in kinds:
            raise InputError(unknown("user act" if by_user else "system act", kind, kinds))
        if kind in (BARE_USER_KINDS if by_user else BARE_SYSTEM_KINDS):
            if pairs:
                raise InputError(f"{kind} takes no slots; send them in an inform beside it")
            return (Act(kind),)
        if kind == MISSING:
            given = dict(pairs)
            if given.keys() != {"slot", NAME}:
                raise InputError(f'{kind} needs ["slot", …] and ["name", …]')
            return (Act(kind, self._slot(given["slot"]), self._value(NAME, given[NAME])),)
        if not pairs and kind != "canthelp":
            raise InputError(f"{kind} needs a slot")
        return tuple(self._check_pair(by_user, kind, *pair) for pair in pairs) or (Act(kind),)

    def _check_pair(self, by_user: bool, kind: str, slot: str, value: str) -> Act:
        if kind == "request":
            if slot != "slot":
                raise InputError('a request is written request(phone) or [["slot", "phone"]]')
            return Act(kind, self._slot(value))
        if slot == "slot":
            raise InputError(f"{kind}({value[:40]}) needs a value, as in {kind}(slot=value)")
        if kind in ("offer", EXCEPTION) and slot != NAME:
            raise InputError(f"{kind} takes only a name, not {slot[:40]!r}")
        if by_user and slot == THIS:
            if self._value(NAME, value) != DONTCARE:
                raise InputError(f"{THIS!r} takes only the value {DONTCARE!r}; name the slot")
            return Act(kind, THIS, DONTCARE)
        if not by_user and kind == "inform" and slot == COUNT:
            return Act(kind, COUNT, self._value(NAME, value))
        slot = self._slot(slot)
        return Act(kind, slot, self._value(slot, value))

    def _slot(self, written: str) -> str:
        slot = self._domain.find_slot(written)
        if slot is None:
            raise InputError(unknown("slot", written, self._domain.slots))
        return slot

    def _value(self, slot: str, written: str) -> str:
        value = self._domain.find_value(slot, written)
        if value is not None:
            return value
        if not 0 < len(written.strip()) <= MAX_VALUE_LENGTH:
            raise InputError(f"a value of {slot} must have 1 to {MAX_VALUE_LENGTH} characters")
        # Still a constraint. One spelling lets its repetitions add up.
        return " ".join(written.lower().split())
