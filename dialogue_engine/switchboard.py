"""Reads a turn for several domains at once, before it is known where its conversation is."""

from collections.abc import Iterator, Mapping
from typing import Any

from dialogue_core.act_reader import WrittenActs
from dialogue_core.acts import MAX_ACTS, Act, Acts
from dialogue_core.errors import InputError, unknown
from dialogue_core.notation import parse_short
from dialogue_engine.listener import Clause, Input, Itinerary, Listener, open_input
from dialogue_engine.request import UserInput
from dialogue_engine.scores import slu_probabilities
from dialogue_text.protocols import Topic, Topics

MAX_DOMAINS = 8
_MOST_SWITCHES = 4
_Written = list[Mapping[str, Any]]


def domain_names(written: str) -> list[str]:
    """A request's `domain`, which may join several with commas."""
    names = list(dict.fromkeys(name.strip() for name in written.split(",") if name.strip()))
    if not 0 < len(names) <= MAX_DOMAINS:
        raise InputError(f"domain must name 1 to {MAX_DOMAINS} domains, joined by commas")
    return names


class Switchboard:
    def __init__(self, listeners: Mapping[str, Listener], topics: Topics) -> None:
        self._listeners, self._topics = listeners, topics

    def read(self, given: UserInput) -> Input:
        read, text, asr = open_input(given), given.get("text"), given.get("asr")
        if (said := given.get("system_acts")) is not None:
            read.system_acts = self._system_acts(said)
        nbest = given.get("nbest") or []
        scores = slu_probabilities([guess.get("score") for guess in nbest])
        itineraries = [self._itinerary(g["acts"], p) for g, p in zip(nbest, scores, strict=True)]
        if text is None and (not asr or any(each.switches for each in itineraries)):
            read.itineraries = itineraries or [self._itinerary([], 1.0)] * (not read.result)
            read.written = str(nbest[0]["acts"]) if nbest else ""
            return read
        read.written = asr[0]["text"] if asr else text or ""
        topics = self._topics.divide(read.written)
        read.clauses = [self._clause(given, topic) for topic in topics[: 1 if asr else None]]
        return read

    def _clause(self, given: UserInput, topic: Topic) -> Clause:
        """Words that call for one domain by name are read in no other."""
        said: UserInput = {**given, "system_acts": None}
        if said.get("text") is not None:
            said["text"] = topic.text
        inputs, errors = dict[str, Input](), list[InputError]()
        for name in [topic.sole] if topic.sole else self._listeners:
            try:
                inputs[name] = self._listeners[name].read(said)
            except InputError as error:  # An SLU's acts beside the words may not fit it.
                errors.append(error)
        if not inputs:
            raise errors[0]
        return Clause(inputs, topic.calls, topic.source)

    def _itinerary(self, written: WrittenActs, score: float) -> Itinerary:
        (_, opening), *later = self._stops(written)
        switches = [(name, self._listeners[name].acts.user_acts(acts)) for name, acts in later]
        return Itinerary(self._in_each(opening, by_user=True), switches, score)

    def _system_acts(self, written: WrittenActs) -> Acts:
        (_, opening), *later = self._stops(written)
        acts = next(iter(self._in_each(opening, by_user=False).values()))
        for name, more in later:
            acts += (Act("switch", "", name), *self._listeners[name].acts.system_acts(more))
        return acts

    def _in_each(self, written: _Written, by_user: bool) -> dict[str, Acts]:
        readings, errors = dict[str, Acts](), list[str]()
        for name, listener in self._listeners.items():
            try:
                reader = listener.acts.user_acts if by_user else listener.acts.system_acts
                readings[name] = reader(written)
            except InputError as error:
                errors.append(f"in {name}, {error}")
        if not readings:
            raise InputError("; ".join(errors))
        return readings

    def _stops(self, written: WrittenActs) -> Iterator[tuple[str, _Written]]:
        """The acts before any `switch`, and then each switch's domain with those after it."""
        acts: _Written = list(parse_short(written) if isinstance(written, str) else written)
        if len(acts) > MAX_ACTS or sum(act["act"] == "switch" for act in acts) > _MOST_SWITCHES:
            raise InputError(f"an utterance may have {MAX_ACTS} acts and {_MOST_SWITCHES} switches")
        name, start = "", 0
        for place, act in enumerate(acts):
            if act["act"] == "switch":
                target = self._target(act)
                if target != name:
                    yield name, [each for each in acts[start:place] if each["act"] != "switch"]
                    name, start = target, place
        yield name, [each for each in acts[start:] if each["act"] != "switch"]

    def _target(self, act: Mapping[str, Any]) -> str:
        pairs = act.get("slots") or [("domain", act.get("value", ""))]
        if (name := pairs[0][1]) not in self._listeners:
            raise InputError(f"switch: {unknown('domain', name, self._listeners)}")
        return str(name)
