"""Posts logged calls turn by turn, and collects the beliefs."""

import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from askback.client import Client, ServiceError
from askback.progress import Report
from dialogue_core.domain import Domain
from dialogue_engine.reply import Belief, ExplainedReply
from simulator_client.dstc.calls import Call, CallTurn

_CALLS_AT_ONCE = 128

Poster = Callable[[Sequence[int], Sequence[Any]], Sequence[ExplainedReply]]
"""Takes one turn in each of the numbered calls."""


def replay_calls(
    calls: Sequence[Call], post: Poster, with_asr: bool, report: Report
) -> list[list[Belief]]:
    beliefs: list[list[Belief]] = [[] for _ in calls]
    for start in range(0, len(calls), _CALLS_AT_ONCE):
        group = range(start, min(start + _CALLS_AT_ONCE, len(calls)))
        while going := [n for n in group if len(beliefs[n]) < len(calls[n].turns)]:
            requests = [as_request(calls[n].turns[len(beliefs[n])], with_asr) for n in going]
            for number, reply in zip(going, post(going, requests), strict=True):
                beliefs[number].append(reply.belief)
        report("Replaying", group.stop, len(calls))
    return beliefs


def as_request(turn: CallTurn, with_asr: bool) -> dict[str, Any]:
    request = {
        "nbest": [{"acts": acts, "score": p} for acts, p in turn.slu],
        "system_acts": turn.system,
    }
    return request | (
        {"asr": [{"text": text, "score": p} for text, p in turn.asr]} if with_asr else {}
    )


def local_poster(domain: Domain, policy: str, models: Path | None) -> Poster:
    from askback.assistant import Assistant, Conversation

    assistant, conversations = Assistant(domain, policy, models), dict[int, Conversation]()

    def post(numbers: Sequence[int], requests: Sequence[Any]) -> Sequence[ExplainedReply]:
        nonlocal conversations
        conversations = {n: conversations.get(n) or assistant.start() for n in numbers}
        return assistant.explain_turns(list(conversations.values()), requests)

    return post


def remote_poster(client: Client, domain: str, policy: str) -> Poster:
    prefix = f"replay-{uuid.uuid4().hex[:16]}"

    def post(numbers: Sequence[int], requests: Sequence[Any]) -> Sequence[ExplainedReply]:
        turns = [
            {"session": f"{prefix}-{number}", "domain": domain, "policy": policy, **request}
            for number, request in zip(numbers, requests, strict=True)
        ]
        replies = []
        for result in client.turns(turns, explain=True):
            if not isinstance(result, ExplainedReply):
                raise (
                    result
                    if isinstance(result, ServiceError)
                    else ServiceError(0, "an answer was lost")
                )
            replies.append(result)
        return replies

    return post
