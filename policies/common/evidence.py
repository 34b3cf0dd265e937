"""An N-best list, summed up: how much probability says what."""

from msgspec import Struct

from dialogue_core.acts import DONTCARE, MISSING, NAME, THIS, Act, Acts, Heard, NBest

CERTAIN = 0.9999
"""A score this high suggests a frontend that gives no real confidences."""
QUESTION = "question"
"""Stands among the methods for a hypothesis that only asks something."""


class Context(Struct, gc=False):
    """What the system said just before."""

    kinds: set[str] = set()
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
    """The probability of each kind of act, and under `this` that of a slotless "don't care"."""
    informed: dict[str, dict[str, float]] = {}
    denied: dict[tuple[str, str], float] = {}
    confirmed: dict[tuple[str, str], float] = {}
    requested: dict[str, float] = {}
    methods: dict[str, float] = {}
    understood: float = 0.0
    """The probability that anything was said."""
    guesses: NBest = []
    """The hypotheses that say something. An empty one means the same as a missing remainder."""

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
        context.kinds.add(kind)
    return context


def _add_up(evidence: Evidence, nbest: NBest) -> None:
    context, kinds, informed = evidence.context, evidence.kinds, evidence.informed
    for hypothesis in nbest:
        score = hypothesis.score
        present: set[str] = set()
        values: dict[str, str] = {}  # One a slot, so that no slot gets more than `score`.
        asked: set[str] = set()
        for act in hypothesis.acts:
            kind, slot = act.kind, act.slot
            present.add(kind)
            if kind == "inform":
                if slot != THIS:
                    values[slot] = act.value
                else:
                    present.add(THIS)
                    if context.asked:
                        values[context.asked] = DONTCARE
            elif kind == "request":
                if slot not in asked:
                    asked.add(slot)
                    evidence.requested[slot] = evidence.requested.get(slot, 0.0) + score
            elif kind == "affirm":
                if context.confirming:
                    values.setdefault(context.confirming.slot, context.confirming.value)
            elif (kind == "deny" or kind == "confirm") and slot != THIS:
                masses = evidence.denied if kind == "deny" else evidence.confirmed
                masses[slot, act.value] = min(1.0, masses.get((slot, act.value), 0.0) + score)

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
