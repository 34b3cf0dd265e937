"""Kotti et al. 2018, "A Case Study on the Importance of Belief SearchState Representation"."""

from askback.experiments.runs import Run, Setting
from askback.experiments.study import Study
from askback.experiments.tables import Results, spread, success_and_reward, table

_FEATURES = ("bs", "dip", "binlin", "binaux")
_RATES = (0, 15, 30, 45)
_SEEDS = range(5)
_OTHER_DOMAINS = (("SFRestaurants", "ser-15"), ("Laptops11", "ser-15"))

_TABLE_1 = {
    "a2c-bs": ((83.9, 10.4), (75.9, 8.1), (64.5, 5.4), (46.5, 1.1)),
    "a2c-dip": ((82.0, 10.0), (73.8, 6.8), (57.0, 3.3), (47.6, 3.0)),
    "a2c-binlin": ((82.4, 10.3), (76.7, 8.7), (61.8, 5.1), (49.7, 1.8)),
    "a2c-binaux": ((94.8, 12.9), (82.5, 9.6), (69.9, 6.5), (52.9, 2.5)),
}
_TABLE_2 = {
    "a2c-bs": ((68.3, 5.8), (54.9, 2.6)),
    "a2c-dip": ((64.8, 5.1), (54.2, 4.2)),
    "a2c-binlin": ((66.3, 5.9), (55.7, 3.4)),
    "a2c-binaux": ((72.1, 6.8), (58.9, 3.5)),
}
_TABLE_3 = {
    "dqn-bs": ((72.7, 7.2), (59.9, 3.9)),
    "dqn-dip": ((76.8, 9.0), (67.2, 6.4)),
    "dqn-binlin": ((66.7, 6.1), (56.5, 3.5)),
    "dqn-binaux": ((70.6, 6.8), (59.2, 3.8)),
}


def _at(rate: int) -> Setting:
    return "CamRestaurants", f"ser-{rate}"


def _runs(real: bool) -> list[Run]:
    plans: list[tuple[str, tuple[Setting, ...]]] = [
        (system, (_at(rate),)) for system in _TABLE_1 for rate in _RATES if rate != 15
    ]
    for system in (*_TABLE_2, *_TABLE_3):
        elsewhere = _OTHER_DOMAINS if system.endswith("dip") else ()
        plans.append((system, (_at(15), _at(30), _at(45), *elsewhere)))
    plans += [("dqn-dip", (setting,)) for setting in _OTHER_DOMAINS]
    runs = [Run(system, settings, 300, 2000, seed) for system, settings in plans for seed in _SEEDS]
    return runs + [
        Run("handcrafted", (*map(_at, _RATES), *_OTHER_DOMAINS), 300, 0, s) for s in _SEEDS
    ]


def _tables(results: Results) -> list[str]:
    matched = [
        [
            system,
            *(
                success_and_reward(results.scores(system, _at(r)), p)
                for r, p in zip(_RATES, row, strict=True)
            ),
        ]
        for system, row in _TABLE_1.items()
    ]
    matched.append(
        [
            "handcrafted",
            *(success_and_reward(results.scores("handcrafted", _at(r))) for r in _RATES),
        ]
    )
    return [
        table(
            "Table 1: A2C, trained and tested at one error rate",
            ["System", *(f"{r}%" for r in _RATES)],
            matched,
        ),
        _mismatched("Table 2: A2C, trained at 15%", _TABLE_2, results),
        _mismatched("Table 3: DQN, trained at 15%", _TABLE_3, results),
        _costs(results),
        _transfer(results),
    ]


def _mismatched(
    title: str,
    published: dict[str, tuple[tuple[float, float], tuple[float, float]]],
    results: Results,
) -> str:
    rows = [
        [system]
        + [
            success_and_reward(results.scores(system, _at(rate), _at(15)), figures)
            for rate, figures in zip((30, 45), row, strict=True)
        ]
        for system, row in published.items()
    ]
    return table(title, ["System", "Tested at 30%", "Tested at 45%"], rows)


def _costs(results: Results) -> str:
    rows = []
    for features in _FEATURES:
        a2c, dqn = (results.trained(f"{name}-{features}", _at(15)) for name in ("a2c", "dqn"))
        seconds = (spread(run.training_seconds for run in runs) for runs in (a2c, dqn))
        playing = spread(
            (1e6 / (r.scores[0].dialogues_per_cpu_second * r.scores[0].turns) for r in dqn), 0
        )
        rows.append([features, str(dqn[0].inputs), f"{dqn[0].parameters:,}", *seconds, playing])
    header = [
        "Features",
        "Inputs",
        "Policy parameters",
        "A2C training, CPU s",
        "DQN training, CPU s",
    ]
    return table("What each representation costs", [*header, "A simulated turn, CPU µs"], rows)


def _transfer(results: Results) -> str:
    systems = {
        "a2c-dip, trained on CamRestaurants": ("a2c-dip", _at(15)),
        "dqn-dip, trained on CamRestaurants": ("dqn-dip", _at(15)),
        "dqn-dip, trained there": ("dqn-dip", None),
        "handcrafted": ("handcrafted", None),
    }
    rows = [
        [label, *(success_and_reward(results.scores(system, s, origin)) for s in _OTHER_DOMAINS)]
        for label, (system, origin) in systems.items()
    ]
    return table("DIP in other domains, at 15%", ["System", *(d for d, _ in _OTHER_DOMAINS)], rows)


STUDY = Study(
    "The belief-state paper",
    "Success % / reward: mean ± standard deviation over five runs, each of 2,000 training and "
    "300 test dialogues on CamRestaurants. The paper's figures are in brackets.",
    _runs,
    _tables,
    {
        f"{name.upper()} at 15% errors": {f: (f"{name}-{f}", _at(15)) for f in _FEATURES}
        for name in ("a2c", "dqn")
    },
)
