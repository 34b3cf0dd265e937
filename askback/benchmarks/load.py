"""Loads a server with wrk."""

import subprocess
import uuid
from pathlib import Path

import msgspec
from msgspec import Struct

from askback.benchmarks.processes import Server, program


class Load(Struct):
    requests: int
    failures: int
    p50: float
    """Microseconds, as are `p99` and `cpu`."""
    p99: float
    cpu: float = 0.0
    """The server's, for each request."""


def put_under_load(server: Server, requests: Path, connections: int, seconds: int) -> Load:
    script = Path(__file__).with_name("load.lua")
    options = ("-t1", f"-c{connections}", f"-d{seconds}s", "-s", str(script), server.url)
    command = [program("wrk"), *options, "--", str(requests), uuid.uuid4().hex[:6]]
    before = server.cpu_seconds()
    output = subprocess.run(command, capture_output=True, check=True).stdout
    load = msgspec.json.decode(output.splitlines()[-1], type=Load)
    if load.failures or not load.requests:
        raise OSError(f"{load.failures} of {load.requests} requests failed under load")
    load.cpu = 1e6 * (server.cpu_seconds() - before) / load.requests
    return load
