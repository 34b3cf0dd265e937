"""What a user sets out to do in each domain."""

from collections.abc import Sequence
from datetime import UTC, datetime
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from dialogue_core.acts import DONTCARE, NAME
from dialogue_core.catalogue.building import Record
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from dialogue_core.tasks.table import field_table
from simulator_client.environments import Environment
from simulator_client.simulation import Simulation, make_noise
from simulator_client.users.agenda_user import User

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
_MOST_STOPS = 3
_BOOKING, _EARLY, _SAME, _REFUSED = 0.7, 0.3, 0.4, 0.25
"""The chances of a task; of its fields coming before an item; of "the same"; of a refusal."""
_DICTATED = {
    "text": ["Okafor", "Lindqvist", "Ruiz", "Mehta"],
    "phone": ["01632 960001", "01632 960002", "01632 960003"],
    "email": ["ana@example.org", "bo@example.org", "cy@example.org"],
}


class Stop(Struct):
    """One domain of an errand."""

    place: "Place"
    searcher: User
    task: str
    fields: dict[str, str]
    """Those that are no slots of the search."""
    reused: list[str]
    """The slots and fields that are the same as at the stop before."""
    is_early: bool
    refusals: int
    """How many more calls the backend will turn down."""


class Place:
    """A domain, with the values that its fields may take and the noise on all of them."""

    def __init__(self, domain: Domain, environment: Environment) -> None:
        if environment.user == "shopper" or environment.lists == "fitted":
            raise InputError(
                "errands take neither shoppers nor fitted noise; try ser-30 or pydial-6"
            )
        self.domain, self.simulation = domain, Simulation(domain, environment)
        own = {k: field for k, field in domain.fields.items() if k not in domain.shared_fields}
        table = field_table(own, NOW.date())
        self.samples = {k: list(table.values(k)) or _DICTATED[f.type] for k, f in own.items()}
        items: list[Record] = [
            dict(domain.catalogue.item(row % domain.catalogue.size))
            | {name: values[row % len(values)] for name, values in self.samples.items()}
            for row in range(max(domain.catalogue.size, table.catalogue.size))
        ]
        slots = domain.slots | {name: slot for name, slot in table.slots.items() if name != NAME}
        with_fields = Domain(replace(domain.description, slots=slots, tasks={}), items)
        self.noise = make_noise(with_fields, environment)


def draw_errand(places: Sequence[Place], random: Random) -> list[Stop]:
    stops: list[Stop] = []
    for place in random.sample(places, random.randint(1, min(len(places), _MOST_STOPS))):
        tasks = place.domain.description.tasks
        task = random.choice(list(tasks)) if tasks and random.random() < _BOOKING else ""
        names = [name for name in tasks[task].fields if name in place.samples] if task else []
        fields = {name: random.choice(place.samples[name]) for name in names}
        searcher = place.simulation.draw_user(random)
        assert isinstance(searcher, User)
        early, refusals = random.random() < _EARLY, int(random.random() < _REFUSED)
        stops.append(Stop(place, searcher, task, fields, [], early, refusals))
        if stops[1:]:
            _share(stops[-2], stops[-1], random)
    return stops


def _share(earlier: Stop, stop: Stop, random: Random) -> None:
    """Marks what may be said as "the same", and now and then makes a field so."""
    for name, value in earlier.fields.items():
        if value in stop.place.samples.get(name, ()) and stop.fields and random.random() < _SAME:
            stop.fields[name] = value
    stop.reused = [name for name, value in stop.fields.items() if earlier.fields.get(name) == value]
    before = earlier.searcher.goal.constraints
    wishes = stop.searcher.goal.constraints.items()
    stop.reused += [slot for slot, value in wishes if before.get(slot) == value != DONTCARE]
