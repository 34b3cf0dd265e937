"""The system's side of simulated dialogues, played by a running service."""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import msgspec

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import Acts, Heard
from dialogue_core.domain import Domain
from dialogue_core.notation import JsonAct, to_json
from dialogue_engine.reply import Reply
from policies.common.decisions import Decisions, Exploration
from policies.learning.wire import Decision, unpack


class Service(Protocol):
    """What `askback.Client` does for a simulator."""

    def turns(self, turns: Sequence[Mapping[str, Any]]) -> Sequence[Reply | Exception]: ...

    def training_turns(self, batch: Mapping[str, Any]) -> Any: ...


class RemotePartner:
    """Plays through the routes that any frontend uses."""

    def __init__(self, client: Service, domain: Domain, policy: str) -> None:
        self._policy = policy
        self._client = client
        self._domain = domain.name
        self._reader = ActReader(domain)
        self._group, self._turn = "", 0

    def open(self, count: int) -> None:
        self._group, self._turn = f"simulated-{uuid.uuid4().hex[:16]}", 0

    def reply(
        self, dialogues: Sequence[int], heard: Sequence[Heard], exploration: Exploration
    ) -> tuple[list[Acts], Decisions]:
        replies = []
        for result in self._client.turns(self._requests(dialogues, heard)):
            if isinstance(result, Exception):
                raise result
            replies.append(self._reader.system_acts(result.acts))
        return replies, Decisions([])

    def _requests(self, dialogues: Sequence[int], heard: Sequence[Heard]) -> list[dict[str, Any]]:
        self._turn += 1
        return [
            {
                "session": f"{self._group}-{number}",
                "turn": self._turn,
                "domain": self._domain,
                "policy": self._policy,
                "nbest": [{"acts": to_json(g.acts), "score": g.score} for g in turn.nbest],
            }
            for number, turn in zip(dialogues, heard, strict=True)
        ]


class TrainingPartner(RemotePartner):
    """Plays training sessions, in which the service explores and reports its decisions."""

    def reply(
        self, dialogues: Sequence[int], heard: Sequence[Heard], exploration: Exploration
    ) -> tuple[list[Acts], Decisions]:
        answer = self._client.training_turns(
            {"turns": self._requests(dialogues, heard), "exploration": exploration}
        )
        if None in answer["decisions"]:
            raise ConnectionError("the service's answer was lost, and its decisions with it")
        said = msgspec.convert(
            [result["acts"] for result in answer["results"]], list[list[JsonAct]]
        )
        replies = list(map(self._reader.system_acts, said))
        decisions = msgspec.convert(answer["decisions"], list[Decision])
        return replies, unpack(decisions)
