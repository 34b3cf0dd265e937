"""Scores as people read them."""

from pathlib import Path

from dialogue_core.domain import Domain
from dialogue_core.notation import to_short
from dialogue_core.query import acts_about
from policies.models.folder import DEFAULT_POLICY, ModelFolder
from simulator_client.environments import find_environment
from simulator_client.evaluation import Scores, evaluate
from simulator_client.runner import LocalPartner
from simulator_client.simulation import Episode, Simulation
from simulator_client.users.shopping_goals import ShoppingGoal


def local_partner(policy: str, domain: Domain, models: Path | None = None) -> LocalPartner:
    from policies.models.policy import load_policy  # A client of a service needs no torch.

    return LocalPartner(load_policy(policy, ModelFolder(models)).manager(domain))


def trial_run(domain: Domain, environment: str, dialogues: int) -> Scores:
    simulation = Simulation(domain, find_environment(environment))
    return evaluate(simulation, local_partner(DEFAULT_POLICY, domain), dialogues, seed=0)


def describe_scores(scores: Scores) -> str:
    return (
        "success {:.1f}% ({:.1f} to {:.1f}), ".format(scores.success, *scores.success_interval)
        + "reward {:.2f} ({:.2f} to {:.2f}), ".format(scores.reward, *scores.reward_interval)
        + "turns {:.2f} ({:.2f} to {:.2f}), ".format(scores.turns, *scores.turns_interval)
        + f"{scores.false_statements} false statements; "
        + f"{scores.dialogues} dialogues, 95% intervals"
    )


def transcript(episode: Episode) -> str:
    assert episode.outcome
    goal, lines = episode.user.goal, []
    for exchange in episode.exchanges:
        said, nbest = exchange.said.acts(), exchange.heard.nbest
        lines.append(f"  user:   {to_short(said)}")
        if nbest and nbest[0].acts != said:
            lines.append(f"  heard:  {to_short(nbest[0].acts)} at {nbest[0].score:.2f}")
        lines.append(f"  system: {to_short(exchange.reply)}")
    verdict = "Success" if episode.outcome.success else "Failure"
    wanted = (
        to_short(acts_about("", goal.query)) if isinstance(goal, ShoppingGoal) else goal.constraints
    )
    return "\n".join([f"{verdict}. Final goal: {wanted}, asking {goal.requests}", *lines, ""])
