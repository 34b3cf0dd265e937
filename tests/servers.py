"""Real servers, each in a process group of its own, on free loopback ports."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import redis

from tests.programs import find_program

ASKBACK = (sys.executable, "-m", "askback")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=60):
    """The first true result of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"it did not happen in {seconds} seconds"
        time.sleep(0.02)
    return result


class Server:
    """Runs for the length of a `with`. In it, it can be killed and started again."""

    def __init__(self, command, folder, port, environment=None):
        self.port = port
        self._command, self._folder = list(map(str, command)), folder
        self._environment = environment or {}
        self._log = folder / f"{port}.log"

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command,
                cwd=self._folder,
                env=os.environ | self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_for(lambda: self.process.poll() is not None or self.answers(), 120)
        assert self.process.poll() is None, self.log()

    def kill(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    @contextmanager
    def paused(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def log(self):
        return self._log.read_text()

    def answers(self):
        raise NotImplementedError


class Service(Server):
    """`askback serve`, with its sessions and models in `folder` unless `settings` say otherwise.

    A setting such as `api_key="k"` becomes `ASKBACK_API_KEY=k`.
    """

    def __init__(self, folder, command=(*ASKBACK, "serve"), **settings):
        self.models = folder / "models"
        defaults = {
            "store": f"sqlite:///{folder / 'sessions.db'}",
            "models": self.models,
            "port": free_port(),
        }
        settings = defaults | settings
        variables = {f"ASKBACK_{name.upper()}": str(value) for name, value in settings.items()}
        # A killed service cannot remove its own temporary files.
        super().__init__(command, folder, settings["port"], variables | {"TMPDIR": str(folder)})
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def __exit__(self, *_):
        self.http.close()
        self.kill()

    def answers(self):
        with suppress(httpx.TransportError):
            return self.http.get("/healthz").is_success
        return False


class RedisServer(Server):
    """It saves nothing, unless `options` say otherwise."""

    def __init__(self, folder, *options):
        port = free_port()
        self.data = folder / f"redis-{port}"
        self.data.mkdir()
        place = ("--bind", "127.0.0.1", "--port", port, "--dir", self.data)
        command = (find_program("redis-server"), "--save", "", *options, *place)
        super().__init__(command, folder, port)
        self.url = f"redis://127.0.0.1:{port}"

    def call(self, *command):
        with redis.Redis("127.0.0.1", self.port, protocol=2, retry=None) as client:
            return client.execute_command(*command)

    def answers(self):
        try:
            return self.call("PING")
        except redis.AuthenticationError:
            return True
        except redis.ConnectionError:
            return False
