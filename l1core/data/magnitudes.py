"""Numbers shortened to 980k or 1.02M, told from kelvins, molarities, metres and seat 12B."""

import re
from collections import defaultdict
from itertools import pairwise

from l1core.data.numerals import read_numeral

_EXPONENTS = {"µ": -6, "k": 3, "K": 3, "M": 6, "m": 6, "B": 9, "bn": 9, "TR": 12}
_SUFFIX = re.compile(rf"(?<=\d) ?({'|'.join(_EXPONENTS)})(?=[ )+$€£]*$)")
_CURRENCY = re.compile("[$€£¥₹]")
_SETTINGS = 10
"""Concentrations such as 0.5M come in no more different values than this."""


def written_out(word: str) -> str:
    """Turn a suffix into an exponent.

    >>> written_out("$1.02M"), written_out("12 kg")
    ('$1.02e6', '12 kg')
    """
    return _SUFFIX.sub(lambda found: f"e{_EXPONENTS[found[1]]}", word)


def has_magnitudes(words: list[str]) -> bool:
    """Whether some of a column's words have a suffix, and it can only be a multiplier."""
    joined = "".join(words)
    if not any(suffix in joined for suffix in _EXPONENTS):
        return False
    sizes: dict[str, list[float]] = defaultdict(list)
    for word in words:
        if (numeral := read_numeral(written_out(word))) and not numeral.unit:
            found = _SUFFIX.search(word)
            sizes[found[1] if found else ""].append(abs(numeral.value))
    suffixes = sizes.keys() - {""}
    if not suffixes:
        return False
    if suffixes <= {"k", "bn"} or _CURRENCY.search(joined):
        return True
    if "m" not in suffixes and len({_EXPONENTS[suffix] for suffix in suffixes}) > 1:
        return True
    if sizes.keys() == {"M"}:
        return len(set(sizes["M"])) > _SETTINGS
    return _follow_on([sizes[key] for key in sorted(sizes, key=lambda s: _EXPONENTS.get(s, 0))])


def _follow_on(notations: list[list[float]]) -> bool:
    """Whether each way of writing takes over about where the one before it ends: 950, 1.2K."""
    steps = pairwise(notations)
    return len(notations) > 1 and all(min(after) <= 100 * max(before) for before, after in steps)
