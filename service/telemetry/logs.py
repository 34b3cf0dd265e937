"""Logs are JSON lines on standard error. They never hold user text, session ids or keys."""

import asyncio
import logging
import sys
import traceback
from typing import Any

import msgspec

log = logging.getLogger("askback")

_FLUSH_SECONDS = 0.1


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": record.created,
            "level": record.levelname.lower(),
            "event": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote the user, so only its type and place are kept.
            line["error"] = type(error).__name__
            line["traceback"] = traceback.format_tb(error.__traceback__)
        return msgspec.json.encode(line).decode()


LOG_CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "service.telemetry.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "INFO"},
}


class Access(msgspec.Struct, gc=False):
    time: float
    request_id: str
    method: str
    route: str
    status: int
    milliseconds: float
    level: str = "info"
    event: str = "request"


class AccessLog:
    """A line for each request, written in bursts: `logging` would cost a third of a turn."""

    _LINES_A_WRITE = 16  # Few enough for a pipe to keep several workers' writes whole.

    def __init__(self) -> None:
        self._pending: list[Access] = []
        self._encoder = msgspec.json.Encoder()

    def add(self, access: Access) -> None:
        self._pending.append(access)
        if len(self._pending) >= self._LINES_A_WRITE:
            self.flush()
        elif len(self._pending) == 1:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self.flush)

    def flush(self) -> None:
        if self._pending:
            lines, self._pending = self._encoder.encode_lines(self._pending), []
            sys.stderr.write(lines.decode())
