"""`askback evaluate-errands`."""

import sys
from typing import Annotated

from typer import Option

from askback.commands.options import (
    DialoguesOption,
    EnvOption,
    JsonOption,
    ModelsOption,
    PolicyOption,
    SeedOption,
    UrlOption,
)


def evaluate_errands(
    domain: Annotated[
        str, Option(metavar="NAME|DIR,…", help="The domains that errands go among.")
    ] = "restaurants,hotels",
    policy: PolicyOption = "default",
    env: EnvOption = "ser-15",
    dialogues: DialoguesOption = 1000,
    seed: SeedOption = 0,
    models: ModelsOption = None,
    url: UrlOption = None,
    json: JsonOption = False,
    show: Annotated[int, Option(min=0, metavar="N", help="Print the first N that fail.")] = 0,
) -> None:
    """Score bookings and moves among domains, against simulated users."""
    import msgspec

    from askback.commands.connection import connect, fetch_domain
    from askback.evaluation.errands import describe_errands, play_errands
    from askback.progress import progress_bars
    from simulator_client.environments import find_environment
    from simulator_client.errands.episodes import sum_up

    environment, outcomes = find_environment(env), []
    with connect(url) as client, progress_bars() as report:
        domains = [fetch_domain(name.strip(), client) for name in domain.split(",")]
        for outcome in play_errands(domains, environment, policy, models, client, dialogues, seed):
            outcomes.append(outcome)
            report("Evaluating", len(outcomes), dialogues)
    for failed in [outcome for outcome in outcomes if not outcome.success][:show]:
        lines = [*failed.transcript, f"failed: {', '.join(failed.faults) or 'not served'}", ""]
        print("\n".join(lines), file=sys.stderr if json else sys.stdout)
    scores = sum_up(outcomes)
    if json:
        setting = {"policy": policy, "domain": domain, "env": env, "seed": seed}
        print(msgspec.json.encode(setting | msgspec.to_builtins(scores)).decode())
    else:
        print(f"{policy} on {domain} at {env}: {describe_errands(scores)}")
