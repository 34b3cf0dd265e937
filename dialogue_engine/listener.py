"""From what a frontend sent to what the manager hears."""

from collections.abc import Callable
from datetime import date
from functools import cached_property, partial
from random import Random

from msgspec import Struct

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import UNSERVED_KINDS, Act, Acts, Heard, Hypothesis, NBest, blend, ranked
from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from dialogue_core.notation import to_short
from dialogue_core.state import SearchState
from dialogue_engine.confusion import Confuser
from dialogue_engine.request import UserInput
from dialogue_engine.scores import asr_probabilities, slu_probabilities
from dialogue_text.protocols import Analysis, Parser

_NOISY_SCORES = (0.55, 0.25, 0.1)


class Input(Struct, gc=False):
    """A user's turn, checked and parsed. It needs no session, so a retry can use it again."""

    slu: NBest | None = None
    words: Analysis | None = None
    typed: bool = False
    system_acts: Acts | None = None
    """What the system really said last, if the frontend told us."""
    mishear: Callable[[Acts, int], NBest] | None = None

    def hear(self, state: SearchState) -> Heard:
        """What it means as a reply to the system's last turn."""
        if self.words is None:
            heard = Heard(self.slu or [], None, self.typed)
        elif self.slu is None:
            heard = Heard(self.words.in_reply_to(state.system), None, self.typed, self.words.quote)
        else:
            heard = blend(self.slu, self.words.in_reply_to(state.system))
        if self.mishear and heard.nbest:
            return Heard(self.mishear(heard.nbest[0].acts, state.turn))
        return heard

    def quote(self, act: Act) -> str:
        """The user's own words for an act: as they were said or, without any, as it was sent."""
        if act.kind in UNSERVED_KINDS:
            return act.value
        return self.words.quote(act) if self.words else to_short([act])


class Listener:
    def __init__(self, domain: Domain, parser: Parser) -> None:
        self._domain = domain
        self._reader = ActReader(domain)
        self._parser = parser

    def read(self, given: UserInput) -> Input:
        """All that is slow, or can be refused, happens here and changes no conversation."""
        nbest, text, asr = given.get("nbest"), given.get("text"), given.get("asr")
        if text is not None and (nbest is not None or asr is not None):
            raise InputError("text goes alone; beside nbest, send the words as asr")
        if text is None and nbest is None and asr is None:
            raise InputError("a turn needs one of nbest, text and asr")
        read = Input(typed=text is not None)
        if (said := given.get("system_acts")) is not None:
            read.system_acts = self._reader.system_acts(said)
        if nbest is not None:
            scores = slu_probabilities([guess.get("score") for guess in nbest])
            read.slu = self._reader.nbest(zip([g["acts"] for g in nbest], scores, strict=True))
        if text is not None:
            read.words = self._parser.analyse([(text, 1.0)], True, _today(given))
        elif asr:
            scores = asr_probabilities([guess.get("score") for guess in asr])
            alternatives = list(zip([guess["text"] for guess in asr], scores, strict=True))
            read.words = self._parser.analyse(alternatives, False, _today(given))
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


def _today(given: UserInput) -> date:
    now = given.get("now")
    return now.date() if now else date.today()
