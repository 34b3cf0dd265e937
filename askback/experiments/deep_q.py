"""The paper "Optimizing Policy via Deep Reinforcement Learning for Dialogue Management"."""

from askback.experiments.runs import Run, Setting
from askback.experiments.study import Study
from askback.experiments.tables import Results, spread, table

_LEVELS = ("none", "low", "high")
_LEARNER = "dqn-nbest"

_PUBLISHED = {
    ("DSTC2", "Table IV"): {
        "rules": ((100, 7.42), (85.57, 7.47), (77.14, 7.37)),
        _LEARNER: ((99.38, 5.84), (90.35, 7.74), (89.55, 8.16)),
    },
    ("DSTC3", "Table V"): {
        "rules": ((100, 8.58), (91.49, 8.16), (52.49, 11.53)),
        _LEARNER: ((99.16, 5.84), (95.15, 6.86), (86.85, 8.05)),
    },
}


def _at(domain: str, level: str) -> Setting:
    return domain, f"{domain.lower()}-{level}"


def _runs(real: bool) -> list[Run]:
    return [
        Run(system, (_at(domain, level),), 2000, 20_000 if system == _LEARNER else 0, seed)
        for domain, _ in _PUBLISHED
        for level in _LEVELS
        for system in ("rules", _LEARNER, "default")
        for seed in range(3)
    ]


def _tables(results: Results) -> list[str]:
    def cell(system: str, setting: Setting, published: tuple[float, float] | None) -> str:
        scores = results.scores(system, setting)
        ours = f"{spread(s.success for s in scores)} / {spread((s.turns for s in scores), 2)}"
        return ours + (f" ({published[0]} / {published[1]})" if published else "")

    return [
        table(
            f"{title}: {domain}",
            ["System", *(f"{level.capitalize()} noise" for level in _LEVELS)],
            [
                [
                    system,
                    *(
                        cell(system, _at(domain, level), p)
                        for level, p in zip(_LEVELS, row, strict=True)
                    ),
                ]
                for system, row in (*systems.items(), ("default", (None,) * 3))
            ],
        )
        for (domain, title), systems in _PUBLISHED.items()
    ]


STUDY = Study(
    "The deep-Q paper",
    "Success % within ten turns / turns: mean ± standard deviation over three runs, each of 20,000 "
    "training and 2,000 test dialogues. The paper's figures are in brackets.",
    _runs,
    _tables,
    {
        domain: {level: (_LEARNER, _at(domain, level)) for level in _LEVELS}
        for domain, _ in _PUBLISHED
    },
)
