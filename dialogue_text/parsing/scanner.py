"""Find the known phrases in a text."""

from dialogue_core.domain import Domain
from dialogue_text.parsing.lexicon import Lexicon
from dialogue_text.parsing.names import NameIndex
from dialogue_text.parsing.speller import Speller
from dialogue_text.parsing.terms import Cue, Meaning, Term
from dialogue_text.parsing.words import EMPTY, ORDINARY, is_number

NEAR_MISS = 0.7


class Scanner:
    def __init__(self, domain: Domain) -> None:
        lexicon = Lexicon(domain)
        self._meanings = lexicon.meanings()
        self._names = NameIndex(domain, self._meanings)
        self._reach: dict[str, int] = {}
        """For a word, the length of the longest phrase that it starts."""
        for phrase in lexicon.phrases:
            self._reach[phrase[0]] = max(len(phrase), self._reach.get(phrase[0], 1))
        words = {word for phrase in lexicon.phrases for word in phrase}
        self._known = ORDINARY | words | self._meanings.keys()
        joined = {key for key, meaning in self._meanings.items() if meaning.values or meaning.slots}
        self._speller = Speller(sorted((words | joined) - EMPTY), shared_letters=1)
        self._name_speller = Speller(self._names.by_word, shared_letters=3)

    def scan(self, words: list[str]) -> list[Term]:
        """Take the longest phrase at each point of these stems. Everyday words give no term."""
        words, doubts = self._corrected(words)
        terms, start = [], 0
        while start < len(words):
            term = self._term_at(words, start)
            if term is None:
                start += 1
                continue
            if doubts:
                term.score = min(doubts.get(index, 1.0) for index in range(start, term.end))
            terms.append(term)
            start = term.end
        return terms

    def _corrected(self, words: list[str]) -> tuple[list[str], dict[int, float]]:
        doubts: dict[int, float] = {}
        if self._known.issuperset(words):
            return words, doubts
        corrected = words.copy()
        for index, word in enumerate(words):
            if word not in self._known and word.isalpha() and not self._is_half(words, index):
                score, correction = self._correction(words, index)
                if score:
                    corrected[index], doubts[index] = correction, score
        return corrected, doubts

    def _correction(self, words: list[str], index: int) -> tuple[float, str]:
        word = words[index]
        best = self._speller.correct(word)
        if word in self._names.by_word:
            # Alone, "india" is likelier to be a near miss of a value than a piece of a name.
            is_near = best[0] >= NEAR_MISS and not self._names.is_attested(words, index)
            return best if is_near else (0.0, word)
        in_names = self._name_speller.correct(word)
        return in_names if in_names[0] >= NEAR_MISS and in_names[0] > best[0] else best

    def _is_half(self, words: list[str], index: int) -> bool:
        """Whether this is a piece of a known word that was written as two."""
        pairs = (words[max(index - 1, 0) : index + 1], words[index : index + 2])
        return any("".join(pair) in self._meanings for pair in pairs)

    def _term_at(self, words: list[str], start: int) -> Term | None:
        word = words[start]
        end, meaning = self._phrase_at(words, start)
        if meaning and meaning.cue == Cue.IT and self._names.is_introduced(words, start, end):
            return None
        if word in self._names.by_word or word not in self._known:
            name = self._names.whole(words, start)
            if name is None and (meaning is None or meaning.cue == Cue.VALUE):
                name = self._names.part(words, start)
                if name and meaning and not self._adds_to(words[end : name[0]]):
                    name = None
            if name and name[0] > end:
                return Term(Cue.VALUE, (), name[1], start, name[0])
            if name and name[0] == end and meaning and meaning.cue in (Cue.VALUE, Cue.NOTHING):
                rivals = meaning.values if meaning.cue == Cue.VALUE else ()
                return Term(Cue.VALUE, (), rivals + name[1], start, end)
        if meaning is not None:
            return Term(meaning.cue, meaning.slots, meaning.values, start, end)
        if is_number(word):
            return Term(Cue.NUMBER, (), (), start, start + 1)
        return None if word in ORDINARY else Term(Cue.UNKNOWN, (), (), start, start + 1)

    def _adds_to(self, rest: list[str]) -> bool:
        """Whether these words after a value make it a name: "thai orchid", not "thai place"."""
        return not self._known.issuperset(rest)

    def _phrase_at(self, words: list[str], start: int) -> tuple[int, Meaning | None]:
        key = words[start]
        end, meaning = start, self._meanings.get(key)
        if meaning is not None:
            end += 1
        # One word more than any phrase has allows for a word written as two.
        reach = self._reach.get(key, 1) + (key not in EMPTY)
        for index in range(start + 1, min(start + reach, len(words))):
            key += words[index]
            if key in self._meanings:
                end, meaning = index + 1, self._meanings[key]
        return end, meaning
