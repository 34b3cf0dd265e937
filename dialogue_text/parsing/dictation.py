"""Values that are taken down as they were said: a name, a note, a phone number, an address."""

import re
from collections.abc import Iterator
from datetime import date

from msgspec.structs import replace

from dialogue_core.acts import DONTCARE, MAX_VALUE_LENGTH, Act, Acts
from dialogue_core.domain import Domain
from dialogue_core.tasks.fields import EMAIL, PHONE, field_scale, weekday_of
from dialogue_text.parsing.mentions.dates import find_dates
from dialogue_text.parsing.mentions.numerals import Numerals
from dialogue_text.parsing.words import split

Readings = list[tuple[Acts, float]]

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}\b")
_BEFORE_A_CONTACT = re.compile(
    r"(?:\b(?:and|my|our|the|it'?s|it|is|on|at|me|us|you|can|reach|call|text|contact|tel|phone|"
    r"telephone|mobile|cell|number|no|e-?mail|address)\b['s:. ]{0,4}){1,8}$",
    re.IGNORECASE,
)
_BEFORE_A_VALUE = re.compile(
    r"(?:(?:oh|ok|okay|sure|yes|um|uh|please),? )*"
    r"(?:(?:(?:my|the|our) (?:\w+ ){0,2}?\w+(?: is|'s)|it'?s|it is|that'?s|this is|i'?m|i am|"
    r"put it|book it|make it|(?:name|call me):?) )?"
    r"(?:(?:under|in the name of) (?:the name (?:of )?)?)?",
    re.IGNORECASE,
)
_AFTER_A_VALUE = re.compile(r"(?:,? (?:please|thanks|thank you))?[.,! ]*$", re.IGNORECASE)
_STALLING = re.compile(
    r"(?:hm+|wait|hang on|hold on|(?:just )?(?:one|a) (?:moment|sec(?:ond)?|minute)|let me|"
    r"(?:i'?m )?not sure|i (?:don'?t|do not|have no)|why do)\b",
    re.IGNORECASE,
)
_THE_SAME = re.compile(r"(?:the )?same\b(?: \w+)?(?: as \w+(?: \w+)?)?\W*$", re.IGNORECASE)
_TODAY = re.compile(r"\b(?:tonight|this (?:morning|afternoon|evening))\b", re.IGNORECASE)
_SIGNS = {"at": "@", "dot": ".", "underscore": "_", "dash": "-", "hyphen": "-"}
_SPOKEN_SIGN = re.compile(rf" ({'|'.join(_SIGNS)}) ", re.IGNORECASE)
_NO_ANSWER = frozenset({"cancel", "restart", "human", "help", "repeat", "bye", "reqalts", "negate"})
_PLAIN_TALK = frozenset(
    [
        "yes",
        "yeah",
        "yep",
        "ok",
        "okay",
        "sure",
        "fine",
        "great",
        "thanks",
        "thank",
        "you",
        "hi",
        "hello",
        "please",
    ]
)
_CORRECTING = re.compile(r"\b(?:actually|instead|change|make (?:it|that)|sorry|wait|meant)\b", re.I)
_SHORTEST_UNMARKED_PHONE = 10


def take_out_contacts(domain: Domain, text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text with blanks for them, lest their digits be read as amounts; and each by its type."""
    types, found = {field.type for field in domain.fields.values()}, []
    for kind, pattern in (("email", EMAIL), ("phone", PHONE)):
        for match in list(pattern.finditer(text)) if kind in types else ():
            if kind == "email" or _looks_like_a_phone(match[0]):
                lead = _BEFORE_A_CONTACT.search(text, max(0, match.start() - 80), match.start())
                start = lead.start() if lead else match.start()
                text = text[:start] + " " * (match.end() - start) + text[match.end() :]
                found.append((kind, match[0]))
    return text, found


def contact_acts(domain: Domain, found: list[tuple[str, str]], asked: str) -> Iterator[Act]:
    for kind, value in found:
        names = [name for name, field in domain.fields.items() if field.type == kind]
        yield Act("inform", asked if asked in names else names[0], value[:MAX_VALUE_LENGTH])


def is_dictated(domain: Domain, name: str) -> bool:
    field = domain.fields.get(name)
    return bool(field and not (field.values or field_scale(field) or name in domain.shared_fields))


def as_answer(domain: Domain, asked: str, text: str, readings: Readings) -> Readings:
    """Whatever else they look like, the words are the value, unless they plainly are none."""
    acts = readings[0][0] if readings and readings[0][1] > 0.5 else ()
    kinds, given = {act.kind for act in acts}, {act.slot for act in acts} & domain.fields.keys()
    is_question = text.rstrip().endswith("?") or (len(text.split()) > 2 and "request" in kinds)
    if _THE_SAME.match(text.strip()):
        return [((Act("reuse", asked),), 1.0)]
    if _STALLING.match(text.strip()):
        return [(tuple(act for act in acts if act.slot != asked or act.value == DONTCARE), 1.0)]
    is_indifferent = any(act.value == DONTCARE for act in acts)
    is_elsewhere = bool(kinds & _NO_ANSWER) and asked not in given
    if is_question or is_indifferent or is_elsewhere or (asked in given and len(given) > 1):
        return readings
    if domain.fields[asked].type == "phone":
        digits = PHONE.search(Numerals(split(text)).text)
        has_words = any(map(str.isalpha, text))
        if not digits and (not any(map(str.isdigit, text)) or (given and has_words)):
            return readings
        text = digits[0] if digits else text
    elif _is_plain_talk(text) or _gives_another(domain, acts, text):
        return readings
    elif domain.fields[asked].type == "email":  # "Ana at example dot org".
        spelled = EMAIL.search(_SPOKEN_SIGN.sub(lambda sign: _SIGNS[sign[1].lower()], text))
        text = spelled[0] if spelled else text
    lead = _BEFORE_A_VALUE.match(text := " ".join(text.split()))
    value = _AFTER_A_VALUE.sub("", text[lead.end() if lead else 0 :])
    if len(value) > MAX_VALUE_LENGTH:
        return [((Act("inform", asked, value[: MAX_VALUE_LENGTH + 1]),), 1.0)]  # To be refused.
    return [((Act("inform", asked, value),), 1.0)] if any(map(str.isalnum, value)) else readings


def as_written(domain: Domain, acts: Acts, text: str, today: date) -> Acts:
    """With a name's own capitals, and with the date that a timetable took for its weekday."""

    def restored(act: Act) -> Act:
        if act.kind != "inform" or act.slot not in domain.fields:
            return act
        if is_dictated(domain, act.slot):
            words = re.escape(act.value).replace("\\ ", r"\s+")
            said = re.search(rf"(?:(?<![:.\w])(\d+[a-z]?),? )?({words})", text, re.IGNORECASE)
            is_house = said and all(other.value != said[1] for other in acts)  # "4 High Street".
            return replace(act, value=said[0 if is_house else 2]) if said else act
        if domain.fields[act.slot].type == "date" and act.slot in domain.shared_fields:
            for _, _, days in find_dates(Numerals(split(text)), today):
                day = str(found[0]) if days.day and (found := days.from_day(today)) else ""
                if day and domain.find_value(act.slot, weekday_of(day)) == act.value:
                    return replace(act, value=day)
        return act

    return tuple(map(restored, acts)) + _implied_day(domain, acts, text, today)


def _implied_day(domain: Domain, acts: Acts, text: str, today: date) -> Acts:
    """Beside a time, "tonight" is also the day."""
    days = [name for name, field in domain.fields.items() if field.type == "date"]
    types = {domain.fields[act.slot].type for act in acts if act.slot in domain.fields}
    is_implied = len(days) == 1 and "time" in types and "date" not in types and _TODAY.search(text)
    return (Act("inform", days[0], str(today)),) if is_implied else ()


def _looks_like_a_phone(text: str) -> bool:
    is_long = sum(map(str.isdigit, text)) >= _SHORTEST_UNMARKED_PHONE
    return (text[0] in "+0(" or is_long) and not _DATE.search(text)


def _is_plain_talk(text: str) -> bool:
    return all(word.text in _PLAIN_TALK or not word.text.isalnum() for word in split(text))


def _gives_another(domain: Domain, acts: Acts, text: str) -> bool:
    """As in "actually, make it five people". The 12 of an address is no such thing."""
    others = [
        act for act in acts if act.slot in domain.fields and not is_dictated(domain, act.slot)
    ]
    return bool(others) and bool(_CORRECTING.search(text))
