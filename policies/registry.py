"""Every action set, feature set and handwritten policy, by name."""

from policies.common.action_set import ActionSet
from policies.common.feature_set import FeatureSet
from policies.common.rules import Rules
from policies.default.actions import RichActions
from policies.default.eager import Eager
from policies.default.features import RichFeatures
from policies.papers.belief_state.binary import BinAux, BinLin
from policies.papers.belief_state.dip import Dip
from policies.papers.belief_state.full_belief import FullBelief
from policies.papers.belief_state.handcrafted import Handcrafted
from policies.papers.belief_state.summary_actions import SummaryActions
from policies.papers.deep_q.algorithm_one import AlgorithmOne
from policies.papers.deep_q.composite_actions import CompositeActions
from policies.papers.deep_q.nbest_features import NBestFeatures

ACTION_SETS: dict[str, type[ActionSet]] = {
    "summary": SummaryActions,
    "composite": CompositeActions,
    "rich": RichActions,
}

FEATURE_SETS: dict[str, type[FeatureSet]] = {
    "bs": FullBelief,
    "dip": Dip,
    "binlin": BinLin,
    "binaux": BinAux,
    "nbest": NBestFeatures,
    "rich": RichFeatures,
}

RULES: dict[str, type[Rules]] = {"handcrafted": Handcrafted, "rules": AlgorithmOne, "eager": Eager}
