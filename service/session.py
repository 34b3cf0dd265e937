"""A session as it is stored, and the rules that tell a retry from a new turn."""

import os
import zlib
from hashlib import blake2b

import msgspec
from msgspec import Struct

from dialogue.state import State
from policies.presenting import Display
from service.problems import RefusalError
from service.stores.base import STAMP_BYTES

FORMAT = 1
REMEMBERED_KEYS = 16
_HASH_BYTES = 8


class Session(Struct, array_like=True, gc=False):
    """Stored by position: a new field goes last, with a default."""

    domain: str = ""
    domain_revision: str = ""
    asked_for: str = ""
    """The policy as the first turn named it."""
    policy: str = ""
    policy_digest: str = ""
    state: State = msgspec.field(default_factory=State)
    display: Display = Display("")
    body: bytes = b""
    """A hash of the latest turn's request."""
    keys: list[bytes] = []
    """Hashes of the last idempotency keys, oldest first."""
    latest_had_key: bool = False

    def is_retry(self, turn: int | None, key: bytes, body: bytes) -> bool:
        """Whether this is the latest turn again. Refuses what is neither that nor the next turn."""
        latest = self.state.turn
        if key and key in self.keys:
            if key != self.keys[-1] or not self.latest_had_key:
                raise RefusalError(409, "this Idempotency-Key belongs to an earlier turn")
            if body != self.body or turn not in (None, latest):
                raise RefusalError(409, "this Idempotency-Key was used with another body")
            return True
        if turn is None or turn == latest + 1:
            return False
        if not self.domain:
            raise RefusalError(410, "this session has expired or was deleted; start at turn 1")
        if turn != latest:
            raise RefusalError(409, f"the session's next turn is {latest + 1}, not {turn}")
        if body != self.body:
            raise RefusalError(409, f"turn {turn} was already taken with another body")
        return True

    def check_fixed(self, domain: str | None, policy: str | None) -> None:
        if domain and domain != self.domain:
            raise RefusalError(409, f"this session's domain is {self.domain}, and cannot change")
        if policy and policy not in (self.asked_for, self.policy, self.policy.partition("@")[0]):
            raise RefusalError(409, f"this session's policy is {self.policy}, and cannot change")

    def remember(self, key: bytes, body: bytes) -> None:
        self.body, self.latest_had_key = body, bool(key)
        if key:
            self.keys = [*self.keys[1 - REMEMBERED_KEYS :], key]


_encoder = msgspec.msgpack.Encoder()
_decoder = msgspec.msgpack.Decoder(Session)
_NONCE_BYTES = STAMP_BYTES - 5


def fingerprint(content: object) -> bytes:
    return blake2b(_encoder.encode(content), digest_size=_HASH_BYTES).digest()


def encode(session: Session) -> bytes:
    """The format's number, a checksum, a nonce that completes the stamp, then MessagePack."""
    content = os.urandom(_NONCE_BYTES) + _encoder.encode(session)
    return b"%c%b%b" % (FORMAT, zlib.crc32(content).to_bytes(4), content)


def decode(stored: bytes) -> Session:
    intact = len(stored) > STAMP_BYTES and zlib.crc32(stored[5:]).to_bytes(4) == stored[1:5]
    if intact and stored[0] > FORMAT:
        raise RefusalError(
            409,
            f"a newer askback stored this session in format {stored[0]}; this one reads {FORMAT}",
        )
    try:
        if intact and stored[0] == FORMAT:
            return _decoder.decode(stored[STAMP_BYTES:])
    except msgspec.DecodeError:
        pass
    raise RefusalError(409, "the stored session is corrupt; DELETE it to start again")
