"""Shoppers with budgets, sets, exclusions and orders, on real tables imported with no flags."""

from askback.experiments.runs import EAGER_TRACKED, RANDOM_TRACKED, Run
from askback.experiments.study import Study
from askback.experiments.tables import Results, mean_of, success_and_reward, table
from askback.public_data import TABLES

_ENVIRONMENTS = ("shop-0", "shop-15", "shop-15-flat", "shop-30")
_HEADLINE = "shop-15"
_SYSTEMS = {
    RANDOM_TRACKED: "Any allowed action, learned tracker",
    "eager": "`eager` rules, focus tracker",
    EAGER_TRACKED: "`eager` rules, learned tracker",
    "default": "`default`",
}


def _runs(real: bool) -> list[Run]:
    return [
        Run(system, tuple((name, environment) for name in TABLES), 500, 0, seed)
        for system in _SYSTEMS
        for environment in _ENVIRONMENTS
        for seed in range(3)
    ]


def _tables(results: Results) -> list[str]:
    def false_statements(system: str) -> str:
        runs = (result for result in results.all if result.run.system == system)
        return str(sum(scores.false_statements for run in runs for scores in run.scores))

    means = [
        [
            label,
            *(mean_of(results, system, [(n, e) for n in TABLES]) for e in _ENVIRONMENTS),
            false_statements(system),
        ]
        for system, label in _SYSTEMS.items()
    ]
    each = [
        [label, *(success_and_reward(results.scores(system, (n, _HEADLINE))) for n in TABLES)]
        for system, label in _SYSTEMS.items()
    ]
    return [
        table("Mean of the tables", ["Policy", *_ENVIRONMENTS, "False statements"], means),
        table(f"Each table at {_HEADLINE}", ["Policy", *TABLES], each),
    ]


STUDY = Study(
    "Shoppers on real tables",
    "Success % / reward: mean ± standard deviation over three seeds of 500 dialogues a table. "
    "No policy trained on any of these tables.",
    _runs,
    _tables,
)
