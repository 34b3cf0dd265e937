"""PyDial's benchmark: six environments in three domains, and noise fitted to real calls."""

from askback.experiments.runs import FITTED, Run, Setting
from askback.experiments.study import Study
from askback.experiments.tables import Results, mean_of, success_and_reward, table

DOMAINS = ("CamRestaurants", "SFRestaurants", "Laptops11")
HEADLINE: tuple[Setting, ...] = tuple((d, f"pydial-{n}") for d in DOMAINS for n in (1, 3, 5, 6))

_LEARNERS = ("dqn-bs", "a2c-bs")
_SYSTEMS = ("handcrafted", *_LEARNERS, "default")
_SEEDS = range(2)
_SER = tuple((DOMAINS[0], f"ser-{rate}") for rate in (0, 15, 30, 45))

# PyDial 3's handcrafted policy against its own user, over 1,000 dialogues a cell.
PYDIAL_FIGURES = dict(
    zip(
        HEADLINE + _SER,
        [
            *((100, 14.1), (97.3, 11.0), (95.3, 9.4), (91.0, 9.5)),
            *((97.6, 12.2), (90.8, 8.6), (89.9, 6.8), (81.2, 6.7)),
            *((97.6, 11.8), (88.0, 8.3), (84.2, 5.4), (78.1, 5.8)),
            *((100, 14.8), (97.5, 13.6), (93.3, 11.6), (80.9, 8.0)),
        ],
        strict=True,
    )
)


def _runs(real: bool) -> list[Run]:
    environments = [f"pydial-{n}" for n in range(1, 7)] + ([FITTED] if real else [])
    settings = [(domain, environment) for domain in DOMAINS for environment in environments]
    learned = [
        Run(s, (where,), 500, 4000, seed)
        for s in _LEARNERS
        for where in settings
        for seed in _SEEDS
    ]
    return learned + [
        Run(system, (setting,), 3000, 0, seed)
        for system in ("handcrafted", "default")
        for setting in (*settings, *_SER)
        for seed in _SEEDS
    ]


def _tables(results: Results) -> list[str]:
    def cell(system: str, setting: Setting) -> str:
        scores = results.scores(system, setting)
        theirs = PYDIAL_FIGURES.get(setting) if system == "handcrafted" else None
        return success_and_reward(scores, theirs) if scores else ""

    settings = dict.fromkeys(result.run.settings[0] for result in results.all)
    tables = [
        table(
            domain,
            ["Environment", *_SYSTEMS],
            [[s[1], *(cell(system, s) for system in _SYSTEMS)] for s in settings if s[0] == domain],
        )
        for domain in DOMAINS
    ]
    means = [mean_of(results, system, HEADLINE) for system in _SYSTEMS]
    return [table("Mean of pydial-1, 3, 5 and 6 in the three domains", _SYSTEMS, [means]), *tables]


STUDY = Study(
    "PyDial's benchmark",
    "Success % / reward: mean ± standard deviation over two seeds. Learners get 4,000 training "
    "and 500 test dialogues in each cell, and the others 3,000 test dialogues and no training. "
    "In brackets is PyDial's handcrafted policy against PyDial's own user.",
    _runs,
    _tables,
    {d: {system: (system, (d, "pydial-3")) for system in _LEARNERS} for d in DOMAINS},
)
