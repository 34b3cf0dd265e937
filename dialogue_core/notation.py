"""Acts as they are written: DSTC2's JSON, and the short notation `inform(food=thai) bye()`."""

import json
import re
from collections.abc import Iterable

from typing_extensions import TypedDict

from dialogue_core.acts import ARGUMENTS, MISSING, NAME, THIS, Act
from dialogue_core.errors import InputError

Pair = tuple[str, str]


class JsonAct(TypedDict):
    """A dialogue act as DSTC2 writes it."""

    act: str
    slots: list[Pair]


_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_ACT = re.compile(rf'([\w.-]++)\s*+(?:\(((?:{_QUOTED}|[^()"])*+)\)|(?!\())[\s,;|&]*+')
_ARGUMENT = re.compile(rf'([^=,"]*+)(?:=\s*+({_QUOTED}|[^,"]*+))?\s*+(?:,|\Z)')
_NEEDS_QUOTES = re.compile(r'[(),"]|^\s|\s$')


def parse_short(text: str) -> list[JsonAct]:
    """Read the short notation. A value holding a comma, bracket or quote is a JSON string."""
    acts: list[JsonAct] = []
    text, position = text.strip(), 0
    while position < len(text):
        match = _ACT.match(text, position)
        if match is None:
            raise _unreadable(text[position:])
        acts.append({"act": match[1], "slots": _parse_arguments((match[2] or "").strip())})
        position = match.end()
    return acts


def _parse_arguments(text: str) -> list[Pair]:
    pairs, position = [], 0
    while position < len(text):
        match = _ARGUMENT.match(text, position)
        if match is None:
            raise _unreadable(text[position:])
        slot, value = match[1].strip(), match[2]
        pairs.append(("slot", slot) if value is None else (slot or THIS, _unquote(value)))
        position = match.end()
    return pairs


def _unquote(value: str) -> str:
    if not value.startswith('"'):
        return value.strip()
    try:
        return str(json.loads(value)).encode().decode()  # A lone surrogate fails to encode.
    except ValueError:
        raise _unreadable(value) from None


def _unreadable(rest: str) -> InputError:
    return InputError(
        f"cannot read the acts at {rest[:40]!r}; write them like inform(food=thai) request(phone)"
    )


def to_json(acts: Iterable[Act]) -> list[JsonAct]:
    """Write acts as DSTC2 does, with all of a `canthelp`'s constraints in one act."""
    written: list[JsonAct] = []
    for act in acts:
        kind = act.kind
        pairs: list[Pair]
        if not act.slot:
            pairs = [(ARGUMENTS[kind], act.value)] if act.value else []
        elif not act.value:
            pairs = [("slot", act.slot)]
        elif kind == MISSING:
            pairs = [("slot", act.slot), (NAME, act.value)]
        elif kind == "canthelp" and written and written[-1]["act"] == kind:
            pairs = [*written.pop()["slots"], (act.slot, act.value)]
        else:
            pairs = [(act.slot, act.value)]
        written.append({"act": kind, "slots": pairs})
    return written


def to_short(acts: Iterable[Act]) -> str:
    """Write acts in the short notation."""
    return " ".join(
        f"{act['act']}({', '.join(map(_write_pair, act['slots']))})" for act in to_json(acts)
    )


def _write_pair(pair: Pair) -> str:
    slot, value = pair
    if slot == "slot":
        return value
    return f"{slot}={json.dumps(value) if _NEEDS_QUOTES.search(value) else value}"
