"""Values that stand for missing: codes such as -999, and those that the user names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from l1core.arrays import Floats
from l1core.data.blocks import blocks
from l1core.data.choices import Choices
from l1core.data.cleaning import read_numbers
from l1core.data.columns import Columns
from l1core.data.notes import Alert, counted, listed, quoted, suggestion
from l1core.data.numerals import match_key, spell
from l1core.errors import InputError

_TYPICAL_CODE = re.compile(r"-(9+(\.9+)?|9+[78]|77+|88+|\d00+|999\.25)")
_HIGH_CODES = (99, 999, 9999, 99999, 999999)
_NOTED_CODES = 5
_HANDFUL = 5


@dataclass(frozen=True)
class MissingValues:
    """What counts as missing in each column, here and in new rows."""

    numbers: dict[str, tuple[float, ...]]
    words: dict[str, tuple[str, ...]]
    found: dict[float, list[str]]
    """The codes found unaided, each with its columns."""
    notes: list[str]


def blank_missing(columns: Columns, choices: Choices) -> MissingValues:
    """Find the values that mean missing, and blank them in `columns`."""
    numbers: dict[str, tuple[float, ...]] = defaultdict(tuple)
    words: dict[str, tuple[str, ...]] = defaultdict(tuple)
    notes = []
    for entry in choices.missing:
        scope, text = _scope(entry, columns)
        cells = sum(_blank_value(columns, name, text, numbers, words) for name in scope)
        notes.append(f"As asked, {quoted(entry)} counts as missing: {counted(cells, 'cell')}.")
    real = [_scope(entry, columns) for entry in choices.not_missing]
    ends = _ends(columns.numbers, 1)
    found: dict[float, list[str]] = {}
    for code, suspects in _codes(columns, ends).items():
        exempt = {name for scope, text in real if _number(text) == code for name in scope}
        suspects = [name for name in suspects if name not in exempt]
        cells = sum(_blank_value(columns, name, spell(code), numbers, words) for name in suspects)
        if coded := [name for name in suspects if ends.value[columns.places[name]] == code]:
            found[code] = coded
        if coded and len(found) <= _NOTED_CODES:
            note = (
                f"{spell(code)} looks like a code for missing and counts as such: "
                f"{counted(cells, 'cell')} in {listed(coded, 3)}. If it is a real number, say so."
            )
            notes.append(Alert(note) if len(found) == 1 else note)
    if len(found) > _NOTED_CODES:
        notes.append(f"So do {listed(map(spell, list(found)[_NOTED_CODES:]))}.")
    notes += _possible_codes(columns, ends)
    return MissingValues(dict(numbers), dict(words), found, notes)


def _scope(entry: str, columns: Columns) -> tuple[list[str], str]:
    """Split 'column=value' into its columns and its value; a bare value is for all columns."""
    names = list(dict.fromkeys([*columns.places, *columns.labels]))
    for equals in reversed([match.start() for match in re.finditer("=", entry)]):
        if entry[:equals] in names:
            return [entry[:equals]], entry[equals + 1 :]
    if wrong := re.fullmatch(r"(.*\w)=.+", entry):
        raise InputError(f"There is no column {quoted(wrong[1])}. {suggestion(wrong[1], names)}")
    return names, entry


def _number(text: str) -> float:
    return float(read_numbers([text])[0])


def _blank_value(
    columns: Columns,
    name: str,
    text: str,
    numbers: dict[str, tuple[float, ...]],
    words: dict[str, tuple[str, ...]],
) -> int:
    """Blank one value in one column, record it, and count its cells."""
    if name in columns.labels:
        labels, key = columns.labels[name], match_key(text)
        others = [place for place, level in enumerate(labels.levels) if match_key(level) != key]
        columns.labels[name] = labels.with_levels(others)
        words[name] += (text,)
        return labels.filled - columns.labels[name].filled
    if np.isnan(code := _number(text)):
        return 0
    numbers[name] += (code,)
    column = columns.numbers[:, columns.places[name]]
    cells = column == code
    column[cells] = np.nan
    return int(cells.sum())


@dataclass(frozen=True)
class _Ends:
    """Each column's extreme value, its count, the next value inward, and the other extreme."""

    value: Floats
    count: Floats
    next: Floats
    other: Floats

    @property
    def far(self) -> Floats:
        """The gap from the extreme to the rest, in units of the rest's range."""
        with np.errstate(all="ignore"):
            gap = np.abs(self.next - self.value) / np.abs(self.other - self.next)
        return np.where(np.isfinite(gap), gap, 0)


def _ends(numbers: Floats, side: int) -> _Ends:
    """Describe the low ends (side 1) or the high ends (side -1)."""
    outer, inner = (np.fmin, np.fmax)[::side]
    value, other = outer.reduce(numbers, axis=0), inner.reduce(numbers, axis=0)
    count, following = np.zeros(len(value)), value.copy()
    could_be_code = value <= -1 if side == 1 else np.isin(value, _HIGH_CODES)
    could_be_code &= 4 * value == np.rint(4 * value)
    could_be_code |= np.isin(value, (-9.9, -99.9, -999.9, -9999.9, -9.99, -99.99, -999.99))
    for span, block in blocks(numbers):
        if could_be_code[span].any():
            at_end = block == value[span]
            count[span] = np.count_nonzero(at_end, axis=0) * could_be_code[span]
            following[span] = outer.reduce(np.where(at_end, np.nan, block), axis=0)
    return _Ends(value, count, following, other)


def _codes(columns: Columns, low: _Ends) -> dict[float, list[str]]:
    """Find each code, and the columns in which it is out of place, whether or not it occurs."""
    names = list(columns.places)
    # A scale such as -10, 0, 10 has only one negative value too.
    apart = ((low.next >= 0) & (low.other != -low.value)) | (low.far > 1) | np.isnan(low.next)
    suspect = (low.count > 0) & (low.value <= -9) & apart
    codes = {}
    # Among thousands of genes, some have one negative value by chance, and each has another.
    minima = np.unique(low.value[suspect]).tolist()
    for code in (code for code in minima if len(minima) <= 20 or code <= -999):
        here = suspect & (low.value == code)
        if not _TYPICAL_CODE.fullmatch(spell(code)):
            here &= (low.count >= 3) & ~np.isnan(low.next) & code.is_integer()
            for place in np.flatnonzero(here):  # Among a few settings, -20 is one more.
                here[place] = len(np.unique(columns.present(names[place]))) > _HANDFUL
        elif low.count[here].max() >= (1 if "999" in spell(code) else 2):
            here |= (low.value >= 0) | (low.value - code > low.other - low.value)
        else:
            continue
        codes[code] = [names[place] for place in np.flatnonzero(here)]
    return codes


def _possible_codes(columns: Columns, low: _Ends) -> Iterator[str]:
    names, high = list(columns.places), _ends(columns.numbers, -1)
    minus_one = (low.value == -1) & (low.count >= 3) & (low.next >= 0) & (low.other > 5)
    suspects = {-1: minus_one}
    suspects |= {c: (high.value == c) & (high.count >= 2) & (high.far > 1) for c in _HIGH_CODES}
    for code, where in suspects.items():
        if where.any():
            yield (
                f"{code} recurs in {listed((names[j] for j in np.flatnonzero(where)), 3)} and is "
                "read as a number. If it means missing, say so."
            )
