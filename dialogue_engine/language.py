"""The one place that chooses a parser and a speaker."""

from dialogue_core.domain import Domain
from dialogue_engine.listener import Listener
from dialogue_engine.presenter import Presenter
from dialogue_text.parsing import TextParser
from dialogue_text.wording import Wording


def in_english(domain: Domain) -> tuple[Listener, Presenter]:
    return Listener(domain, TextParser(domain)), Presenter(domain, Wording(domain))
