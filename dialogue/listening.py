"""From what a frontend sent to what the manager hears."""

import math
from functools import cached_property
from random import Random

from dialogue.acts import Acts, Heard, Hypothesis, NBest, blend, ranked
from dialogue.domain import Domain
from dialogue.errors import InputError
from dialogue.mishearing import Confuser
from dialogue.parsing import TextParser
from dialogue.reading import ActReader
from dialogue.request import AsrGuess, UserInput
from dialogue.state import State

_NOISY_SCORES = (0.55, 0.25, 0.1)


class Listener:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._reader = ActReader(domain)
        self._parser = TextParser(domain)

    def hear(self, given: UserInput, state: State) -> Heard:
        """Also puts any `system_acts` into the state. Bad input leaves the state as it was."""
        said = given.get("system_acts")
        system = state.system if said is None else self._reader.system_acts(said)
        heard = self._understand(given, system)
        if (rate := given.get("noise")) and heard.nbest:
            heard = Heard(self._mishear(heard.nbest[0].acts, rate, state.turn))
        if said is not None:
            state.overrule(system)
        return heard

    def _understand(self, given: UserInput, system: Acts) -> Heard:
        nbest, text, asr = given.get("nbest"), given.get("text"), given.get("asr")
        if text is not None:
            if nbest is not None or asr is not None:
                raise InputError("text goes alone; beside nbest, send the words as asr")
            return Heard(self._parser.parse([(text, 1.0)], system), typed=True)
        if nbest is not None:
            slu = self._reader.nbest([(guess["acts"], guess.get("score", 1.0)) for guess in nbest])
            return blend(slu, self._parse_asr(asr, system)) if asr else Heard(slu)
        if asr is None:
            raise InputError("a turn needs one of nbest, text and asr")
        return Heard(self._parse_asr(asr, system))

    def _parse_asr(self, asr: list[AsrGuess], system: Acts) -> NBest:
        scores = [guess.get("score", 1.0) for guess in asr]
        if scores and min(scores) < 0:
            best = max(scores)
            scores = [math.exp(score - best) for score in scores]
        total = max(1.0, sum(scores))
        alternatives = [(guess["text"], s / total) for guess, s in zip(asr, scores, strict=True)]
        return self._parser.parse(alternatives, system)

    def _mishear(self, acts: Acts, rate: float, turn: int) -> NBest:
        random = Random(f"{turn}/{acts}")
        return ranked(
            [Hypothesis(self._confuser.mishear(acts, rate, random), s) for s in _NOISY_SCORES]
        )

    @cached_property
    def _confuser(self) -> Confuser:
        return Confuser(self._domain)
