"""`askback evaluate`."""

import sys
from itertools import count
from typing import Annotated

from typer import Option

from askback.commands.options import (
    DialoguesOption,
    DomainOption,
    EnvOption,
    JsonOption,
    ModelsOption,
    PolicyOption,
    SeedOption,
    UrlOption,
)


def evaluate(
    policy: PolicyOption = "default",
    domain: DomainOption = None,
    env: EnvOption = "ser-15",
    dialogues: DialoguesOption = 1000,
    seed: SeedOption = 0,
    models: ModelsOption = None,
    url: UrlOption = None,
    json: JsonOption = False,
    show: Annotated[int, Option(min=0, metavar="N", help="Print the first N dialogues.")] = 0,
) -> None:
    """Score a policy against simulated users."""
    import msgspec

    from askback.commands.connection import connect, fetch_domain
    from askback.evaluation.simulated import describe_scores, local_partner, transcript
    from askback.progress import progress_bars
    from simulator_client import evaluation
    from simulator_client.environments import find_environment
    from simulator_client.remote import RemotePartner
    from simulator_client.simulation import Episode, Simulation

    environment, numbers = find_environment(env), count(1)
    with connect(url) as client, progress_bars() as report:

        def on_episode(episode: Episode) -> None:
            report("Evaluating", number := next(numbers), dialogues)
            if number <= show:
                print(transcript(episode), file=sys.stderr if json else sys.stdout)

        loaded = fetch_domain(domain, client)
        partner = (
            RemotePartner(client, loaded, policy)
            if client
            else local_partner(policy, loaded, models)
        )
        scores = evaluation.evaluate(
            Simulation(loaded, environment), partner, dialogues, seed, on_episode
        )
    if json:
        setting = {"policy": policy, "domain": loaded.name, "env": env, "seed": seed}
        print(msgspec.json.encode(setting | msgspec.to_builtins(scores)).decode())
    else:
        print(f"{policy} on {loaded.name} at {env}: {describe_scores(scores)}")
