"""What a simulated user still means to say."""

from collections.abc import Container

from dialogue_engine.utterance import KIND_OF_THING, SlotValue, Utterance

BYE = Utterance("bye")


class Agenda:
    """A stack. When it runs out, the user says goodbye."""

    def __init__(self, constraints: dict[str, str]) -> None:
        items = (*constraints.items(), KIND_OF_THING)
        self._stack = [Utterance("inform", (item,)) for item in items]

    def __bool__(self) -> bool:
        return bool(self._stack)

    def push(self, intent: str, *items: SlotValue) -> None:
        self._stack.append(Utterance(intent, items))

    def pop(self) -> Utterance:
        return self._stack.pop() if self._stack else BYE

    def has_inform_next(self) -> bool:
        return bool(self._stack) and self._stack[-1].intent == "inform"

    def drop_informs(self, slots: Container[str]) -> None:
        self._stack = [
            queued
            for queued in self._stack
            if queued.intent != "inform" or queued.items[0][0] not in slots
        ]

    def turn_informs_into_confirms(self, slots: Container[str]) -> None:
        for position, queued in enumerate(self._stack):
            if queued.intent == "inform" and queued.items[0][0] in slots:
                self._stack[position] = Utterance("confirm", queued.items)
