"""Scores a policy on simulated errands, in this process or over HTTP."""

from collections.abc import Iterator
from pathlib import Path

from askback.client import Client
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from simulator_client.environments import Environment
from simulator_client.errands.episodes import Errands, ErrandScores, Outcome, Talk


def play_errands(
    domains: list[Domain],
    environment: Environment,
    policy: str,
    models: Path | None,
    client: Client | None,
    count: int,
    seed: int,
) -> Iterator[Outcome]:
    errands, names = Errands(domains, environment), [domain.name for domain in domains]
    tasks = [task for d in domains for task in d.description.tasks.values() if task.url]
    served = [each["tasks"] for each in client.domains() if each["name"] in names] if client else []
    if tasks or any(task["has_url"] for each in served for task in each.values()):
        raise InputError("simulated users would make real bookings; use a copy with no task's url")

    def remote(client: Client) -> Talk:
        session = client.start(",".join(names), policy).session
        return lambda said: client.turn(session, **said)

    if client:
        yield from (errands.play(remote(client), seed, number) for number in range(count))
        return
    from askback.assistant import Assistant

    assistant = Assistant(domains, policy, models)
    for number in range(count):
        conversation = assistant.start()
        yield errands.play(lambda said: conversation.turn(**said), seed, number)  # noqa: B023


def describe_errands(scores: ErrandScores) -> str:
    faults = ", ".join(f"{count} {fault}" for fault, count in scores.faults.items()) or "none"
    return (
        "success {:.1f}% ({:.1f} to {:.1f}), ".format(scores.success, *scores.success_interval)
        + "a faulty call in {:.2f}% ({:.2f} to {:.2f}), ".format(
            scores.faulty, *scores.faulty_interval
        )
        + f"{scores.turns:.1f} turns. Of {scores.calls:,} calls, faulty: {faults}."
    )
