"""A loopback relay to Redis that can lose an answer, or lead somewhere else."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class _Link(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client, doomed = self.server, self.request, False
        with suppress(OSError), socket.create_connection(("127.0.0.1", relay.target)) as redis:
            while True:
                source = select.select([client, redis], [], [])[0][0]
                data = source.recv(65536)
                if not data or (source is redis and doomed):
                    return
                if source is client and relay.lose_next_commit and b"EVAL" in data:
                    relay.lose_next_commit, doomed = False, True
                (redis if source is client else client).sendall(data)


@contextmanager
def relay_to(port):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Link) as relay:
        relay.daemon_threads, relay.target, relay.lose_next_commit = True, port, False
        relay.url = f"redis://127.0.0.1:{relay.server_address[1]}"
        threading.Thread(target=relay.serve_forever, args=(0.02,)).start()
        try:
            yield relay
        finally:
            relay.shutdown()
