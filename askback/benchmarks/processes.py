"""The servers under test, each in a process of its own on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import psutil
from msgspec import Struct

from dialogue_core.errors import InputError

_START_SECONDS = 120

ASKBACK = (sys.executable, "-P", "-m", "askback")


class Server(Struct):
    port: int
    process: psutil.Process

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def megabytes(self) -> float:
        return self.process.memory_info().rss / 1e6


def clean_environment() -> dict[str, str]:
    """Without the user's settings, which might point at a store in use."""
    return {name: value for name, value in os.environ.items() if not name.startswith("ASKBACK_")}


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise InputError(f"the serving benchmarks need {name} on the PATH")
    return path


def redis_server(scratch: Path) -> AbstractContextManager[Server]:
    options = ("--bind", "127.0.0.1", "--save", "", "--dir", str(scratch), "--port")
    return _listening([program("redis-server"), *options])


def floor_server() -> AbstractContextManager[Server]:
    return _listening([sys.executable, "-P", "-m", "askback.benchmarks.floor"])


def service(domain: Path, store: str, scratch: Path, *flags: str) -> AbstractContextManager[Server]:
    options = ("--domain", str(domain), "--store", store, "--models", str(scratch / "models"))
    return _listening([*ASKBACK, "serve", *options, *flags, "--port"])


@contextmanager
def _listening(command: Sequence[str]) -> Iterator[Server]:
    """Runs the command with a free port as its last argument."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet, deadline = subprocess.DEVNULL, time.monotonic() + _START_SECONDS
    with subprocess.Popen(
        [*command, str(port)], stdout=quiet, stderr=quiet, env=clean_environment()
    ) as process:
        try:
            while not _accepts(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise OSError(f"this did not start: {' '.join(command)} {port}")
                time.sleep(0.02)
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.terminate()


def _accepts(port: int) -> bool:
    with socket.socket() as attempt:
        return attempt.connect_ex(("127.0.0.1", port)) == 0
