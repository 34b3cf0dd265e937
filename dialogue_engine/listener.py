"""From what a frontend sent to what the manager hears."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cached_property, partial
from random import Random
from typing import Protocol

from msgspec import Struct

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import UNSERVED_KINDS, Act, Acts, Heard, Hypothesis, NBest, blend, ranked
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from dialogue_core.notation import to_short
from dialogue_core.tasks.state import Result
from dialogue_engine.confusion import Confuser
from dialogue_engine.request import UserInput
from dialogue_engine.results import read_result
from dialogue_engine.scores import asr_probabilities, slu_probabilities
from dialogue_text.protocols import Analysis, Parser

_NOISY_SCORES = (0.55, 0.25, 0.1)


class Itinerary(Struct, gc=False):
    """An SLU's hypothesis, in a conversation that has several domains."""

    opening: dict[str, Acts]
    """Its acts before any `switch`, in each domain that can read them."""
    switches: list[tuple[str, Acts]]
    score: float


class Clause(Struct, gc=False):
    """Some of a user's words, in a conversation that has several domains."""

    inputs: dict[str, "Input"]
    """As each domain that they may be about reads them."""
    calls: dict[str, float]
    """How clearly they ask for each domain by its name, from 0 to 1."""
    source: str
    """The domain that they only refer to, as in "the same area as the hotel"."""


class Input(Struct, gc=False):
    """A user's turn, checked and parsed. It needs no session, so a retry can use it again."""

    slu: NBest | None = None
    words: Analysis | None = None
    typed: bool = False
    system_acts: Acts | None = None
    """What the system really said last, if the frontend told us."""
    mishear: Callable[[Acts, int], NBest] | None = None
    now: datetime | None = None
    result: Result | None = None
    itineraries: list[Itinerary] | None = None
    clauses: list[Clause] | None = None
    written: str = ""

    @property
    def today(self) -> date:
        return self.now.date() if self.now else date.today()

    def hear(self, system: Acts, turn: int = 0) -> Heard:
        """What it means as a reply to `system`."""
        if self.words is None:
            heard = Heard(self.slu or [], None, self.typed)
        else:
            parsed = self.words.in_reply_to(system)
            is_alone = self.slu is None
            heard = Heard(parsed, None, self.typed, self.words.quote)
            heard = heard if is_alone else blend(self.slu or [], parsed)
        if self.mishear and heard.nbest:
            return Heard(self.mishear(heard.nbest[0].acts, turn))
        return heard

    def quote(self, act: Act) -> str:
        """The user's own words for an act: as they were said or, without any, as it was sent."""
        if act.kind in UNSERVED_KINDS:
            return act.value
        inputs = [self, *(each for c in self.clauses or () for each in c.inputs.values())]
        quotes = [each.words.quote(act) for each in inputs if each.words]
        return min(quotes, key=len) if quotes else to_short([act])


class Reads(Protocol):
    def read(self, given: UserInput) -> Input: ...


class Listener:
    def __init__(self, domain: Domain, parser: Parser) -> None:
        self._domain = domain
        self.acts = ActReader(domain)
        self._parser = parser

    def read(self, given: UserInput) -> Input:
        """All that is slow, or can be refused, happens here and changes no conversation."""
        read = open_input(given)
        if (said := given.get("system_acts")) is not None:
            read.system_acts = self.acts.system_acts(said)
        if (nbest := given.get("nbest")) is not None:
            scores = slu_probabilities([guess.get("score") for guess in nbest])
            read.slu = self.acts.nbest(zip([g["acts"] for g in nbest], scores, strict=True))
        if (text := given.get("text")) is not None:
            read.words = self._parser.analyse([(text, 1.0)], True, read.today)
        elif asr := given.get("asr"):
            scores = asr_probabilities([guess.get("score") for guess in asr])
            alternatives = list(zip([guess["text"] for guess in asr], scores, strict=True))
            read.words = self._parser.analyse(alternatives, False, read.today)
        if rate := given.get("noise"):
            read.mishear = partial(self._mishear, rate)
        return read

    def _mishear(self, rate: float, acts: Acts, turn: int) -> NBest:
        random = Random(f"{turn}/{acts}")
        return ranked(
            [Hypothesis(self._confuser.mishear(acts, rate, random), s) for s in _NOISY_SCORES]
        )

    @cached_property
    def _confuser(self) -> Confuser:
        return Confuser(self._domain)


def open_input(given: UserInput) -> Input:
    """As much of a turn as can be read without a domain."""
    nbest, text, asr = given.get("nbest"), given.get("text"), given.get("asr")
    is_silent = text is None and nbest is None and asr is None
    if (result := given.get("result")) is not None:
        if not is_silent:
            raise InputError("a result goes alone, with nothing that the user said")
        return Input(now=given.get("now"), result=read_result(result))
    if is_silent:
        raise InputError("a turn needs one of nbest, text and asr, or a result")
    if text is not None and (nbest is not None or asr is not None):
        raise InputError("text goes alone; beside nbest, send the words as asr")
    return Input(typed=text is not None, now=given.get("now"))
