"""Score the parser against labelled calls."""

from collections.abc import Iterable

from dialogue_core.act_reader import ActReader
from dialogue_core.domain import Domain
from dialogue_text.parsing.parser import TextParser
from simulator_client.dstc.calls import Call


def act_f1(domain: Domain, calls: Iterable[Call]) -> float:
    """Micro F1 over (act, slot, value), of the best parse of each transcript against its label."""
    parser, reader = TextParser(domain), ActReader(domain)
    shared = total = 0
    for call in calls:
        for turn in call.turns:
            nbest = parser.parse([(turn.transcript, 1.0)], reader.system_acts(turn.system))
            parsed = set(nbest[0].acts if nbest else ())
            labelled = set(reader.user_acts(turn.semantics))
            shared += len(parsed & labelled)
            total += len(parsed) + len(labelled)
    return 2 * shared / total if total else 1.0
