"""Numbers and labels as people write them."""

import math
import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from l1core.arrays import Floats

MISSING_WORDS = frozenset(
    {"", "?", "na", "n/a", "nan", "null", "<na>", "\\n"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
"""Missing in any column, in lower case."""

MISSING_NUMBERS = MISSING_WORDS | {"none", "missing", "n.a.", "-", "--", "–", "—", ".", ".."}
"""Missing among numbers, though a level among labels."""

_CURRENCY = r"(?:(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪¢]|(?:USD|EUR|GBP|CHF|JPY|CNY) )"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?{_CURRENCY}? ?(?P<late_sign>[-(]?)"
    r"(?P<digits>[.,]?9(?:[9.,' ]*9)?\.?)(?P<power>[eE][-+]?9+)?"
    rf" ?(?:%|{_CURRENCY})?(?P<close>[-)]?)"
    r"(?P<unit>(?: [^\W\d_]|[a-z°μ一-鿿])(?:[^\W\d_]|/){0,9})?"
)
_GROUPED = r"(?:9*|9{{1,3}}(?:[{0}' ]9{{2,3}})*[{0}' ]999)(?:[{1}]9*)?"
_WITH_MARK = {
    ".": re.compile(_GROUPED.format(",", ".")),
    ",": re.compile(_GROUPED.format(".", ",")),
}
_SHAPES = bytes.maketrans(b"012345678", b"999999999")
_LONGEST = 60


class Numeral(NamedTuple):
    """A written number's value under each decimal mark (NaN where that mark cannot be meant)."""

    with_point: float
    with_comma: float
    unit: str

    @property
    def value(self) -> float:
        """With a decimal point where both marks could be meant."""
        return self.with_comma if math.isnan(self.with_point) else self.with_point


class _Form(NamedTuple):
    digits: slice
    """With their marks and their exponent."""
    sign: str
    marks: str
    """The decimal marks that could be meant."""
    unit: str

    def read(self, texts: list[str], mark: str) -> list[float]:
        """The values of some texts of this form, under one decimal mark."""
        if mark not in self.marks:
            return [math.nan] * len(texts)
        span, other = self.digits, "," if mark == "." else "."
        digits = [text[span] for text in texts]
        if len(self.marks) == 2 and other in digits[0]:  # No one writes 0,125 for 125.
            digits = ["nan" if number[0] == "0" else number for number in digits]
        joined = self.sign + f"\n{self.sign}".join(digits)
        joined = joined.replace(other, "").replace(" ", "").replace("'", "").replace(mark, ".")
        return list(map(float, joined.split()))


def read_numeral(text: str) -> Numeral | None:
    """Read a number with any thousands separators, currency, percent sign or unit.

    >>> read_numeral("($1,250.50)").with_point, read_numeral("1.250,5 kg").with_comma
    (-1250.5, 1250.5)
    """
    if len(text) > _LONGEST:
        return None
    text = _plain(text)
    if form := _form(_shape(text)):
        return Numeral(form.read([text], ".")[0], form.read([text], ",")[0], form.unit)
    infinite = text.lower().lstrip("+-") in ("inf", "infinity") and text[1] not in "+-"
    return Numeral(float(text), float(text), "") if infinite else None


def read_numerals(words: list[str]) -> tuple[Floats, Floats, dict[str, list[int]]]:
    """`read_numeral` for many words: the values under each mark, and the places of each unit."""
    texts = [word.strip() for word in words] if "".join(words).isascii() else [*map(_plain, words)]
    shapes: dict[bytes, list[int]] = defaultdict(list)
    joined = "\0".join([text.replace("\0", "?") for text in texts])
    for place, shape in zip(range(len(texts)), _shape(joined).split(b"\0"), strict=False):
        shapes[shape].append(place)
    points, commas = np.full((2, len(words)), np.nan)
    units: dict[str, list[int]] = defaultdict(list)
    for shape, places in shapes.items():
        alike = [texts[place] for place in places]
        if (numeral := read_numeral(alike[0])) is None:
            continue
        units[numeral.unit] += places
        form = _form(shape)  # Infinity has none.
        points[places] = form.read(alike, ".") if form else numeral.value
        commas[places] = form.read(alike, ",") if form else numeral.value
    return points, commas, units


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = text.replace("−", "-").replace("–", "-").replace("’", "'")
    return text.strip()


def _shape(text: str) -> bytes:
    return text.encode(errors="replace").translate(_SHAPES)


@lru_cache(maxsize=4096)
def _form(shape: bytes) -> _Form | None:
    """Parse a text whose digits are all 9s: a column has many values but few such shapes."""
    match = _NUMBER.fullmatch(shape.decode())
    if not match or ("(" in (match["open"], match["late_sign"])) != (match["close"] == ")"):
        return None
    marks = "".join(mark for mark, form in _WITH_MARK.items() if form.fullmatch(match["digits"]))
    if not marks or (match["unit"] and match["digits"].endswith(".")):  # '2. Married'
        return None
    negative = match["close"] or "-" in (match["sign"], match["late_sign"])
    digits = slice(match.start("digits"), max(match.end("digits"), match.end("power")))
    return _Form(digits, "-" if negative else "", marks, (match["unit"] or "").strip())


def is_code(text: str) -> bool:
    """Whether digits would lose something as a number: a leading zero, or their last places."""
    return text.isdigit() and ((text[0] == "0" and len(text) > 1) or len(text) > 15)


def spell(value: object) -> str:
    """Write a cell as text, and a whole number without a point."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return str(value)


def label_key(text: str) -> str:
    """What is left of a label without its case, spacing and final full stop.

    So goes the apostrophe that keeps a spreadsheet, and our own exports, from seeing a formula.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    key = " ".join(text.split()).casefold()
    if key[:2] in ("'=", "'+", "'-", "'@"):
        key = key[1:]
    return key.removesuffix(".") or key


def match_key(value: object) -> str:
    """A key under which a label is found however it was typed or read: 7, '7.0' and '007'."""
    key = label_key(spell(value))
    if key.isascii() and key.isdigit():
        return key.lstrip("0") or "0"
    numeral = read_numeral(key)
    if numeral is None or numeral.unit:
        return key
    return spell(numeral.value) if math.isfinite(numeral.value) else key
