"""Results as Markdown tables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev

from askback.experiments.runs import Result, Setting
from simulator_client.evaluation import Scores


class Results:
    """The results of a grid, by system and setting."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.all = results
        self._scores: dict[tuple[str, Setting, Setting | None], list[Scores]] = defaultdict(list)
        for result in results:
            run = result.run
            for setting, scores in zip(run.settings, result.scores, strict=True):
                trained_in = run.settings[0] if result.curve else None
                self._scores[run.system, setting, trained_in].append(scores)

    def scores(
        self, system: str, setting: Setting, trained_in: Setting | None = None
    ) -> list[Scores]:
        """One for each seed. A learner was trained where it was tested, unless this says where."""
        return (
            self._scores[system, setting, None]
            or self._scores[system, setting, trained_in or setting]
        )

    def trained(self, system: str, setting: Setting) -> list[Result]:
        return [r for r in self.all if r.run.system == system and r.run.settings[0] == setting]


def spread(numbers: Iterable[float], digits: int = 1) -> str:
    """The mean, and the standard deviation between runs."""
    listed = list(numbers)
    deviation = f" ±{stdev(listed):.{digits}f}" if len(listed) > 1 else ""
    return f"{fmean(listed):.{digits}f}{deviation}"


def success_and_reward(
    scores: Sequence[Scores], published: tuple[float, float] | None = None
) -> str:
    ours = f"{spread(s.success for s in scores)} / {spread(s.reward for s in scores)}"
    return ours + (f" ({published[0]} / {published[1]})" if published else "")


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return f"### {title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def mean_of(results: Results, system: str, settings: Sequence[Setting]) -> str:
    """Success and reward over several settings, seed by seed."""
    by_seed = list(zip(*(results.scores(system, setting) for setting in settings), strict=True))
    success = spread(fmean(s.success for s in cells) for cells in by_seed)
    return f"{success} / {spread((fmean(s.reward for s in cells) for cells in by_seed), 2)}"
