"""`askback train` and `askback pretrain`."""

import signal
from pathlib import Path
from typing import Annotated

from typer import Option

from askback.commands.options import (
    DialoguesOption,
    DomainOption,
    EnvOption,
    ModelsOption,
    SeedOption,
    UrlOption,
)

NameOption = Annotated[str, Option(help="The name to publish under.")]


def train(
    name: NameOption,
    domain: DomainOption = None,
    algorithm: Annotated[
        str | None,
        Option(metavar="a2c|dqn", help="By default dqn for nbest and rich, and else a2c."),
    ] = None,
    features: Annotated[
        str, Option(help="bs, dip, binlin, binaux or nbest; or rich, which fine-tunes --base.")
    ] = "rich",
    env: EnvOption = "ser-15",
    dialogues: DialoguesOption = 4000,
    seed: SeedOption = 0,
    models: ModelsOption = None,
    url: UrlOption = None,
    base: Annotated[
        str, Option(metavar="NAME", help="The model that rich starts from.")
    ] = "default",
    force: Annotated[bool, Option("--force", help="Promote it even if it is worse.")] = False,
) -> None:
    """Train a policy against simulated users, and publish it."""
    from askback.commands.connection import connect, fetch_domain
    from askback.evaluation.simulated import describe_scores
    from askback.progress import progress_bars
    from askback.training.job import Plan, run_job
    from policies.learning.recipes import recipe_for
    from policies.models.folder import ModelFolder
    from simulator_client.environments import find_environment
    from simulator_client.simulation import Simulation

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that candidates are removed.
    recipe, environment = recipe_for(features, algorithm), find_environment(env)
    with connect(url) as client, progress_bars() as report:
        simulation = Simulation(fetch_domain(domain, client), environment)
        command = (
            f"askback train --name {name} --domain {simulation.domain.name} "
            f"--algorithm {recipe.algorithm} --features {features} --env {Path(env).name} "
            f"--dialogues {dialogues} --seed {seed}"
            + (f" --base {base}" if features == "rich" else "")
        )
        plan = Plan(name, recipe, env, dialogues, seed, command, base, force)
        result = run_job(plan, simulation, ModelFolder(models), report, client)
    label = result.model.label
    print(f"{label}: {describe_scores(result.scores)}")
    if result.held_back:
        print(f"Published but not promoted: {result.held_back}.")
        print(f"To serve it anyway: askback models promote {label}")
    else:
        print(f"Published and promoted: {result.model.path}")


def pretrain(
    name: NameOption,
    data: Annotated[
        Path, Option(metavar="DIR", help="Holds the DSTC2 calls and PyDial's CamRestaurants.")
    ],
    seed: SeedOption = 0,
    models: ModelsOption = None,
    scale: Annotated[float, Option(min=0.0001, help="A share of the full recipe's size.")] = 1.0,
) -> None:
    """Train a tracker and a policy for any domain from nothing, as the default model was."""
    from askback.progress import progress_bars
    from askback.training.pretraining import run_pretraining
    from policies.models.folder import ModelFolder

    with progress_bars() as report:
        model = run_pretraining(name, data, ModelFolder(models), seed, scale, report)
    print(f"Published {model.path}. To serve it: askback models promote {model.label}")


def train_parser(
    data: Annotated[Path, Option(metavar="DIR", help="Holds the corpora and the DSTC2 calls.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the network's files go.")],
    rounds: Annotated[
        int, Option(min=1, help="Passes over the sentences, before the drills.")
    ] = 13,
    seed: SeedOption = 0,
) -> None:
    """Train the network that reads text, as the shipped one was."""
    from askback.progress import progress_bars
    from askback.training.parser.job import train_parser

    with progress_bars() as report:
        accuracies = train_parser(data, out, rounds, seed, report)
    shares = ", ".join(f"{name} {share:.3f}" for name, share in accuracies.items())
    print(f"Wrote {out}. Right on held-out sentences: {shares}.")
