"""What may name a session. Two ids that differ must never reach the same one."""

import re
from typing import Annotated
from urllib.parse import unquote_to_bytes

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from dialogue_engine.problems import ProblemType
from service.http.problems import RefusalError

MAX_ID_LENGTH = 200

# No slash, so that every id fits in a path, and so that our own sessions can be kept apart.
_ALLOWED = re.compile(r"[^/\x00-\x1f]+")
_RULE = "a session id may have no slash or control character"
_PREFIX = b"/sessions/"


def _allowed(name: str) -> str:
    if not _ALLOWED.fullmatch(name):
        raise PydanticCustomError("session_id", _RULE)
    return name


SessionId = Annotated[
    str,
    Field(
        min_length=1,
        max_length=MAX_ID_LENGTH,
        json_schema_extra={"pattern": f"^{_ALLOWED.pattern}$"},
    ),
    AfterValidator(_allowed),
]


def check_path(method: str, raw_path: bytes) -> None:
    """Before routing, which sees `%2F` as a slash, and all bytes that aren't UTF-8 as U+FFFD."""
    if not raw_path.startswith(_PREFIX):
        return
    written = raw_path.removeprefix(_PREFIX)
    if written.endswith(b"/turn"):
        written = written.removesuffix(b"/turn")
    elif method not in ("GET", "DELETE"):  # No such route, whatever the id is.
        written = written.partition(b"/")[0]
    try:
        name = unquote_to_bytes(written).decode()
    except UnicodeDecodeError:
        detail = "a session id must be UTF-8: in a path, ü is %C3%BC"
        raise RefusalError(ProblemType.INVALID_INPUT, detail) from None
    if "/" in name:
        raise RefusalError(ProblemType.INVALID_INPUT, _RULE)
