"""The system's side of simulated dialogues, played by a running service."""

import uuid
from collections.abc import Sequence
from typing import Any

import msgspec

from dialogue.acts import Acts, Heard
from dialogue.domain import Domain
from dialogue.notation import JsonAct, to_json
from dialogue.reading import ActReader
from policies.choices import Choices, Exploration
from policies.wire import Decision, unpack
from simulator_client.client import Client, ServiceError


class RemotePartner:
    """Plays through the routes that any frontend uses."""

    def __init__(self, client: Client, domain: Domain, policy: str) -> None:
        self._policy = policy
        self._client = client
        self._domain = domain.name
        self._reader = ActReader(domain)
        self._group, self._turn = "", 0

    def open(self, count: int) -> None:
        self._group, self._turn = f"simulated-{uuid.uuid4().hex[:16]}", 0

    def reply(
        self, dialogues: Sequence[int], heard: Sequence[Heard], exploration: Exploration
    ) -> tuple[list[Acts], Choices]:
        replies = []
        for result in self._client.turns(self._requests(dialogues, heard)):
            if isinstance(result, ServiceError):
                raise result
            replies.append(self._reader.system_acts(result.acts))
        return replies, Choices([])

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
    ) -> tuple[list[Acts], Choices]:
        answer = self._client.training_turns(
            {"turns": self._requests(dialogues, heard), "exploration": exploration}
        )
        for result in answer["results"]:
            if "error" in result:
                raise ServiceError(result["error"]["status"], result["error"]["detail"])
        if None in answer["decisions"]:
            raise ServiceError(0, "the service's answer was lost, and its decisions with it")
        said = msgspec.convert(
            [result["acts"] for result in answer["results"]], list[list[JsonAct]]
        )
        replies = list(map(self._reader.system_acts, said))
        decisions = msgspec.convert(answer["decisions"], list[Decision])
        return replies, unpack(decisions)
