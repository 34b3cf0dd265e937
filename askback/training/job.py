"""The training job: learn, evaluate, publish, and promote unless that would be a step back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from tenacity import RetryError, Retrying, retry_if_not_result, stop_after_delay, wait_fixed

from askback.client import Client, ServiceError
from askback.progress import Report
from askback.training.cards import write_card
from askback.training.rounds import Arena, Trainee
from dialogue_core.errors import InputError
from dialogue_engine.problems import ProblemType
from dialogue_torch.torchscript import from_archive
from policies.learning.recipes import Recipe
from policies.models.folder import DEFAULT_POLICY, ModelFolder, ModelPath, check_name
from policies.models.manifest import LEARNED
from policies.models.policy import Model, load_model
from policies.trackers.network import TrackerNetwork
from simulator_client.evaluation import Scores, evaluate
from simulator_client.remote import TrainingPartner
from simulator_client.runner import LocalPartner
from simulator_client.simulation import Simulation

_TEST_DIALOGUES = 500
_SERVING_WAIT_SECONDS = 30


class Plan(Struct, frozen=True):
    name: str
    recipe: Recipe
    environment: str
    dialogues: int
    seed: int
    command: str
    base: str = DEFAULT_POLICY
    """The model that a recipe with a learned tracker starts from."""
    force: bool = False


class Result(Struct):
    model: ModelPath
    scores: Scores
    held_back: str
    """Why it was not promoted, if it was not."""


def run_job(
    plan: Plan,
    simulation: Simulation,
    folder: ModelFolder,
    report: Report,
    client: Client | None = None,
) -> Result:
    """With a client, the episodes are played against that service, which must share `folder`."""
    check_name(plan.name)
    folder.prune()
    trainee = _enrol(plan, simulation, folder)
    with _arenas(plan, trainee, simulation, folder, client) as arenas:
        played = 0
        for episodes in trainee.train(plan.dialogues, lambda: [next(arenas)]):
            played += len(episodes)
            report("Training", played, plan.dialogues)

    scores = _test(trainee.model, simulation, plan.seed)
    trainee.model.manifest.recipe |= {"command": plan.command, "dialogues": plan.dialogues}
    results = {f"{simulation.domain.name}, {Path(plan.environment).name}": scores}
    held_back = "" if plan.force else _objection(plan, trainee.model, scores, simulation, folder)
    model = publish(trainee, plan.name, folder, results)
    if not held_back:
        folder.promote(model)
        if client:
            _await_serving(client, model, simulation.domain.name)
    return Result(model, scores, held_back)


def publish(
    trainee: Trainee, name: str, folder: ModelFolder, scores: dict[str, Scores]
) -> ModelPath:
    manifest = trainee.model.manifest
    for setting, result in scores.items():
        manifest.scores[setting] = msgspec.to_builtins(result)
        del manifest.scores[setting]["dialogues_per_cpu_second"]  # It differs between equal runs.
    return folder.publish(name, trainee.archive(), write_card(manifest))


def _enrol(plan: Plan, simulation: Simulation, folder: ModelFolder) -> Trainee:
    if plan.recipe.tracker != LEARNED:
        return Trainee(plan.recipe, simulation, plan.seed)
    base = load_model(folder.find(plan.base))
    if not (known := base.manifest.tracker_inputs):
        raise InputError(
            f"{base.label} has no learned tracker to start from; choose another --base"
        )
    tracker = TrackerNetwork(known)
    tracker.load_state_dict(base.network("tracker").state_dict())
    trainee = Trainee(
        replace(plan.recipe, hidden=base.manifest.hidden), simulation, plan.seed, tracker, known
    )
    trainee.model.manifest.credits = base.manifest.credits
    trainee.start_from(base)
    return trainee


@contextmanager
def _arenas(
    plan: Plan, trainee: Trainee, simulation: Simulation, folder: ModelFolder, client: Client | None
) -> Iterator[Iterator[Arena]]:
    """Where to play each round. A service gets each round's weights as a candidate file."""

    def local() -> Iterator[Arena]:
        # A frozen copy, as a service has: with weights that learn, torch rounds differently.
        copy = Model("candidate", trainee.model.manifest, from_archive(trainee.archive()))
        partner = LocalPartner(copy.manager(simulation.domain))
        while True:
            copy.networks.load_state_dict(trainee.model.networks.state_dict())
            yield simulation, partner

    if not client:
        yield local()
        return

    def remote(share: Callable[[bytes], str]) -> Iterator[Arena]:
        while True:
            yield simulation, TrainingPartner(client, simulation.domain, share(trainee.archive()))

    try:
        with folder.candidates(plan.name) as share:
            yield remote(share)
    except ServiceError as error:
        if error.type == ProblemType.NO_ROUTE:
            raise InputError(
                "the service has no training route; start it with --training"
            ) from None
        if error.type == ProblemType.UNKNOWN_POLICY:
            raise InputError(
                f"the service does not see {folder.path}; give both the same --models"
            ) from None
        raise


def _test(model: Model, simulation: Simulation, seed: int) -> Scores:
    return evaluate(
        simulation, LocalPartner(model.manager(simulation.domain)), _TEST_DIALOGUES, seed
    )


def _objection(
    plan: Plan, new: Model, scores: Scores, simulation: Simulation, folder: ModelFolder
) -> str:
    """Why the promoted version should stay. It plays the same users as the new one did."""
    try:
        if folder.promoted(plan.name) is None:
            return ""
        served = load_model(folder.find(plan.name))
        theirs = _test(served, simulation, plan.seed)
    except InputError as error:
        return f"it cannot be compared with the promoted version: {error}"
    if new.manifest.domain and not served.manifest.domain:
        return f"{served.label} fits any domain, and this one only {new.manifest.domain.name}"
    if theirs.reward > scores.reward:
        return f"{served.label} has the higher reward, {theirs.reward:.2f}"
    return ""


def _await_serving(client: Client, model: ModelPath, domain: str) -> None:
    waiting = Retrying(
        retry=retry_if_not_result(bool),
        wait=wait_fixed(0.1),
        stop=stop_after_delay(_SERVING_WAIT_SECONDS),
    )
    try:
        waiting(lambda: model.label in (view["serving"].get(domain) for view in client.models()))
    except RetryError:
        raise InputError(
            f"{model.label} is published, but the service is not serving it; see GET /models"
        ) from None
