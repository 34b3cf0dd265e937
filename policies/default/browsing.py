"""Replies about several items: lists, counts, comparisons, and what there is to choose from."""

from collections.abc import Sequence
from itertools import islice
from math import inf, isfinite

from dialogue_core.acts import FACTS, LISTED, MISSING, NAME, Act, Acts
from dialogue_core.catalogue import Rows
from dialogue_core.query import acts_about
from policies.common.action_set import MOST_STATED, ActionSet, Response
from policies.common.options import popular_values
from policies.common.situation import Situation
from policies.default.obligations import questions
from policies.default.offer_facts import distinction, is_brief
from policies.default.references import row_of

DEFAULT_LIST, LONGEST_LIST = 3, 10
_FACTS_IN_A_LIST = 3
_MOST_KINDS = 8


def list_size(situation: Situation) -> int:
    asked = (act.value for act in situation.evidence.best_acts() if act.kind == "list")
    size = int(next(asked, "") or 0) or situation.state.list_size or DEFAULT_LIST
    return min(size, LONGEST_LIST)


def count(situation: Situation) -> Acts:
    """How many items meet the query, which it spells out."""
    matches = situation.matches
    return (*acts_about("impl-conf", matches.query), Act("matches", "", str(matches.count)))


def show_list(actions: ActionSet, situation: Situation) -> Response:
    """The best matches or, if a list of the same matches has been shown, those that follow it."""
    catalogue, state, matches = actions.catalogue, situation.state, situation.matches
    rows = matches.rows
    if state.list_is_current and situation.constraints == state.constraints:
        last = row_of(catalogue, state.listed[-1]) if state.listed else -1
        if catalogue.contains(rows, last):
            rows = catalogue.after(rows, last, matches.query.order) or rows
    shown = list(islice(catalogue.each(rows, matches.query.order), list_size(situation)))
    return list_rows(actions, situation, shown)


def list_rows(actions: ActionSet, situation: Situation, rows: Sequence[int]) -> Response:
    """Each with what was asked or chosen by, and with what tells them apart."""
    wished = situation.matches.wished
    ranked = [slot for slot in wished if slot in actions.catalogue.scales]
    telling = _differing(actions, rows, (*wished, *actions.domain.search))
    slots = list(dict.fromkeys([*questions(situation, sure=True), *ranked]))[:MOST_STATED]
    slots += [slot for slot in telling if slot not in slots][
        : max(0, _FACTS_IN_A_LIST - len(slots))
    ]
    acts = _items(actions, situation, rows, slots)
    return Response((*count(situation), *acts), rows[0], tuple(rows))


def compare(actions: ActionSet, situation: Situation, rows: Sequence[int]) -> Response:
    """On what was asked about, or else on what they differ in."""
    domain = actions.domain
    ranked = (slot for slot in domain.informable if slot in actions.catalogue.scales)
    candidates = (*situation.matches.wished, *domain.search, *ranked, *domain.informable)
    slots = questions(situation, sure=True) or _differing(actions, rows, candidates)
    acts = _items(actions, situation, rows, slots[:MOST_STATED])
    return Response((Act("comparison"), *acts), -1, tuple(rows))


def available(actions: ActionSet, situation: Situation, slot: str) -> Acts:
    """The commonest values of a slot among what meets the other wishes, or their range."""
    catalogue, query = actions.catalogue, situation.matches.query
    others = (c for c in query.conditions if c.slot != slot or c.kind in ("deny", "lacks"))
    rows = catalogue.matching(others) & catalogue.stating(slot)
    if not rows:
        return ()
    values = popular_values(catalogue, slot, rows, _MOST_KINDS + 1)
    values, has_more = values[:_MOST_KINDS], len(values) > _MOST_KINDS
    if has_more and (ends := _range(actions, slot, rows)):
        return ends
    if scale := catalogue.scales.get(slot):
        values = sorted(values, key=lambda value: scale.read_cell(value) or (inf, inf))
    more = (Act("available.more"),) if has_more else ()
    return (*(Act("available", slot, value) for value in values), *more)


def _range(actions: ActionSet, slot: str, rows: Rows) -> Acts:
    if slot not in actions.catalogue.scales:
        return ()
    column = actions.catalogue.sorted(slot)
    ends = {"at-least": column.lows.quantile(rows, 0), "at-most": column.highs.quantile(rows, 1)}
    return tuple(
        Act(f"available.{kind}", slot, column.scale.write(end))
        for kind, end in ends.items()
        if end is not None and isfinite(end)
    )


def _differing(actions: ActionSet, rows: Sequence[int], slots: Sequence[str]) -> list[str]:
    def differs(slot: str) -> bool:
        cells = {actions.catalogue.columns[slot][row] for row in rows}
        return len(cells) > 1 and all(is_brief(cell[:1]) for cell in cells)

    return [slot for slot in dict.fromkeys(slots) if slot != NAME and differs(slot)]


def _items(actions: ActionSet, situation: Situation, rows: Sequence[int], slots: list[str]) -> Acts:
    names, asked, acts = actions.catalogue.names, questions(situation, sure=True), []
    for row in rows:
        namesake = next(
            (other for other in rows if other != row and names[other] == names[row]), -1
        )
        own = distinction(actions, row, namesake) if namesake >= 0 else []
        acts.append(Act(LISTED, NAME, names[row]))
        for slot in dict.fromkeys([*slots, *own]):
            cell = actions.catalogue.columns[slot][row]
            # Beside another item's, part of a list would read as all of it.
            whole = slot in asked or is_brief(cell)
            values = cell if whole else actions.telling_values(situation, row, slot)
            acts += [Act(FACTS[LISTED], slot, value) for value in values if slot != NAME]
        # An item that lacks the fact is no sure way round an exclusion.
        for slot in dict.fromkeys([*asked, *situation.matches.wished]):
            if not actions.catalogue.columns[slot][row]:
                acts.append(Act(MISSING, slot, names[row]))
    return tuple(acts)
