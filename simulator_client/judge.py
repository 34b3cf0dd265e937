"""Whether a user got what they came for. Stricter than PyDial, which checks no stated fact."""

from msgspec import Struct

from dialogue_core.acts import NAME
from dialogue_core.catalogue import Catalogue
from simulator_client.users.agenda_user import User
from simulator_client.users.shopper import Shopper


class Outcome(Struct, frozen=True):
    success: bool
    turns: int
    reward: float
    false_statements: int


def is_served(catalogue: Catalogue, user: User | Shopper) -> bool:
    """One row of the accepted name meets the final goal, and has every answer that was given.

    Under an order, no row that the user would also have taken may come before it.
    """
    if not user.venue or user.venue in user.goal.excluded or user.open_requests():
        return False
    answers = [(slot, value) for slot, values in user.facts.items() for value in values]
    if isinstance(user, Shopper):
        query = user.goal.query
        rows = catalogue.without(catalogue.matching(query.conditions), user.goal.excluded)
        rows = catalogue.best(rows, query.order) & catalogue.having(NAME, user.venue)
    else:
        rows = catalogue.having_all([(NAME, user.venue), *user.goal.constraints.items()])
    return any(
        all(value in catalogue.columns[slot][row] for slot, value in answers)
        and not any(catalogue.columns[slot][row] for slot in user.facts if not user.facts[slot])
        for row in catalogue.each(rows)
    )
