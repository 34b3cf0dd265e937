"""Parts what a user said to a form from what they said to the search."""

from dialogue_core.acts import INDIFFERENCE, Act, Acts, Hypothesis, NBest, ranked
from dialogue_core.domain import Domain
from dialogue_core.tasks.fields import weekday_of

COURTESIES = frozenset({"affirm", "negate", "ack", "thankyou", "hello", "null", "silence"})
_ABOUT_THE_QUESTION = COURTESIES | {"repeat", "help"}


def is_about_a_field(domain: Domain, act: Act) -> bool:
    """A question goes to the slot of that name, if there is one: the item's phone number."""
    if act.slot not in domain.fields:
        return False
    return act.slot not in domain.slots or act.kind in ("inform", "deny")


def for_the_form(domain: Domain, act: Act, prompt: Acts) -> bool:
    """`prompt` is the form's last question, if that is what the user is answering."""
    if act.kind in ("start", "cancel") or is_about_a_field(domain, act):
        return True
    if act.kind == "pick":
        return any(asked.kind == "select" for asked in prompt)
    return bool(prompt) and (act.kind in _ABOUT_THE_QUESTION or act == INDIFFERENCE)


def for_the_search(domain: Domain, nbest: NBest, prompt: Acts, known: dict[str, str]) -> NBest:
    """`known` has wishes that need no search, since they hold already."""

    def kept(act: Act) -> Act | None:
        if act.slot in domain.shared_fields:
            act = _as_wish(domain, act)
        elif for_the_form(domain, act, prompt):
            return None
        return None if act.kind == "inform" and known.get(act.slot) == act.value else act

    parts = ((tuple(filter(None, map(kept, guess.acts))), guess.score) for guess in nbest)
    return ranked([Hypothesis(acts, score) for acts, score in parts if acts])


def substance(nbest: NBest) -> float:
    """The probability that it is more than a yes, a no or a courtesy."""
    return sum(g.score for g in nbest if any(act.kind not in COURTESIES for act in g.acts))


def _as_wish(domain: Domain, act: Act) -> Act:
    """A date is its weekday to a timetable that goes by those."""
    weekday = weekday_of(act.value) if domain.slots[act.slot].type == "text" else ""
    return (
        Act(act.kind, act.slot, domain.find_value(act.slot, weekday) or weekday) if weekday else act
    )
