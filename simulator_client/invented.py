"""Random domains and environments, so that a policy trained on them fits no one shape."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from dialogue_core.acts import NAME
from dialogue_core.description import Description, Slot
from dialogue_core.domain import Domain
from dialogue_core.domain_upgrades import FORMAT
from simulator_client.environments import Environment
from simulator_client.users.habits import PROFILES

_SLOT_COUNTS = (1, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 11, 12)
_VALUE_COUNTS = (2, 2, 3, 3, 3, 4, 4, 5, 5, 7, 10, 15, 25, 50, 90, 150)


def invent_domain(random: Random, measures: int = 0) -> Domain:
    """`measures` is how many columns of numbers, dates and times it has."""
    search_count, detail_count = random.choice(_SLOT_COUNTS), random.randint(1, 8)
    size = round(20 * 40 ** random.random())
    slot_names = _words(search_count + detail_count, random)
    items: list[dict[str, str | list[str]]] = [{NAME: name} for name in _words(size, random)]
    families = [random.randrange(6) for _ in items]  # Items of one family tend to be alike.
    slots = {NAME: Slot("name")}

    for slot in slot_names[:search_count]:
        values = _words(random.choice(_VALUE_COUNTS), random)
        slots[slot] = Slot("search", values=values)
        in_use = values[: max(2, round(len(values) * random.choice((1, 1, 1, 0.6, 0.3))))]
        skew = random.uniform(0, 1.3)
        weights = [rank**-skew for rank in range(1, len(in_use) + 1)]
        typical, conformity = random.choices(in_use, weights, k=6), random.uniform(0, 0.7)
        missing = random.choice((0, 0, 0, 0, 0.05, 0.2, 0.6))
        most = random.choice((1,) * 9 + (3,))
        for item, family in zip(items, families, strict=True):
            if random.random() < conformity * (1 - missing):
                item[slot] = typical[family]
            elif random.random() >= missing or item is items[0]:
                item[slot] = random.choices(in_use, weights, k=random.randint(1, most))

    for slot in slot_names[search_count:]:
        slots[slot] = Slot("filter" if random.random() < 0.05 else "detail")
        missing = random.choice((0, 0, 0.1, 0.7))
        for number, item in enumerate(items):
            if random.random() >= missing:
                item[slot] = f"{slot} {number}"

    if random.random() < 0.15:  # Namesakes.
        for item in random.sample(items, size // 8):
            item[NAME] = random.choice(items)[NAME]
    for number in range(measures):
        slots[f"measure{number}"], draw = _invent_measure(random)
        missing = random.choice((0, 0, 0, 0.1, 0.5))
        for item in items:
            if random.random() >= missing or item is items[0]:
                item[f"measure{number}"] = draw()
    return Domain(Description(FORMAT.number, "invented", slots), items)


def _invent_measure(random: Random) -> tuple[Slot, Callable[[], str]]:
    size, spread = 10 ** random.uniform(0.5, 4), random.uniform(0.2, 1.2)

    def amount() -> str:
        return f"{size * random.lognormvariate(0, spread):.{2 * (size < 30)}f}"

    def span() -> str:
        return f"{(low := random.randint(1, 5))}-{low + random.randint(0, 6)}"

    measures: list[tuple[Slot, Callable[[], str]]] = [
        *[(Slot("filter", "number"), amount)] * 5,
        (Slot("search", "number"), lambda: str(random.randint(1, 5))),
        (Slot("filter", "number"), lambda: str(random.randint(1980, 2026))),
        (Slot("filter", "number", flexible=random.random() < 0.5), span),
        (Slot("filter", "date"), lambda: f"2027-03-{random.randint(1, 28):02}"),
        (
            Slot("filter", "time"),
            lambda: f"{random.randint(6, 22):02}:{15 * random.randrange(4):02}",
        ),
    ]
    return random.choice(measures)


def invent_shopping(random: Random) -> Environment:
    """Shoppers, behind any kind of frontend."""
    habits: dict[str, float | list[float]] = {"browse": [0.0, 0.6], "walk_out": [0.05, 0.3]}
    users = replace(invent_environment(random), user="shopper", habits=habits)
    return replace(users, constraints=random.choice((2, 3, 4, 4, 5)))


def invent_environment(random: Random, calls: str = "", split: str | None = None) -> Environment:
    """With `calls`, some environments have the errors of those real calls."""
    # Habits reach past the standard user's on both sides.
    habits: dict[str, float | list[float]] = {
        name: [low / 3, min(1.0, high * 1.3)] for name, (low, high) in PROFILES["standard"].items()
    }
    users = Environment(
        user=random.choice(("default", "standard", "standard")),
        habits=habits if random.random() < 0.5 else {},
        patience=random.choice(((3, 5), (4, 5), (5, 5))),
        constraints=random.choice((2, 3, 3, 3, 3, 4)),
        goals_from_rows=random.choice((0, 0, 0.3, 1)),
        unchecked_goals=random.choice((0, 0, 0.05, 0.2)),
        confusions=random.choice(("random", "levenshtein")),
        max_turns=25,
        # Losing a user costs more than the benchmarks charge.
        failure_reward=-10.0,
    )
    rate = random.uniform(0.05, 0.4)
    frontends = [
        (2, replace(users, typed=True, error_rate=0.01, unchecked_goals=0.3)),
        (1, replace(users, typed=True, error_rate=0.1, lists="set1", unchecked_goals=0.3)),
        (3, users),
        (4, replace(users, error_rate=random.uniform(0.05, 0.5))),
        (1, replace(users, error_rate=rate, copies=random.randint(2, 5))),
        (4, replace(users, error_rate=rate, lists="set1")),
        (4, replace(users, error_rate=rate, lists="set3")),
        (1, replace(users, error_rate=rate, missing_rate=rate / 2, lists="two-rate")),
    ]
    if calls:
        frontends.append((2, replace(users, lists="fitted", calls=calls, split=split)))
    weights, environments = zip(*frontends, strict=True)
    chosen: Environment = random.choices(environments, weights)[0]
    return chosen


def _words(count: int, random: Random) -> list[str]:
    words: dict[str, None] = {}
    while len(words) < count:
        syllables = range(random.randint(2, 4))
        words["".join(random.choice("bdfgklprvz") + random.choice("aeiou") for _ in syllables)] = (
            None
        )
    return list(words)
