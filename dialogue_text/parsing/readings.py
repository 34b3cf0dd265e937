"""Collect what a text may mean, act by act, and list its likeliest readings."""

from operator import itemgetter

from dialogue_core.acts import USER_KINDS, Act, Acts

Choice = dict[Act, float]
"""Acts of which at most one was meant. What their scores leave of 1 means that none was."""

MAX_READINGS = 10
MAX_DOUBTS = 8
"""Bounds the work for a rambling text: its further doubtful acts are dropped."""
CORRECTED_SHARE = 0.3
"""What is left to a value when another of the same slot comes after it."""

_KIND_ORDER = {kind: order for order, kind in enumerate(USER_KINDS)}


class Readings:
    def __init__(self) -> None:
        self.informs: dict[str, Choice] = {}
        self.others: list[Choice] = []

    def __bool__(self) -> bool:
        return bool(self.informs or self.others)

    def add(self, act: Act, score: float = 1.0) -> None:
        self.others.append({act: score})

    def inform(self, slot: str, choice: Choice, as_well: bool = False) -> None:
        """A second value of a slot competes with the first."""
        earlier = self.informs.get(slot)
        if earlier is None:
            self.informs[slot] = choice
        elif earlier.keys() == choice.keys():
            self.informs[slot] = {act: max(score, earlier[act]) for act, score in choice.items()}
        else:
            share = 0.5 if as_well else CORRECTED_SHARE
            kept = 1 - (1 - share) * sum(choice.values())
            taken = 1 - share * sum(earlier.values())
            merged = {act: score * kept for act, score in list(earlier.items())[-MAX_READINGS:]}
            for act, score in choice.items():
                merged[act] = merged.get(act, 0.0) + score * taken
            self.informs[slot] = merged

    def likeliest(self) -> list[tuple[Acts, float]]:
        """The likeliest ways to make every choice, without the one in which nothing was said."""
        certain: set[Act] = set()
        doubtful: list[Choice] = []
        for choice in (*self.informs.values(), *self.others):
            if len(choice) == 1 and 1.0 in choice.values():
                certain.update(choice)
            elif len(doubtful) < MAX_DOUBTS:
                doubtful.append(choice)
        readings = [(certain, 1.0)]
        for choice in doubtful:
            options = [({act}, score) for act, score in choice.items()]
            if (neither := 1 - sum(choice.values())) > 1e-9:
                options.append((set(), neither))
            readings = [(acts | more, p * q) for acts, p in readings for more, q in options]
            readings = sorted(readings, key=itemgetter(1), reverse=True)[:MAX_READINGS]
        return [(tuple(sorted(acts, key=_order)), score) for acts, score in readings if acts]


def _order(act: Act) -> tuple[int, str, str]:
    return _KIND_ORDER[act.kind], act.slot, act.value
