"""The learned tracker's inputs, by name. None says which slot or value it is about."""

from msgspec import Struct

from dialogue_core.acts import BARE_USER_KINDS, EXCEPTION, LISTED, THIS
from dialogue_core.state import METHODS
from policies.common.evidence import QUESTION
from policies.common.layout import family

HEARD_KINDS = (*BARE_USER_KINDS, "inform", "deny", "confirm", "request", THIS, "list", "pick")
WORDED_KINDS = ("affirm", "negate", "bye", "reqalts", "inform", "request", "restart", THIS)
HEARD_METHODS = (*METHODS[1:], QUESTION)
SAID_KINDS = (
    "welcomemsg", "request", "expl-conf", "impl-conf", "select",
    "offer", "canthelp", EXCEPTION, "reqmore", "repeat", LISTED,
)  # fmt: skip
MENTIONS = ("inform", "expl-conf", "impl-conf", "select", "canthelp")
"""The ways in which the system may just have named a value."""


class TurnColumns(Struct, gc=False):
    """About the whole turn."""

    top_score: float
    second_score: float
    hypotheses: float
    certain: float
    understood: float
    has_words: float
    typed: float
    slots_informed: float
    turn: float
    has_item: float
    details_told: float
    detail_just_told: float
    offers: float
    slots_believed: float
    beyond_dstc: float


class ValueColumns(Struct, gc=False):
    """About one candidate. Its mass is the probability that this turn informed it."""

    mass: float
    slot_mass: float
    mass_root: float
    share_of_strongest: float
    share_of_slot: float
    word_mass: float
    word_mass_root: float
    in_best: float
    denied: float
    confirmed: float
    dontcare: float
    slotless_dontcare: float
    new: float
    length: float
    """Long words are seldom heard by accident."""
    strongest_in_words: float
    served: float
    served_share: float
    on_offer: float
    offered: float
    is_set: float


class SlotColumns(Struct, gc=False):
    """About a candidate's facet."""

    word_mass: float
    rivals: float
    asked: float
    topic: float
    requested: float
    is_name: float
    variety: float
    is_bound: float
    is_order: float
    is_exclusion: float
    is_requirement: float


class RequestColumns(Struct, gc=False):
    """About a slot that the user may have asked for."""

    mass: float
    mass_root: float
    share_of_strongest: float
    word_mass: float
    word_mass_root: float
    just_told: float
    told: float
    is_detail: float
    filled: float
    other_requests: float
    is_name: float
    informed: float


class TrackerLayout(Struct, frozen=True):
    """The columns of the three tables that a tracker's network takes."""

    turns: tuple[str, ...]
    values: tuple[str, ...]
    requests: tuple[str, ...]


# The network finds these at the end of a row: the old belief, and links to other rows.
VALUE_LINKS = ("old_belief", "first_row_of_slot", "turn_row")
REQUEST_LINKS = ("old_belief", "turn_row")

LAYOUT = TrackerLayout(
    turns=(
        *family("user", HEARD_KINDS),
        *family("words", WORDED_KINDS),
        *family("method", HEARD_METHODS),
        *family("system", SAID_KINDS),
        *TurnColumns.__struct_fields__,
    ),
    values=(
        *ValueColumns.__struct_fields__,
        *family("system", MENTIONS),
        *family("slot", SlotColumns.__struct_fields__),
        *family("slot.system", MENTIONS),
        *VALUE_LINKS,
    ),
    requests=(*RequestColumns.__struct_fields__, *REQUEST_LINKS),
)
