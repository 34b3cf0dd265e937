"""A session as bytes: its format's number, a checksum, a nonce, then MessagePack."""

import os
import zlib
from typing import Any

import msgspec

from dialogue_core.formats import Format, NewerFormatError
from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError
from service.stores.base import STAMP_BYTES
from service.turns import format_1
from service.turns.session import Session

_CHECKED_FROM = 5


FORMAT = Format[list[Any]](format_1.upgrade)

_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Session)


def encode(session: Session) -> bytes:
    """The nonce makes the first bytes a stamp that no other value of this session has."""
    content = os.urandom(STAMP_BYTES - _CHECKED_FROM) + _encoder.encode(session)
    return b"%c%b%b" % (FORMAT.number, zlib.crc32(content).to_bytes(4), content)


def decode(stored: bytes) -> Session:
    checksum, content = zlib.crc32(stored[_CHECKED_FROM:]).to_bytes(4), stored[STAMP_BYTES:]
    if not content or checksum != stored[1:_CHECKED_FROM]:
        raise _corrupt()
    try:
        if stored[0] == FORMAT.number:
            return _decoder.decode(content)
        FORMAT.check(stored[0])
        return msgspec.convert(FORMAT.upgrade(msgspec.msgpack.decode(content), stored[0]), Session)
    except NewerFormatError as error:
        raise RefusalError(ProblemType.NEWER_SESSION, f"this session is kept: {error}") from None
    except (ValueError, TypeError, LookupError):
        raise _corrupt() from None


def _corrupt() -> RefusalError:
    detail = "the stored session is corrupt; DELETE it to start again"
    return RefusalError(ProblemType.CORRUPT_SESSION, detail)
