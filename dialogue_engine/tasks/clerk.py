"""One turn of a domain's form, on either side of the search's."""

import secrets
from datetime import date

from dialogue_core.acts import DONTCARE, Act, Acts, Heard, NBest
from dialogue_core.conversation import ConversationState
from dialogue_core.domain import Domain
from dialogue_core.tasks.fields import read_field
from dialogue_core.tasks.state import Form
from dialogue_engine.tasks.calls import make_call, restate
from dialogue_engine.tasks.filling import AUDIBLE, Filler
from dialogue_engine.tasks.prompts import has_item, is_read_back, item_facts, next_prompt
from dialogue_engine.tasks.sorting import COURTESIES, for_the_search, is_about_a_field, substance

CLEAR_YES = 4.0
"""The odds of a yes at which a call is made. Those of several answers to one read-back multiply."""
_BESIDE_A_YES = (COURTESIES | {"start", "bye"}) - {"negate"}


class Clerk:
    def __init__(
        self, domain: Domain, conversation: ConversationState, prompt: Acts, today: date
    ) -> None:
        """`prompt` is this form's question, if the user is answering one."""
        self._domain, self._conversation, self._prompt = domain, conversation, prompt
        self._search, self._today, self._tasks = (
            conversation.search,
            today,
            domain.description.tasks,
        )
        form = conversation.forms.get(domain.name)
        self._form = form if form and (form.task in self._tasks or not form.task) else Form()
        self.notes: Acts = ()
        """What it has to say before the search speaks."""
        self.is_addressed = False
        self.has_progressed = False
        self.has_called = False

    @property
    def is_open(self) -> bool:
        return bool(self._form.task) and not self.has_called

    def hear(self, heard: Heard) -> NBest:
        """Gives what is left for the search."""
        nbest, form = heard.nbest, self._form
        known = self._search.constraints if self._prompt and has_item(self._search) else {}
        rest = for_the_search(self._domain, nbest, self._prompt, known)
        task = self._task_asked_for(nbest)
        cancels = _mass(nbest, "cancel") > 0.5
        self.is_addressed = bool(task) or cancels
        if (cancels and _mass(nbest, "start") < 0.5) or self._declines(heard):
            self._cancel()
        elif task and (call := self._conversation.call) and call.domain == self._domain.name:
            self.notes = (Act("pending", "", call.task), *self._passing_over(nbest))
        elif not form.task and (told := self._receipt_asked_for(nbest)):
            self.notes, self.is_addressed = told, True
            return []
        else:
            self._fill(task, heard)
            self._weigh_answer(nbest, known)
        if self.has_called:
            return []
        self._conversation.forms.pop(self._domain.name, None)
        if self._form.task or self._form.values:
            self._conversation.forms[self._domain.name] = self._form
        return rest

    def prompt(self, is_item_described: bool = False) -> Acts:
        """The form's next question. One call at a time: the read-back waits for any other."""
        prompt = next_prompt(self._domain, self._form, self._search, self._today)
        if not is_read_back(prompt):
            return prompt
        if self._conversation.call:
            return (Act("waiting"), Act("postponed", "", self._form.task))
        facts = () if is_item_described else item_facts(self._domain, self._search)
        return (prompt[0], *facts, *prompt[1:])

    def echo(self, before: dict[str, str]) -> Acts:
        """What it has taken down since, for a reply that has no room for its question."""
        values = self._form.values.items() if self.is_open else ()
        shared = self._domain.shared_fields
        return tuple(
            Act("noted", k, v) for k, v in values if before.get(k) != v and k not in shared
        )

    def _task_asked_for(self, nbest: NBest) -> str:
        """Giving a field asks for its task, unless the search has a use for it too."""
        masses: dict[str, float] = {}
        for guess in nbest:
            started = [act.value for act in guess.acts if act.kind == "start"]
            implied = [self._task_with(act.slot) for act in self._own_values(guess.acts)]
            for task in (started or implied)[:1]:
                masses[task] = masses.get(task, 0.0) + guess.score
        least = AUDIBLE if self._form.task else 0.5
        return max(masses, key=masses.__getitem__) if sum(masses.values()) > least else ""

    def _own_values(self, acts: Acts) -> Acts:
        domain = self._domain
        return tuple(
            act
            for act in acts
            if act.value and is_about_a_field(domain, act) and act.slot not in domain.shared_fields
        )

    def _task_with(self, field: str) -> str:
        tasks = [name for name, task in self._tasks.items() if field in task.fields]
        return self._form.task if self._form.task in tasks else tasks[0]

    def _passing_over(self, nbest: NBest) -> Acts:
        return tuple(Act("ignore", a.slot, a.value) for a in self._own_values(nbest[0].acts))

    def _declines(self, heard: Heard) -> bool:
        """A typed no to "what shall I change?", or a second one to a question for a field."""
        asks_for_a_change = self._prompt[-1:] == (Act("reqchange"),)
        was_told = Act("needed") in self._conversation.said
        kinds = {act.kind for guess in heard.nbest[:1] for act in guess.acts} - {"thankyou"}
        is_a_no = kinds == {"negate"} and heard.nbest[0].score > 0.5
        return heard.typed and is_a_no and (asks_for_a_change or was_told)

    def _cancel(self) -> None:
        conversation, name = self._conversation, self._domain.name
        is_sent = conversation.call is not None or bool(conversation.receipts)
        if self._form.task or not is_sent:
            self.notes = (Act("cancelled", "", self._form.task or next(iter(self._tasks), "")),)
        if is_sent and (name in conversation.receipts or not self._form.task):
            self.notes += (Act("ignore.cancel"),)
        self._form, self.is_addressed, self.has_progressed = Form(), True, True

    def _receipt_asked_for(self, nbest: NBest) -> Acts:
        """Asking for its reference, or repeating its fields, asks for no second one."""
        receipt = self._conversation.receipts.get(self._domain.name)
        acts = [act for guess in nbest[:1] for act in guess.acts if act.kind not in COURTESIES]
        if not (receipt and acts and self._search.item and self._search.item.name == receipt.item):
            return ()

        def is_in_receipt(act: Act) -> bool:
            if act.kind == "ask":
                return any(key.lower() in act.value.lower() for key in receipt.facts)
            field = self._domain.fields.get(act.slot) if act.kind == "inform" else None
            value = field and read_field(field, act.value, self._today)
            return bool(value) and value == receipt.values.get(act.slot)

        return restate(receipt) if all(map(is_in_receipt, acts)) else ()

    def _fill(self, task: str, heard: Heard) -> None:
        form, nbest, opening = self._form, heard.nbest, self._opening(task)
        before = form.task, dict(form.values), dict(form.choices)
        if task:
            form.task, form.key = task, form.key or secrets.token_hex(8)
        shared = {name: self._domain.fields[name] for name in self._domain.shared_fields}
        fields = self._tasks[form.task].fields if form.task else shared
        objections = Filler(form, fields, self._prompt, self._today).fill(nbest)
        strays = (
            [act for act in self._passing_over(nbest) if act.slot not in fields] if task else []
        )
        self.notes = (*opening, *objections, *strays) if form.task else ()
        if before != (form.task, form.values, form.choices):
            form.is_disputed, form.assent, self.has_progressed = False, 1.0, True
        elif self._is_asking_for_a_field() and _is_a_refusal(heard):
            self.notes += (Act("needed"),)

    def _opening(self, task: str) -> Acts:
        """What starting a task means for an earlier one."""
        earlier = self._form.task
        if not task or task == earlier:
            return ()
        receipt = self._conversation.receipts.get(self._domain.name)
        is_second = receipt is not None and receipt.task == task
        return (Act("cancelled", "", earlier),) * bool(earlier) + (Act("again"),) * is_second

    def _is_asking_for_a_field(self) -> bool:
        return bool(self._prompt) and self._prompt[-1].kind == "request"

    def _weigh_answer(self, nbest: NBest, known: dict[str, str]) -> None:
        """A yes counts only for the very read-back that the form would give now."""
        form, search = self._form, self._search
        if self.has_progressed or not (self._prompt and self.is_open and has_item(search)):
            return
        if form.is_disputed:
            form.is_disputed = _mass(nbest, "negate") > 0.5
            return
        said = tuple(act for act in self._prompt if act.kind != "chosen")
        if not is_read_back(said) or said != self.prompt(is_item_described=True)[-len(said) :]:
            return
        read_back = {act.slot: act.value for act in said} | known
        yes = sum(guess.score for guess in nbest if self._is_a_yes(guess.acts, read_back))
        if yes > 0.5:
            form.assent *= yes / max(1 - yes, 1e-3)
        if form.assent >= CLEAR_YES:
            call = make_call(self._domain, self._conversation, self._today)
            self._conversation.call, self.notes = call, (Act("pending", "", call.task),)
            self.has_called = self.has_progressed = True
        elif _mass(nbest, "negate") > 0.5:
            form.is_disputed, form.assent = True, 1.0
        elif substance(nbest) < 0.5:
            self.notes += (Act("unsure"),)

    def _is_a_yes(self, acts: Acts, read_back: dict[str, str]) -> bool:
        def agrees(act: Act) -> bool:
            field = self._domain.fields.get(act.slot)
            value = field and read_field(field, act.value, self._today)
            return act.kind == "inform" and read_back.get(act.slot) in (act.value, value or "?")

        return Act("affirm") in acts and all(a.kind in _BESIDE_A_YES or agrees(a) for a in acts)


def _mass(nbest: NBest, kind: str) -> float:
    return sum(guess.score for guess in nbest if any(act.kind == kind for act in guess.acts))


def _is_a_refusal(heard: Heard) -> bool:
    """A no, or "I don't mind"."""
    best = heard.nbest[0].acts if heard.nbest and heard.nbest[0].score > 0.5 else ()
    return any(act.kind == "negate" or act.value == DONTCARE for act in best)
