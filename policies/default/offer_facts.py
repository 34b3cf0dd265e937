"""Which facts an offer states. A user can object only to what is said, and five slots is enough."""

from dialogue_core.acts import BOUNDS, DONTCARE, MISSING, NAME, Act, Acts
from dialogue_core.catalogue import Catalogue, Cell
from dialogue_core.query import Condition, acts_about, conditions_in
from policies.common.action_set import MOST_STATED, ActionSet, Response
from policies.common.situation import Situation
from policies.default.obligations import questions

# The chance that the user has a wish about a slot although we heard none, or heard "don't care".
_UNHEARD_WISH, _MISHEARD_INDIFFERENCE = 0.12, 0.08
_BRIEF_CHARACTERS = 60
_ENOUGH_IF_TYPED = 3


def worth_stating(
    actions: ActionSet, situation: Situation, row: int, probing: bool = False
) -> list[str]:
    """Slots in order of need: the user's wishes, then the facts likeliest to displease."""
    told, columns, search = situation.state.told, actions.catalogue.columns, actions.domain.search
    constraints, wished = situation.constraints, situation.matches.wished
    # A bound or an order shows only in the item's number, so those slots come first.
    wishes = [slot for slot in wished if constraints.get(slot, DONTCARE) == DONTCARE]
    wishes += [
        slot
        for slot, value in constraints.items()
        if value != DONTCARE and slot in wished
        and not (probing and told.get(slot) == value and value in columns[slot][row])
    ]  # fmt: skip
    # Whoever asked whether one item is furnished will want to know it of the next.
    wishes += [slot for slot in situation.state.queried if slot not in wishes and slot != NAME]
    rest = [slot for slot in search if slot not in wishes and columns[slot][row]]
    rest.sort(key=lambda slot: _risk(situation, slot, columns[slot][row]), reverse=True)
    # Typed words are seldom misread, so there is less to check by reciting facts.
    return wishes + (
        rest[: max(0, _ENOUGH_IF_TYPED - len(wishes))] if situation.evidence.heard.typed else rest
    )


def _risk(situation: Situation, slot: str, cell: Cell) -> float:
    """Roughly, the chance that the user would object to this fact."""
    state, risk = situation.state, _UNHEARD_WISH
    for value, p in state.goals.get(slot, {}).items():
        against = _MISHEARD_INDIFFERENCE if value == DONTCARE else value not in cell
        risk += p * (against - _UNHEARD_WISH)
    if slot in situation.evidence.informed:
        return risk + _UNHEARD_WISH
    return risk / 10 if state.told.get(slot) in cell else risk


def tell(
    actions: ActionSet, situation: Situation, row: int, stated: list[str], asked: list[str]
) -> Response:
    """Offer an item, answering what was `asked`, with as many of `stated` as there is room for."""
    room = MOST_STATED
    if crowding := [slot for slot in asked if slot in actions.domain.search]:
        asked = [slot for slot in asked if slot not in crowding[MOST_STATED:]]
        stated = [slot for slot in stated if slot not in crowding]
        room = max(0, room - len(crowding))
    response = actions.describe(situation, row, stated[:room], asked)
    if room and response.acts[0] in situation.state.system and _is_said_again(situation, response):
        # Users lose patience with the very same words.
        varied = _vary(actions, situation, row, stated[:room], asked)
        response = actions.describe(situation, row, varied, asked)
    if situation.evidence.heard.typed or situation.evidence.beyond_dstc:
        return Response(response.acts + _verdict(actions.catalogue, situation, row), row)
    return response


def _verdict(catalogue: Catalogue, situation: Situation, row: int) -> Acts:
    """Yes or no to "is it…?", unless one word would mislead."""
    checks = conditions_in(situation.evidence.best_acts(), "confirm")
    is_about_it = row == situation.row or NAME in situation.evidence.informed
    if not (checks and is_about_it and all(_is_known(catalogue, c, row) for c in checks)):
        return ()
    if not catalogue.unmet(checks, row):
        return (Act("affirm"),)
    return (Act("negate"),) if len({check.slot for check in checks}) == 1 else ()


def _is_known(catalogue: Catalogue, check: Condition, row: int) -> bool:
    """A price "on request" is neither over a bound nor under it."""
    if check.kind in BOUNDS:
        return catalogue.contains(catalogue.sorted(check.slot).lows.known, row)
    return bool(catalogue.columns[check.slot][row])


def introduce(actions: ActionSet, situation: Situation, row: int) -> Response:
    """Describe an item that the user has pointed to, or just answer what they asked about it."""
    asked = questions(situation)
    stated = [] if asked else worth_stating(actions, situation, row)
    return tell(actions, situation, row, stated, asked)


def _is_said_again(situation: Situation, response: Response) -> bool:
    earlier = (act for act in situation.state.system if act.kind in ("offer", "inform", MISSING))
    return set(response.acts) == set(earlier) and situation.matches.is_plain


def distinction(actions: ActionSet, row: int, namesake: int) -> list[str]:
    """A slot that tells an item from its namesake, and is short enough to say."""
    domain, columns = actions.domain, actions.catalogue.columns
    for slot in (*domain.informable, *domain.details):
        cell = columns[slot][row]
        if cell and cell[0] not in columns[slot][namesake] and is_brief(cell):
            return [slot]
    return []


def is_brief(cell: Cell) -> bool:
    return sum(map(len, cell)) <= _BRIEF_CHARACTERS


def echo(situation: Situation) -> Acts:
    """The conditions that an item's facts don't show, so that a misreading does.

    Under an order it is all of them: any one that is misheard changes which item comes first.
    """
    query = situation.matches.query
    return acts_about("impl-conf", (wish for wish in query if query.order or not wish.is_plain))


def _vary(
    actions: ActionSet, situation: Situation, row: int, stated: list[str], asked: list[str]
) -> list[str]:
    """Leave out the fact least likely to be disputed or, if there is none to spare, add one."""
    if len(stated) > 1:
        wishes = sum(slot in situation.matches.wished for slot in stated)
        spare = stated[-1] if len(stated) > wishes + 1 else stated[0]
        return [slot for slot in stated if slot != spare]
    unsaid = [slot for slot in worth_stating(actions, situation, row) if slot not in asked + stated]
    return unsaid[:1]
