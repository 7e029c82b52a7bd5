"""Numbers and labels as people write them."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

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
_WITH_POINT = re.compile(_GROUPED.format(",", "."))
_WITH_COMMA = re.compile(_GROUPED.format(".", ","))
_SHAPES = bytes.maketrans(b"012345678", b"999999999")
_PLAIN = str.maketrans("−–’", "--'")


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
    power: slice
    sign: float
    fits_point: bool
    fits_comma: bool
    unit: str


def read_numeral(text: str) -> Numeral | None:
    """Read a number with any thousands separators, currency, percent sign or unit.

    >>> read_numeral("($1,250.50)").with_point, read_numeral("1.250,5 kg").with_comma
    (-1250.5, 1250.5)
    """
    if len(text) > 60:
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    text = text.strip()
    form = _form(text.encode(errors="replace").translate(_SHAPES))
    if form is None:
        infinite = text.lower().lstrip("+-") in ("inf", "infinity") and text[1] not in "+-"
        return Numeral(float(text), float(text), "") if infinite else None
    digits, power = text[form.digits].replace(" ", "").replace("'", ""), text[form.power]
    # No one writes 0,125 for 125.
    ambiguous_zero = form.fits_point and form.fits_comma and digits[0] == "0"
    point = comma = math.nan
    if form.fits_point and not (ambiguous_zero and "," in digits):
        point = form.sign * float(digits.replace(",", "") + power)
    if form.fits_comma and not (ambiguous_zero and "." in digits):
        comma = form.sign * float(digits.replace(".", "").replace(",", ".") + power)
    return Numeral(point, comma, form.unit)


@lru_cache(maxsize=4096)
def _form(shape: bytes) -> _Form | None:
    """Parse a text whose digits are all 9s: a column has many values but few such shapes."""
    match = _NUMBER.fullmatch(shape.decode())
    if not match or ("(" in (match["open"], match["late_sign"])) != (match["close"] == ")"):
        return None
    fits = [bool(pattern.fullmatch(match["digits"])) for pattern in (_WITH_POINT, _WITH_COMMA)]
    if not any(fits) or (match["unit"] and match["digits"].endswith(".")):  # '2. Married'
        return None
    negative = match["close"] or "-" in (match["sign"], match["late_sign"])
    digits, power = slice(*match.span("digits")), slice(*match.span("power"))
    unit = (match["unit"] or "").strip()
    return _Form(digits, power, -1.0 if negative else 1.0, fits[0], fits[1], unit)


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
