"""A domain whose task has a URL, and backends for it."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dialogue_core.domain_folder import BUILT_IN

SECRET = "whsec_" + "c2VjcmV0" * 4
BOOKING = 'inform(name="Baan Mali", day=friday, time=20:00, people=4)'


def with_url(folder, url):
    copy = shutil.copytree(BUILT_IN / "restaurants", folder / "restaurants")
    text = (copy / "domain.toml").read_text()
    (copy / "domain.toml").write_text(text.replace("[tasks.book]", f'[tasks.book]\nurl = "{url}"'))
    return copy


class Backend(ThreadingHTTPServer):
    """Keeps every call. `answer(call)` gives a status and a body."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/book?token=hidden"
        self.calls = []
        self.answer = lambda call: (200, {"ok": True, "facts": {"reference": call["id"]}})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The service may hang up, or be killed."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        call = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.calls.append(call)
        status, body = self.server.answer(call)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
