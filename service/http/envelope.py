"""A batch's body, cut into turns that are still unread, so that each can be refused by itself."""

from collections.abc import Iterator
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

from dialogue_core.errors import InputError
from service.http.schema import MAX_BATCH_TURNS


class Envelope(Struct, forbid_unknown_fields=True):
    turns: list[Raw]


class TrainingEnvelope(Envelope):
    exploration: Raw


_Envelope = TypeVar("_Envelope", bound=Envelope)


def open_envelope(body: bytes, shape: type[_Envelope]) -> _Envelope:
    # msgspec would refuse all for one lone surrogate, so it cuts a copy that has no surrogates.
    masked = body.replace(b"\\ud", b"\\u0").replace(b"\\uD", b"\\u0")
    try:
        envelope = msgspec.json.decode(masked, type=shape)
    except (ValueError, RecursionError) as error:
        raise InputError(f'a batch is {{"turns": […]}}: {str(error)[:200]}') from None
    if len(envelope.turns) > MAX_BATCH_TURNS:
        raise InputError(f"a batch may have at most {MAX_BATCH_TURNS} turns")
    if masked != body:
        envelope.turns = list(_unmasked(envelope.turns, masked, body))
    return envelope


def _unmasked(turns: list[Raw], masked: bytes, body: bytes) -> Iterator[Raw]:
    end = masked.index(b"[") + 1
    for turn in turns:
        start = masked.index(turn, end)
        end = start + len(turn)
        yield Raw(body[start:end])
