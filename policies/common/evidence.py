"""An N-best list, summed up: how much probability says what."""

from msgspec import Struct

from dialogue_core.acts import (
    BARE_USER_KINDS,
    DONTCARE,
    FACTS,
    LISTED,
    MISSING,
    NAME,
    PARTS,
    THIS,
    WISH_KINDS,
    Act,
    Acts,
    Heard,
    NBest,
)
from dialogue_core.state import Doubt

CERTAIN = 0.9999
"""A score this high suggests a frontend that gives no real confidences."""
_DSTC_KINDS = frozenset({*BARE_USER_KINDS, "inform", "deny", "confirm", "request", THIS})
_WISHES = frozenset(WISH_KINDS) - {"deny"}
QUESTION = "question"
"""Stands among the methods for a hypothesis that only asks something."""


class Context(Struct, gc=False):
    """What the system said just before."""

    kinds: set[str] = set()
    """An act about a condition counts under its first part: `canthelp.deny` as `canthelp`."""
    asked: str = ""
    """The slot that it requested."""
    topic: str = ""
    """The slot that it requested, confirmed or put up for selection."""
    confirming: Act | None = None
    """Its explicit confirmation, if there was exactly one."""
    stated: dict[str, str] = {}
    """The facts that it gave, with "" for a missing one."""


class Evidence(Struct, gc=False):
    heard: Heard
    context: Context
    kinds: dict[str, float] = {}
    """The probability of each kind of act, and under `this` that of a slotless "don't care".
    Any wish but a denial also counts as an `inform`."""
    informed: dict[str, dict[str, float]] = {}
    """By facet and candidate. Beyond plain values, it is for an action set to fill in."""
    denied: dict[tuple[str, str], float] = {}
    confirmed: dict[tuple[str, str], float] = {}
    requested: dict[str, float] = {}
    methods: dict[str, float] = {}
    understood: float = 0.0
    """The probability that anything was said."""
    guesses: NBest = []
    """The hypotheses that say something. An empty one means the same as a missing remainder."""

    beyond_dstc: bool = False
    """Whether any hypothesis has an act that DSTC2 lacks, or several values of a slot."""
    passed_over: Acts = ()
    """The wishes of the best hypothesis that this policy cannot apply."""
    doubts: list[Doubt] = []
    """What is left to check after this turn, for an action set that does so."""

    def best_acts(self) -> Acts:
        """Those of the best hypothesis, if it is at least as likely as not."""
        return self.guesses[0].acts if self.score_at(0) >= 0.5 else ()

    def score_at(self, rank: int) -> float:
        return self.guesses[rank].score if rank < len(self.guesses) else 0.0


def gather(system: Acts, heard: Heard) -> Evidence:
    evidence = Evidence(heard, _read_context(system))
    _add_up(evidence, heard.nbest)
    return evidence


def gather_words(evidence: Evidence) -> Evidence:
    """The evidence of the recogniser's words alone; none if they did not accompany an SLU."""
    words = Evidence(evidence.heard, evidence.context)
    _add_up(words, evidence.heard.words or [])
    return words


def _read_context(system: Acts) -> Context:
    context = Context()
    for act in system:
        kind = act.kind
        if kind == "inform" or kind == "offer":
            context.stated[act.slot] = act.value
        elif kind == "request":
            context.asked = context.topic = act.slot
        elif kind == "expl-conf":
            context.confirming = None if kind in context.kinds else act
            context.topic = context.asked or act.slot
        elif kind == "select":
            context.topic = context.asked or act.slot
        elif kind == MISSING:
            context.stated[act.slot] = ""
        elif kind == FACTS[LISTED]:
            context.stated.setdefault(act.slot, act.value)
        elif kind in PARTS:
            kind = PARTS[kind][0]
        context.kinds.add(kind)
    return context


def informed_values(acts: Acts, context: Context) -> dict[str, str]:
    """The value that one hypothesis gives each slot. Of several, it is the last."""
    values: dict[str, str] = {}
    for act in acts:
        if act.kind == "inform":
            if act.slot != THIS:
                values[act.slot] = act.value
            elif context.asked:
                values[context.asked] = DONTCARE
        elif act.kind == "affirm" and context.confirming:
            values.setdefault(context.confirming.slot, context.confirming.value)
    return values


def _add_up(evidence: Evidence, nbest: NBest) -> None:
    kinds, informed = evidence.kinds, evidence.informed
    for hypothesis in nbest:
        score, values = hypothesis.score, informed_values(hypothesis.acts, evidence.context)
        present: set[str] = set()
        asked: set[str] = set()
        for act in hypothesis.acts:
            kind, slot = act.kind, act.slot
            present.add(kind)
            if kind == "inform":
                if slot == THIS:
                    present.add(THIS)
                elif values[slot] != act.value:
                    evidence.beyond_dstc = True
            elif kind == "deny" or kind == "confirm":
                if slot != THIS:
                    masses = evidence.denied if kind == "deny" else evidence.confirmed
                    masses[slot, act.value] = min(1.0, masses.get((slot, act.value), 0.0) + score)
            elif (kind == "request" or kind.startswith("confirm.")) and slot not in asked:
                asked.add(slot)
                present.add("request")
                evidence.requested[slot] = evidence.requested.get(slot, 0.0) + score
        if not present <= _DSTC_KINDS:
            evidence.beyond_dstc = True
            if any(kind in _WISHES or kind.startswith("drop") for kind in present):
                present.add("inform")
        for kind in present:
            kinds[kind] = kinds.get(kind, 0.0) + score
        for slot, value in values.items():
            heard = informed.setdefault(slot, {})
            heard[value] = heard.get(value, 0.0) + score
        if present and "null" not in present and "silence" not in present:
            evidence.understood += score
            evidence.guesses.append(hypothesis)
        if method := _implied_method(present, values):
            evidence.methods[method] = evidence.methods.get(method, 0.0) + score


def _implied_method(present: set[str], values: dict[str, str]) -> str:
    if "reqalts" in present:
        return "byalternatives"
    if "bye" in present:
        return "finished"
    if NAME in values:
        return "byname"
    if "inform" in present:
        return "byconstraints"
    return QUESTION if "request" in present or "confirm" in present else ""
