"""Action sets: what a policy may choose from, and the acts that each choice becomes."""

from policies.actions.base import ActionSet
from policies.actions.composite import CompositeActions
from policies.actions.rich import RichActions
from policies.actions.summary import SummaryActions

ACTION_SETS: dict[str, type[ActionSet]] = {
    "summary": SummaryActions,
    "composite": CompositeActions,
    "rich": RichActions,
}
