"""All that serves one domain, and what it says in a turn."""

from msgspec import Struct

from dialogue_core.acts import Acts, Heard
from dialogue_core.domain import Domain
from dialogue_engine.presenter import Presenter
from policies.manager import Manager, SearchTurns


class Desk(Struct, eq=False):
    manager: Manager
    presenter: Presenter | None = None
    """Without one it gives acts alone, which is all that simulated users need."""

    @property
    def domain(self) -> Domain:
        return self.manager.domain

    @property
    def name(self) -> str:
        return self.manager.domain.name


class Step(Struct):
    """One domain's part of a reply, in the order in which it is said."""

    desk: Desk
    notes: Acts = ()
    """About a task."""
    acts: Acts = ()
    """The search's."""
    prompt: Acts = ()
    """A form's question."""
    searched: SearchTurns | None = None
    heard: Heard | None = None
