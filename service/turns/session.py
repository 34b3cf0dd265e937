"""A session, and the rules that tell a retry from a new turn."""

from hashlib import blake2b

import msgspec
from msgspec import Struct

from dialogue_core.conversation import ConversationState
from dialogue_engine.presenter import Display, to_reply
from dialogue_engine.problems import ProblemType
from dialogue_engine.reply import Reply
from dialogue_engine.switchboard import domain_names
from service.http.problems import RefusalError

REMEMBERED_KEYS = 16
_HASH_BYTES = 8


class Session(Struct, array_like=True, gc=False):
    """Any change to its fields, or to those of its parts, needs a new format in `codec.py`."""

    asked_for: str = ""
    """The policy as the first turn named it."""
    policy: str = ""
    policy_digest: str = ""
    conversation: ConversationState = msgspec.field(default_factory=ConversationState)
    display: Display = Display("")
    body: bytes = b""
    """A hash of the latest turn's request."""
    keys: list[bytes] = []
    """Hashes of the last idempotency keys, oldest first."""
    latest_had_key: bool = False

    @property
    def domains(self) -> str:
        """As a request joins them."""
        return ",".join(self.conversation.domains) or self.conversation.domain

    def is_retry(self, turn: int | None, key: bytes, body: bytes) -> bool:
        """Whether this is the latest turn again. Refuses what is neither that nor the next turn."""
        latest = self.conversation.turn
        if key and key in self.keys:
            if key != self.keys[-1] or not self.latest_had_key:
                raise RefusalError(
                    ProblemType.TURN_CONFLICT, "this Idempotency-Key belongs to an earlier turn"
                )
            if body != self.body or turn not in (None, latest):
                raise RefusalError(
                    ProblemType.TURN_CONFLICT, "this Idempotency-Key was used with another body"
                )
            return True
        if turn is None or turn == latest + 1:
            return False
        if not self.policy:
            raise RefusalError(
                ProblemType.SESSION_GONE, "this session has expired or was deleted; start at turn 1"
            )
        if turn != latest:
            raise RefusalError(
                ProblemType.TURN_CONFLICT, f"the session's next turn is {latest + 1}, not {turn}"
            )
        if body != self.body:
            raise RefusalError(
                ProblemType.TURN_CONFLICT, f"turn {turn} was already taken with another body"
            )
        return True

    def check_fixed(self, domain: str | None, policy: str | None) -> None:
        own = self.domains
        if domain and domain != own and set(domain_names(domain)) != set(domain_names(own)):
            raise RefusalError(
                ProblemType.FIXED_SETTING, f"this session's domain is {own}, and cannot change"
            )
        if policy and policy not in (self.asked_for, self.policy, self.policy.partition("@")[0]):
            raise RefusalError(
                ProblemType.FIXED_SETTING,
                f"this session's policy is {self.policy}, and cannot change",
            )

    def use_policy(self, label: str, digest: str) -> None:
        if digest != self.policy_digest:  # One tracker's memory means nothing to another.
            for search in self.conversation.searches.values():
                search.memory = {}
        self.policy, self.policy_digest = label, digest

    def reply(self, session_id: str) -> Reply:
        """The latest."""
        return to_reply(session_id, self.policy, self.conversation, self.display)

    def remember(self, key: bytes, body: bytes) -> None:
        self.body, self.latest_had_key = body, bool(key)
        if key:
            self.keys = [*self.keys[1 - REMEMBERED_KEYS :], key]


def fingerprint(content: object) -> bytes:
    return blake2b(msgspec.msgpack.encode(content), digest_size=_HASH_BYTES).digest()
