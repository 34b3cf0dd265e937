"""Feature sets: a situation as a row of numbers."""

from policies.features.base import FeatureSet
from policies.features.belief import FullBelief
from policies.features.binary import BinAux, BinLin
from policies.features.dip import Dip
from policies.features.nbest import NBestFeatures
from policies.features.rich import RichFeatures

FEATURE_SETS: dict[str, type[FeatureSet]] = {
    "bs": FullBelief,
    "dip": Dip,
    "binlin": BinLin,
    "binaux": BinAux,
    "nbest": NBestFeatures,
    "rich": RichFeatures,
}
