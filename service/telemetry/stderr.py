"""Standard error, written by a thread, so that a stalled or broken log holds no request up."""

import os
import select
import threading
import time
from collections import deque
from collections.abc import Iterator

import msgspec

_MOST_WAITING_BYTES = 4 * 1024 * 1024
_WHOLE_WRITE_BYTES = 4096  # Linux keeps a write of this size apart from other workers' in a pipe.
_DRAIN_SECONDS = 1


class LineWriter:
    """Lines that can't be written are dropped. Once it can write again, it says how many."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._changed = threading.Condition()
        self._waiting = deque[bytes]()
        self._waiting_bytes = 0
        self._dropped = 0
        self._thread: threading.Thread | None = None

    def write(self, lines: bytes) -> None:
        with self._changed:
            if self._waiting_bytes + len(lines) > _MOST_WAITING_BYTES:
                self._dropped += lines.count(b"\n")
                return
            self._waiting.append(lines)
            self._waiting_bytes += len(lines)
            self._changed.notify_all()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="log", daemon=True)
                self._thread.start()

    def drain(self) -> None:
        """Give the last lines a moment to get out."""
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting_bytes, _DRAIN_SECONDS)

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                lines, dropped, self._dropped = self._waiting.popleft(), self._dropped, 0
            lost = self._put(lines)
            if dropped and (lost or self._put(_notice(dropped))):
                lost += dropped
            with self._changed:
                self._dropped += lost
                self._waiting_bytes -= len(lines)
                self._changed.notify_all()

    def _put(self, lines: bytes) -> int:
        """How many of the lines were lost."""
        lost = 0
        for piece in _pieces(lines):
            try:
                while piece:
                    try:
                        piece = piece[os.write(self._descriptor, piece) :]
                    except BlockingIOError:  # Whoever shares the pipe has made it non-blocking.
                        select.select([], [self._descriptor], [])
            except OSError:
                lost += piece.count(b"\n")
        return lost


def _pieces(lines: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(lines):
        last = lines.rfind(b"\n", start, start + _WHOLE_WRITE_BYTES)
        end = (last if last >= 0 else lines.index(b"\n", start)) + 1
        yield lines[start:end]
        start = end


def _notice(dropped: int) -> bytes:
    line = {"time": time.time(), "level": "error", "event": "log lines are lost", "lines": dropped}
    return msgspec.json.encode(line) + b"\n"


STDERR = LineWriter(2)
