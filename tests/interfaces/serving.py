"""A real service for frontends to talk to."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from askback import Client


@contextmanager
def running_service(folder, *domains, api_key=""):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    settings = {
        "ASKBACK_ACCESS_LOG": "0",
        "ASKBACK_API_KEY": api_key,
        "ASKBACK_DOMAIN": ",".join(map(str, domains)),
        "ASKBACK_MODELS": str(folder / "models"),
        "ASKBACK_PORT": str(port),
        "ASKBACK_STORE": f"sqlite:///{folder / 'sessions.db'}",
    }
    command = [sys.executable, "-m", "askback", "serve"]
    with subprocess.Popen(command, env=os.environ | settings) as process:
        try:
            with Client(url, api_key=api_key, retries=40) as client:
                client.domains()  # The retries wait for it to start.
            yield url
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def service_url(tmp_path_factory):
    with running_service(tmp_path_factory.mktemp("service"), "restaurants", "tourist") as url:
        yield url
