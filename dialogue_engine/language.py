"""The one place that chooses a parser and a speaker."""

from collections.abc import Sequence

from dialogue_core.domain import Domain
from dialogue_engine.listener import Listener, Reads
from dialogue_engine.presenter import Presenter
from dialogue_engine.switchboard import Switchboard
from dialogue_text.parsing import TextParser
from dialogue_text.parsing.topics import TopicFinder
from dialogue_text.wording import Wording


def in_english(domain: Domain) -> tuple[Listener, Presenter]:
    return Listener(domain, TextParser(domain)), Presenter(domain, Wording(domain))


def switchboard(domains: Sequence[Domain], listeners: Sequence[Listener]) -> Reads:
    """What reads the turns of a conversation in these domains."""
    if len(domains) == 1:
        return listeners[0]
    names = [domain.name for domain in domains]
    return Switchboard(dict(zip(names, listeners, strict=True)), TopicFinder(domains))
