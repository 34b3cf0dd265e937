"""`askback replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from askback.commands.options import DomainOption, JsonOption, ModelsOption, PolicyOption, UrlOption


def replay(
    calls: Annotated[
        Path, Argument(help="A folder or tar archive of labelled DSTC2 or DSTC3 calls.")
    ],
    split: Annotated[str | None, Option(help="Only the calls of this list, such as dev.")] = None,
    domain: DomainOption = None,
    policy: PolicyOption = "default",
    models: ModelsOption = None,
    url: UrlOption = None,
    asr: Annotated[bool, Option("--asr", help="Send the recogniser's hypotheses too.")] = False,
    json: JsonOption = False,
) -> None:
    """Post logged calls to a policy's tracker, and score it as the DSTC2 challenge does."""
    import msgspec

    from askback.commands.connection import connect, fetch_domain
    from askback.evaluation.replay import local_poster, remote_poster, replay_calls
    from askback.progress import progress_bars
    from simulator_client.dstc.calls import read_calls
    from simulator_client.dstc.parser_scores import act_f1
    from simulator_client.dstc.tracker_scores import score_calls

    logged = read_calls(calls, split)
    with connect(url) as client, progress_bars() as report:
        loaded = fetch_domain(domain, client)
        post = (
            remote_poster(client, loaded.name, policy)
            if client
            else local_poster(loaded, policy, models)
        )
        scores = score_calls(logged, replay_calls(logged, post, asr, report))
    f1 = act_f1(loaded, logged)
    if json:
        print(msgspec.json.encode(msgspec.to_builtins(scores) | {"transcript_f1": f1}).decode())
        return
    print(f"{scores.calls} calls and {scores.turns} turns, none refused")
    metrics = {
        "Joint goal": scores.joint_goal,
        "Method": scores.method,
        "Requested": scores.requested,
    }
    for title, metric in metrics.items():
        if metric.cases:
            figures = f"accuracy {metric.accuracy:.3f}  L2 {metric.l2:.3f}"
            print(f"{title:<11} {figures}  over {metric.cases} cases")
    print(f"The text parser's act-level F1 on the transcripts is {f1:.3f}")
