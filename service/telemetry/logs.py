"""Logs are JSON lines on standard error. They never hold user text, session ids or keys."""

import asyncio
import logging
import traceback
from typing import Any

import msgspec

from service.telemetry.stderr import STDERR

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


class StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        STDERR.write(self.format(record).encode() + b"\n")

    def flush(self) -> None:
        """`logging` calls this as the process exits."""
        STDERR.drain()


LOG_CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "service.telemetry.logs.JsonFormatter"}},
    "handlers": {"stderr": {"()": "service.telemetry.logs.StderrHandler", "formatter": "json"}},
    "loggers": {"httpx": {"level": "WARNING"}},  # A task's URL may hold a secret.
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

    def __init__(self) -> None:
        self._pending: list[Access] = []
        self._encoder = msgspec.json.Encoder()

    def add(self, access: Access) -> None:
        self._pending.append(access)
        if len(self._pending) == 1:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self.flush)

    def flush(self) -> None:
        if self._pending:
            lines, self._pending = self._encoder.encode_lines(self._pending), []
            STDERR.write(lines)
