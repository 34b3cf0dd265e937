"""Read an OpenDocument spreadsheet as it is shown.

Calamine gives neither its merged cells nor its formats, and odfpy holds the whole document in
memory. Each cell stores both its value and its shown text, so one pass over the XML has it all.
"""

import re
from datetime import datetime, timedelta
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

import msgspec

from dialogue_core.importing.limits import check_shape
from dialogue_core.importing.readers.number_formats import NumberFormat
from dialogue_core.importing.readers.sheet import Merge, Sheet, is_blank

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
_PADDED = re.compile(r"\(?0[\d ()-]*\d")
_SHOWN = re.compile(r"(\D*)(\d(?:[\d\s.,'\u2019]*\d)?)(\D*[²³]?)")
_PLACES = re.compile(r"[.,](\d\d?)$")


def read_sheets(path: Path, hidden: bool) -> dict[str, Sheet]:
    sheets, hiding_styles = {}, set()
    sheet, number = Sheet(), 1
    merges: list[Merge] = []
    with ZipFile(path) as archive, archive.open("content.xml") as content:
        for _, element in iterparse(content):
            if element.tag == f"{_TABLE}table-row":
                repeats = _count(element, "number-rows-repeated")
                if cells := _row(element, number - 1, merges):
                    check_shape(repeats, len(cells))
                    for offset in range(repeats):
                        sheet.add(number + offset, cells)
                number += repeats
                element.clear()
            elif element.tag == f"{_TABLE}table":
                sheet.fill(merges)
                if hidden or element.get(f"{_TABLE}style-name") not in hiding_styles:
                    sheets[element.get(f"{_TABLE}name", "")] = sheet
                sheet, number, merges = Sheet(), 1, []
            elif element.tag == f"{_STYLE}style" and _hides(element):
                hiding_styles.add(element.get(f"{_STYLE}name"))
    return sheets


def _hides(style: Element) -> bool:
    return any(part.get(f"{_TABLE}display") == "false" for part in style)


def _count(element: Element, attribute: str) -> int:
    return int(element.get(_TABLE + attribute, 1))


def _row(row: Element, top: int, merges: list[Merge]) -> list[object]:
    """The row's cells up to its last value. Its merged cells are added to `merges`."""
    cells: list[object] = []
    left = 0
    for cell in row:
        repeats = _count(cell, "number-columns-repeated")
        if not is_blank(value := _value(cell)):
            check_shape(columns=left + repeats)
            cells += [None] * (left - len(cells)) + [value] * repeats
            if (height := _count(cell, "number-rows-spanned")) > 1:
                check_shape(rows=height)
                right = left + _count(cell, "number-columns-spanned") - 1
                merges.append(((top, left), (top + height - 1, right)))
        left += repeats
    return cells


def _value(cell: Element) -> object:
    match kind := cell.get(f"{_OFFICE}value-type"):
        case "float" | "percentage" | "currency":
            number, text = float(cell.attrib[f"{_OFFICE}value"]), _text(cell)
            if kind == "percentage":
                return NumberFormat(suffix="%", factor=100).show(number)
            return _number(number, text, cell.get(f"{_OFFICE}currency", ""))
        case "date":
            return datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"])
        case "time":
            since = msgspec.convert(cell.attrib[f"{_OFFICE}time-value"], timedelta)
            return (datetime.min + since).time() if since.days == 0 else since
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value") == "true"
    return _text(cell) or cell.get(f"{_OFFICE}string-value")


def _text(cell: Element) -> str:
    for part in cell.iter():
        part.text = _SPACES.get(part.tag, part.text)
    return "\n".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))


def _number(number: float, text: str, currency: str) -> object:
    """The stored digits, as the shown ones may be rounded, between the signs that are shown."""
    if _PADDED.fullmatch(text):
        return text
    shown = _SHOWN.fullmatch(text)
    prefix, digits, suffix = shown.groups() if shown else ("", "", "")
    prefix, suffix = prefix.lstrip("-\u2212( ").rstrip("-\u2212"), suffix.rstrip(") ")
    if not (prefix or suffix or currency):
        return number
    places = _PLACES.search(digits)
    prefix = prefix if prefix or suffix else f"{currency} "
    return NumberFormat(prefix, suffix, places=len(places[1]) if places else 0, grouped=True).show(
        number
    )
