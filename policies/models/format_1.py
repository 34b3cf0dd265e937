"""Format 1 did not name a model's columns. This is the record of what they were."""

from itertools import combinations, product
from typing import Any

from dialogue_core.errors import InputError
from policies.common.layout import family

_RICH_GENERAL = """
    user.affirm user.negate user.deny user.reqalts user.thankyou user.ack user.hello user.inform
    user.confirm user.request user.reqmore user.repeat system.request system.expl-conf
    system.select system.offer system.canthelp system.canthelp.exception system.reqmore
    system.repeat method.byconstraints method.byalternatives method.byname turn top_score certain
    typed understood garbled corrections repeats stalled no_match one_match matches slots wishes
    unchecked weakest_wish goal_changed has_item item_suits offers detail_told requested
    name_heard name_belief
"""
_RICH_PER_SLOT = """
    variety filled belief second_belief unstated indifferent wished changed heard heard_leader
    topic stated asked let_pass item_has_fact item_has_leader narrowing
"""
_RICH_ACTIONS = """
    offer offer_probing offer_alternative offer_closest answer restate restate_probing
    describe_named canthelp reqmore repeat
"""
_TRACKER_TURNS = """
    user.ack user.affirm user.bye user.hello user.help user.negate user.null user.repeat
    user.reqalts user.reqmore user.restart user.silence user.thankyou user.inform user.deny
    user.confirm user.request user.this words.affirm words.negate words.bye words.reqalts
    words.inform words.request words.restart words.this method.byconstraints method.byname
    method.finished method.byalternatives method.question system.welcomemsg system.request
    system.expl-conf system.impl-conf system.select system.offer system.canthelp
    system.canthelp.exception system.reqmore system.repeat top_score second_score hypotheses
    certain understood has_words typed slots_informed turn has_item details_told detail_just_told
    offers slots_believed
"""
_TRACKER_VALUES = """
    mass slot_mass mass_root share_of_strongest share_of_slot word_mass word_mass_root in_best
    denied confirmed dontcare slotless_dontcare new length strongest_in_words served served_share
    on_offer offered system.inform system.expl-conf system.impl-conf system.select system.canthelp
    slot.word_mass slot.rivals slot.asked slot.topic slot.requested slot.is_name slot.variety
    slot.system.inform slot.system.expl-conf slot.system.impl-conf slot.system.select
    slot.system.canthelp old_belief first_row_of_slot turn_row
"""
_TRACKER_REQUESTS = """
    mass mass_root share_of_strongest word_mass word_mass_root just_told told is_detail filled
    other_requests is_name informed old_belief turn_row
"""
_METHOD_AND_DISCOURSE = """
    method.none method.byconstraints method.byname method.finished method.byalternatives
    method.restart discourse.ack discourse.hello discourse.repeat discourse.silence
    discourse.thankyou discourse.none
"""
_DIP_GENERAL = """
    requests.0 requests.1 requests.2 requests.3 requests.4 joint.first joint.second joint.third
    joint.unstated joint.entropy joint.gap joint.gap.0 joint.gap.1 joint.gap.2 joint.gap.3
    joint.gap.4 filled_slots.0 filled_slots.1 filled_slots.2 filled_slots.3 filled_slots.4 matches
    offered system.canthelp turn
"""
_DIP_PER_SLOT = """
    belief.first belief.second belief.third belief.gap belief.unstated belief.entropy
    belief.support requested values.inverse values.log values.entropy importance unimportance
    priority.0 priority.1 priority.2 leaves.none leaves.one leaves.few leaves.many
"""
_BARE_ACTS = """
    nothing ack affirm bye hello help negate null repeat reqalts reqmore restart silence thankyou
"""
_SUMMARY_ACTIONS = "inform inform_byname inform_alternatives reqmore bye repeat"
_SLOT_ACTIONS = "request confirm select"

_Names = dict[str, list[str]]


def name_columns(manifest: dict[str, Any]) -> dict[str, Any]:
    try:
        needs = manifest.get("domain") or {"slots": {}}
        inputs = _inputs(manifest["features"], needs["slots"], needs.get("values", {}))
        named = {"inputs": inputs, "outputs": _outputs(manifest["actions"], needs["slots"])}
    except (LookupError, TypeError, AttributeError):
        raise InputError("its manifest is unreadable: it lacks its features or domain") from None
    tracker = {
        "turns": _TRACKER_TURNS.split(),
        "values": _TRACKER_VALUES.split(),
        "requests": _TRACKER_REQUESTS.split(),
    }
    learned = manifest.get("tracker") == "learned"
    return manifest | named | {"tracker_inputs": tracker if learned else None}


def _inputs(features: str, slots: dict[str, str], values: dict[str, list[str]]) -> _Names:
    informable = [slot for slot, role in slots.items() if role != "detail"]
    match features:
        case "rich":
            return _layout(_RICH_GENERAL, _RICH_PER_SLOT)
        case "dip":
            return _layout(_METHOD_AND_DISCOURSE + _DIP_GENERAL, _DIP_PER_SLOT)
        case "bs":
            return {"general": _full_belief(slots, values)}
        case "nbest":
            return {"general": _nbest(informable, informable + _having("detail", slots)[:4])}
    requested = family("requested", slots) if features == "binaux" else ()
    return {"general": [*family("filled", informable), *requested]}


def _outputs(actions: str, slots: dict[str, str]) -> _Names:
    if actions != "composite":
        return _layout(_RICH_ACTIONS if actions == "rich" else _SUMMARY_ACTIONS, _SLOT_ACTIONS)
    search = _having("search", slots)
    names = ["repeat", *_joined("offer", "inform", search + _having("detail", slots)[:4])]
    for slot in search:
        names += _joined(f"request({slot})", "impl-conf", [s for s in search if s != slot])
    names += [f"{kind}({slot})" for slot in search for kind in ("select", "expl-conf", "canthelp")]
    return {"general": names}


def _full_belief(slots: dict[str, str], values: dict[str, list[str]]) -> list[str]:
    names: list[str] = []
    for slot, known in values.items():
        names += (*family(f"goal.{slot}", known), f"unstated.{slot}", f"dontcare.{slot}")
    names += (*_METHOD_AND_DISCOURSE.split(), *family("requested", slots))
    summary = product(range(1, 6), ("none", "one", "few", "many", "discriminable"))
    return [*names, "system.canthelp", "system.offer", *(f"matches.{n}.{x}" for n, x in summary)]


def _nbest(informable: list[str], named: list[str]) -> list[str]:
    slots = [*named, "*"]
    valued = product(("inform", "deny", "confirm"), slots, ("", "=dontcare"))
    acts = [
        *(f"{kind}()" for kind in _BARE_ACTS.split()),
        "inform(=dontcare)",
        *(f"request({slot})" for slot in slots),
        *(f"{kind}({slot}{value})" for kind, slot, value in valued),
    ]
    return [
        *family("belief", [*informable, "this"]),
        *_METHOD_AND_DISCOURSE.split()[:5],
        *family("requested", slots),
        *(f"slu.{rank}.{act}" for rank in range(3) for act in acts),
        "matches",
    ]


def _layout(general: str, per_slot: str) -> _Names:
    return {"general": general.split(), "per_slot": per_slot.split()}


def _having(role: str, slots: dict[str, str]) -> list[str]:
    return [slot for slot in slots if slots[slot] == role]


def _joined(first: str, kind: str, slots: list[str]) -> list[str]:
    """One act, with up to two more of another kind."""
    groups = (group for size in range(3) for group in combinations(slots, size))
    return ["+".join([first, *(f"{kind}({slot})" for slot in group)]) for group in groups]
