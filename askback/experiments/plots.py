"""Learning curves."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from askback.experiments.study import Panel
from askback.experiments.tables import Results


def plot_curves(panels: dict[str, Panel], results: Results, path: Path) -> None:
    """A line is the mean over the seeds, and its band their range."""
    figure = Figure(figsize=(4.2 * len(panels), 3.2), layout="constrained")
    all_axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, panel) in zip(all_axes, panels.items(), strict=True):
        for label, (system, setting) in panel.items():
            curves = np.array([result.curve for result in results.trained(system, setting)])
            dialogues, success = curves[0, :, 0], curves[:, :, 1]
            axes.plot(dialogues, success.mean(0), label=label)
            axes.fill_between(dialogues, success.min(0), success.max(0), alpha=0.2)
        axes.set(title=title, xlabel="Training dialogues")
        axes.locator_params(axis="x", nbins=5)
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    all_axes[0].set_ylabel("Success while exploring, %")
    figure.savefig(path, dpi=100, metadata={"Software": None})
