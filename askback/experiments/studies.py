"""Runs a study, and writes its JSON, Markdown and plots."""

from importlib.util import find_spec
from pathlib import Path

import msgspec

from askback.experiments import ablation, belief_state, benchmark, deep_q, shopping
from askback.experiments.grid import run_grid
from askback.experiments.runs import scaled
from askback.experiments.tables import Results
from askback.progress import Report
from askback.public_data import STAND_INS

STUDIES = {
    "belief-state": belief_state.STUDY,
    "deep-q": deep_q.STUDY,
    "benchmark": benchmark.STUDY,
    "ablation": ablation.STUDY,
    "shopping": shopping.STUDY,
}


def reproduce(
    name: str, data: Path | None, out: Path, scale: float, ray: str | None, report: Report
) -> str:
    """Returns the Markdown."""
    study = STUDIES[name]
    runs = [scaled(run, scale) for run in study.runs(data is not None)]
    results = Results(run_grid(study.title, runs, data, out / "runs", ray, report))

    parts = [f"# {study.title}\n", f"Written by `askback reproduce {name}`. {study.legend}\n"]
    if data is None:
        used = {domain for run in runs for domain, _ in run.settings}
        swaps = ", ".join(
            f"`{ours}` for {real}" for real, ours in STAND_INS.items() if real in used
        )
        parts.append(f"**Without `--data`, the built-in fictional domains stand in:** {swaps}.\n")
    if scale != 1:
        parts.append(f"**Every count of dialogues is scaled by {scale:g}.**\n")
    parts += study.tables(results)
    if study.panels and find_spec("matplotlib"):
        from askback.experiments.plots import plot_curves

        plot_curves(study.panels, results, out / f"{name}.png")
        parts.append(f"![Learning curves]({name}.png)\n")
    elif study.panels:
        parts.append('Learning curves need the extra: `pip install ".[plots]"`.\n')

    markdown = "\n".join(parts)
    (out / f"{name}.json").write_bytes(msgspec.json.encode(results.all))
    (out / f"{name}.md").write_text(markdown, encoding="utf-8")
    return markdown
