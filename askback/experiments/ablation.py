"""What the default model's tracker, actions and learning each contribute."""

from askback.experiments.benchmark import HEADLINE
from askback.experiments.runs import EAGER_TRACKED, FOCUS_DQN, RANDOM_TRACKED, Run
from askback.experiments.study import Study
from askback.experiments.tables import Results, mean_of, success_and_reward, table

_NOISIEST = ("CamRestaurants", "ser-45")
_UNSEEN = tuple((domain, "pydial-3") for domain in ("DSTC3", "restaurants", "tourist"))
_SETTINGS = (*HEADLINE, _NOISIEST, *_UNSEEN)

_SYSTEMS = {
    "handcrafted": ("focus", "summary", "rules"),
    "eager": ("focus", "rich", "rules"),
    RANDOM_TRACKED: ("learned", "rich", "any allowed action"),
    EAGER_TRACKED: ("learned", "rich", "rules"),
    FOCUS_DQN: ("focus", "rich", "DQN"),
    "default": ("learned", "rich", "DQN"),
}


def _runs(real: bool) -> list[Run]:
    return [
        Run(system, _SETTINGS, 1000, 100_000 if system == FOCUS_DQN else 0, seed)
        for system in _SYSTEMS
        for seed in range(3)
    ]


def _tables(results: Results) -> list[str]:
    rows = [
        [
            *parts,
            mean_of(results, system, HEADLINE),
            *(success_and_reward(results.scores(system, s)) for s in (_NOISIEST, *_UNSEEN)),
        ]
        for system, parts in _SYSTEMS.items()
    ]
    header = [
        "Tracker",
        "Actions",
        "Choice",
        "Benchmark mean",
        *map(", ".join, (_NOISIEST, *_UNSEEN)),
    ]
    return [table("From PyDial's rules to the default model", header, rows)]


STUDY = Study(
    "Ablation of the default model",
    "Success % / reward: mean ± standard deviation over three seeds of 1,000 dialogues a cell. "
    "No row trained against simulated users in any of these domains. DQN on the focus tracker "
    "trains on 100,000 dialogues of the default model's curriculum.",
    _runs,
    _tables,
)
