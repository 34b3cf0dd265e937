"""The kinds of refusal that the service gives and its clients tell apart."""

from enum import StrEnum
from typing import Self


class ProblemType(StrEnum):
    """Its value is the `type` of an RFC 9457 problem."""

    status: int

    def __new__(cls, name: str, status: int = 0) -> Self:
        member = str.__new__(cls, f"urn:askback:{name}")
        member._value_, member.status = f"urn:askback:{name}", status
        return member

    UNKNOWN_HOST = "unknown-host", 400
    WRONG_KEY = "wrong-key", 401
    NO_ROUTE = "no-route", 404
    NOT_FOUND = "not-found", 404
    WRONG_METHOD = "wrong-method", 405
    SLOW_BODY = "slow-body", 408
    TURN_CONFLICT = "turn-conflict", 409
    FIXED_SETTING = "fixed-setting", 409
    NEWER_SESSION = "newer-session", 409
    CORRUPT_SESSION = "corrupt-session", 409
    SESSION_GONE = "session-gone", 410
    TOO_LARGE = "too-large", 413
    NOT_JSON = "not-json", 415
    INVALID_INPUT = "invalid-input", 422
    UNKNOWN_POLICY = "unknown-policy", 422
    FAULT = "fault", 500
    OVERLOADED = "overloaded", 503
    STORE_UNAVAILABLE = "store-unavailable", 503
    NO_POLICY = "no-policy", 503
