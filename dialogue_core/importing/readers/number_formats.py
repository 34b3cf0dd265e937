"""What a spreadsheet's number format adds to a number: leading zeros, a currency, a unit."""

import re
from functools import cache

from msgspec import Struct

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]'
    r"|\[[^\]]*\]|[_*].|(?P<digits>General|[#0?,.]*[#0?][#0?,.]*)|(?P<other>.)",
    re.IGNORECASE,
)
_PADDED = re.compile(r"\(?0[0 ()-]*0")


class NumberFormat(Struct, frozen=True):
    prefix: str = ""
    suffix: str = ""
    factor: int = 1
    places: int = 0
    grouped: bool = False
    padding: str = ""
    """A pattern such as `000-0000`."""

    def show(self, number: float) -> str:
        """As the sheet shows it, except that no digit is rounded away."""
        if self.padding and number == int(number) >= 0:
            width = self.padding.count("0")
            digits = f"{int(number):0{width}}"
            return digits[:-width] + self.padding.replace("0", "{}").format(*digits[-width:])
        size = float(f"{abs(number) * self.factor:.15g}")
        comma = "," * self.grouped
        digits = f"{size:{comma}.{self.places}f}"
        if round(size, self.places) != size:
            digits = f"{size:{comma}.15g}"
        return f"{'-' * (number < 0)}{self.prefix}{digits}{self.suffix}"


@cache
def parse_format(code: str) -> NumberFormat | None:
    """An Excel format code, by its part for positive numbers. None if it adds no fact."""
    texts, digits, factor = [""], [], 1
    for token in _TOKEN.finditer(code):
        if token["other"] == ";":
            break
        if token["digits"]:
            digits.append(token["digits"])
            texts.append("")
        elif token.lastgroup and token["other"] != "@":
            texts[-1] += token[token.lastgroup]
        # Only a bare per cent sign multiplies. One in quotes, or after a backslash, is a label.
        if token["other"] == "%":
            factor = 100
    pattern = "".join(text + part for text, part in zip(texts, [*digits, ""], strict=True)).strip()
    if _PADDED.fullmatch(pattern):
        return NumberFormat(padding=pattern)
    if len(digits) != 1:
        return None
    # After `0,` the `k` stands for thousands that are hidden, and those are not hidden here.
    prefix, suffix = texts[0].lstrip(), "" if digits[0].endswith(",") else texts[1].rstrip()
    if not (prefix or suffix):
        return None
    places = digits[0].partition(".")[2].count("0")
    return NumberFormat(prefix, suffix, factor, places, grouped="," in digits[0])


def as_shown(value: object, number_format: NumberFormat | None) -> object:
    if number_format and isinstance(value, int | float) and not isinstance(value, bool):
        return number_format.show(value)
    return value
