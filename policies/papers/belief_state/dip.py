"""DIP, the domain-independent parametrisation: 37 general features and 20 for each slot.

The paper gives the total of 57 and its own four additions. The rest is our reconstruction.
"""

import math
from collections.abc import Iterable
from itertools import islice, product

from policies.common.feature_set import FeatureSet, Vocabulary, one_hot
from policies.common.layout import Layout, family
from policies.common.situation import NO_LEADERS, Leaders, Situation
from policies.papers.belief_state.full_belief import METHOD_AND_DISCOURSE, method_and_discourse

_TURN_LIMIT = 30
_FEW_MATCHES = 4

_LAYOUT = Layout(
    general=(
        *METHOD_AND_DISCOURSE,
        *family("requests", range(5)),
        *family("joint", ("first", "second", "third", "unstated", "entropy", "gap")),
        *family("joint.gap", range(5)),
        *family("filled_slots", range(5)),
        *("matches", "offered", "system.canthelp", "turn"),
    ),
    per_slot=(
        *family("belief", ("first", "second", "third", "gap", "unstated", "entropy", "support")),
        "requested",
        *family("values", ("inverse", "log", "entropy")),
        *("importance", "unimportance"),
        *family("priority", range(3)),
        *family("leaves", ("none", "one", "few", "many")),
    ),
)


def _entropy(weights: Iterable[float]) -> float:
    positive = [weight for weight in weights if weight > 0]
    total = sum(positive)
    return -sum([weight / total * math.log(weight / total) for weight in positive])


class Dip(FeatureSet):
    fits_any_domain = True

    def lay_out(self, vocabulary: Vocabulary) -> Layout:
        self._traits = {
            slot: self._describe_slot(rank, slot) for rank, slot in enumerate(self.domain.search)
        }
        return _LAYOUT

    def encode(self, situation: Situation) -> list[float]:
        state = situation.state
        leaders = [situation.leaders.get(slot, NO_LEADERS) for slot in self.domain.search]
        row = method_and_discourse(situation)
        row += one_hot(sum([p > 0.5 for p in state.requested.values()]), 5)
        row += _joint(leaders)
        row += (  # The paper's additions.
            math.log1p(situation.matches.count) / math.log1p(self.domain.catalogue.size),
            bool(state.venue),
            "canthelp" in situation.evidence.context.kinds,
            min(state.turn / _TURN_LIMIT, 1.0),
        )
        for slot, lead in zip(self.domain.search, leaders, strict=True):
            belief = sorted(state.goals.get(slot, {}).values(), reverse=True)
            traits = self._traits[slot]
            row += (
                lead.p,
                lead.second_p,
                belief[2] if len(belief) > 2 else 0.0,
                lead.p - lead.second_p,
                lead.unstated,
                _entropy([*belief, lead.unstated]) if belief else 0.0,
                len(belief) * traits[0],
                state.requested.get(slot, 0.0),
            )
            row += traits
        return row

    def _describe_slot(self, rank: int, slot: str) -> list[float]:
        catalogue, values = self.domain.catalogue, max(len(self.domain.values(slot)), 1)
        counts = [len(rows) for rows in catalogue.postings(slot).values()]
        filled = catalogue.stating(slot).bit_count() / catalogue.size
        # What filling the slot could do for the search: leave no item, one, a few or many.
        outcomes = [
            values - len(counts),
            sum(count == 1 for count in counts),
            sum(1 < count <= _FEW_MATCHES for count in counts),
            sum(count > _FEW_MATCHES for count in counts),
        ]
        return [
            1 / values,
            math.log2(values) / 8,
            _entropy(counts) / 4,
            filled,  # Importance.
            1 - filled,
            *one_hot(rank, 3),  # Priority.
            *(outcome / values for outcome in outcomes),
        ]


def _joint(leaders: list[Leaders]) -> list[float]:
    """Sixteen features of the likeliest combinations of values."""
    pairs = [(lead.p, lead.second_p) for lead in leaders]
    joint = [*map(math.prod, islice(product(*pairs), 8)), 0.0]
    gap = joint[0] - joint[1]
    return [
        *joint[:3],
        math.prod([lead.unstated for lead in leaders]),
        _entropy(joint),
        gap,
        *one_hot(int(gap * 5), 5),
        *one_hot(sum([lead.p > lead.unstated for lead in leaders]), 5),
    ]
