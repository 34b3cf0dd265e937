"""Users who keep talking while a test breaks something, and a check of what they were told."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from random import Random

from askback import Assistant, Client
from dialogue_engine.explanation import belief_of
from tests.servers import wait_for
from tests.service.calling import CHEAP, NORTH, THAI

_USERS = 8
_MOST_TURNS = 5000
_TURNS_A_SESSION = 12
_ACTS = (
    THAI,
    NORTH,
    CHEAP,
    "inform(food=indian)",
    "inform(area=east)",
    "request(phone)",
    "reqalts",
)


class Crowd:
    """They send keys and no turn numbers, so only the service can keep the count right."""

    def __init__(self, urls, policy="handcrafted", retries=60):
        self.histories = {}
        self.turns = 0
        self._urls, self._policy, self._retries = urls, policy, retries
        self._leaving = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(_USERS)
        self._users = [self._pool.submit(self._talk, Random(n)) for n in range(_USERS)]
        return self

    def __exit__(self, *_):
        self._leaving.set()
        self._pool.shutdown()
        for user in self._users:
            user.result()

    def talk(self, turns=200):
        """Wait for that many more acknowledged turns."""
        goal = self.turns + turns
        wait_for(lambda: self.turns >= goal or any(user.done() for user in self._users))

    def assert_one_process_would_agree(self):
        assistant = Assistant(policy=self._policy)
        with Client(self._urls[0]) as client:
            for session, history in self.histories.items():
                conversation = assistant.start(session)
                for nbest, reply in history:
                    assert reply == conversation.turn(nbest=nbest)
                stored = client.session(session)
                assert stored["turn"] == len(history)
                assert stored["belief"] == asdict(belief_of(conversation.state.search))

    def _talk(self, random):
        clients = [Client(url, retries=self._retries, timeout=60) for url in self._urls]
        try:
            for turn in range(_MOST_TURNS):
                if self._leaving.is_set():
                    break
                if turn % _TURNS_A_SESSION == 0:
                    session = uuid.uuid4().hex
                first, second = random.sample(_ACTS, 2)
                nbest = [{"acts": first, "score": 0.7}, {"acts": second, "score": 0.2}]
                reply = random.choice(clients).turn(session, nbest=nbest, policy=self._policy)
                self.histories.setdefault(session, []).append((nbest, reply))
                self.turns += 1
        finally:
            for client in clients:
                client.close()
