"""Give every column a unique name and one plain type: numbers, labels, true/false or dates."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from l1core.arrays import Bools, Floats, Ints
from l1core.data import names
from l1core.data.magnitudes import has_magnitudes, written_out
from l1core.data.notes import Alert, counted, listed, quoted, some
from l1core.data.numerals import (
    MISSING_NUMBERS,
    MISSING_WORDS,
    is_code,
    label_key,
    read_numeral,
    read_numerals,
    spell,
)

Strays = dict[str, dict[int, str]]
"""For a column of numbers, the words that stood in it, by row position."""

Spellings = dict[str, dict[float, str]]
"""For a column of numbers that came as text, how its first values were written."""

_LIMIT = re.compile(r"\s*(?:[<>]=?|[≤≥])(.+)|(.+)\+\s*")
_MOST_SPELLINGS = 100
_FEW_NUMBERS = 10
_REGION_CODE = re.compile(r"(?!NO)[A-Z]{2}|APAC|EMEA|LATAM")
_NOTED_COLUMNS = 10


@dataclass
class _Findings:
    strays: Strays = field(default_factory=dict)
    spellings: Spellings = field(default_factory=dict)
    stray_notes: list[str] = field(default_factory=list)
    limit_notes: list[str] = field(default_factory=list)
    converted: list[str] = field(default_factory=list)
    shortened: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)

    def add_strays(self, name: str, words: dict[int, str]) -> None:
        self.strays[name] = words
        odd = {row: w for row, w in words.items() if w.strip().lower() not in MISSING_NUMBERS}
        if limits := {row: odd.pop(row) for row in list(odd) if _is_limit(odd[row])}:
            cells = some(f"{quoted(word)} in row {row + 1:,}" for row, word in limits.items())
            self.limit_notes.append(f"In {quoted(name)}, a limit counts as its number: {cells}.")
        if odd:
            cells = some(f"{quoted(word)} in row {row + 1:,}" for row, word in odd.items())
            note = f"{quoted(name)} holds numbers, so its words count as missing: {cells}."
            self.stray_notes.append(note)

    def add_spellings(self, name: str, words: list[str], values: Floats) -> None:
        read = np.flatnonzero(~np.isnan(values))
        self.spellings[name] = {float(values[j]): words[j] for j in read[:_MOST_SPELLINGS][::-1]}
        shortened = (place for place in read if written_out(words[place]) != words[place])
        if has_magnitudes(words) and (place := next(shortened, None)) is not None:
            value = spell(float(values[place]))
            self.shortened.append(f"{quoted(words[place])} as {value} in {quoted(name)}")
        elif len(read) and re.search(r"[^-+\d.\s]", words[read[0]]):
            self.converted.append(name)


class Cleaned(NamedTuple):
    frame: pd.DataFrame
    strays: Strays
    spellings: Spellings
    notes: list[str]


def clean_frame(frame: pd.DataFrame, decimal: str = ".") -> Cleaned:
    columns, notes = column_names(frame.columns)
    frame = frame.set_axis(columns, axis=1)
    findings = _Findings()
    changed = {}
    for name, dtype in zip(columns, frame.dtypes, strict=True):
        if not (isinstance(dtype, np.dtype) and dtype.kind in "iufbM"):
            cleaned = _clean_column(name, frame[name], decimal, findings)
            if cleaned is not None:
                changed[name] = cleaned
    if changed:
        fresh = pd.DataFrame(changed, index=frame.index, copy=False)
        frame = pd.concat([frame.drop(columns=list(changed)), fresh], axis=1)[columns]
    return Cleaned(frame, findings.strays, findings.spellings, notes + _notes(findings))


def column_names(labels: "pd.Index[Any]") -> tuple[list[str], list[str]]:
    """Return unique, unpadded names, and a note if some were repeated."""
    texts = [" ".join(map(spell, x)) if isinstance(x, tuple) else spell(x) for x in labels.tolist()]
    texts = [re.sub(r"\s*\n\s*", " ", text) if "\n" in text else text for text in texts]
    texts = [text.strip() or f"Unnamed: {position}" for position, text in enumerate(texts)]
    repeated = [name for name, count in Counter(texts).items() if count > 1]
    if not repeated:
        return texts, []
    return names.made_unique(texts), [f"Numbered the repeats of the name {listed(repeated)}."]


def factorize(column: pd.Series) -> tuple[Ints, list[str]]:
    """Return a column's distinct values as text, and each row's place among them (-1: missing)."""
    if column.dtype == "object":  # True equals 1, and a list cannot be hashed.
        column = column.map(spell, na_action="ignore")
    codes, values = column.array.factorize()
    words = values.tolist() if column.dtype == "str" else list(map(spell, values.tolist()))
    return codes.astype(np.int64, copy=False), words


def read_numbers(words: list[str], decimal: str = ".") -> Floats:
    """Read a column's words under the decimal mark that most fit; NaN for what is no number."""
    if has_magnitudes(words):
        words = list(map(written_out, words))
    points, commas, units = read_numerals(words)
    readings = [points, commas][:: 1 if decimal == "." else -1]
    best, other = sorted(readings, key=lambda values: int(np.isnan(values).sum()))
    values: Floats = np.where(np.isnan(best), other, best)
    usual = max(units, key=lambda unit: len(units[unit]), default="")
    for unit in units.keys() - {usual, ""}:
        values[units[unit]] = np.nan
    return values


def without_limit(word: str) -> str:
    """The number of a value such as '90+' or '<0.5', which is far nearer to it than to missing."""
    return found[1] or found[2] if (found := _LIMIT.fullmatch(word)) else word


def _is_limit(word: str) -> bool:
    return without_limit(word) != word and bool(read_numeral(written_out(without_limit(word))))


def _clean_column(name: str, column: pd.Series, decimal: str, findings: _Findings) -> Any:
    """Return the column's new values, or None if it can stay as it is."""
    if column.dtype == "object":
        if pd.api.types.infer_dtype(column) == "boolean":
            return column.astype("boolean").array
        column = column.infer_objects()
    if column.dtype.kind == "m":
        return column.to_numpy() / np.timedelta64(1, "D")
    if column.dtype.kind in "bM":
        return column.array
    if column.dtype.kind in "iuf":
        whole = column.dtype.kind != "f" and not column.hasnans
        return np.asarray(column.tolist()) if whole else column.to_numpy(float, na_value=np.nan)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.categories.dtype != "str":
        return column.array  # Numbers that the user has declared to be labels.
    codes, words = factorize(column)
    counts = np.bincount(codes + 1, minlength=len(words) + 1)[1:]
    numbers = _as_numbers(name, codes, words, counts, decimal, findings)
    if numbers is not None:
        return numbers
    labels = _as_labels(name, words, counts, findings)
    if labels == words and column.dtype == "str":
        return None
    spread = pa.array(labels, pa.large_string()).take(pa.array(codes, mask=codes < 0))
    return pd.array(spread, dtype="str")


def _as_numbers(
    name: str, codes: Ints, words: list[str], counts: Ints, decimal: str, findings: _Findings
) -> Floats | Ints | None:
    if not _may_be_numbers(words):
        return None
    values = read_numbers(words, decimal)
    read = ~np.isnan(values)
    lost, stray = np.zeros((2, len(words)), dtype=bool)
    for place in np.flatnonzero(~read).tolist():
        key = words[place].strip().lower()
        lost[place], stray[place] = key not in MISSING_WORDS, key not in MISSING_NUMBERS
    if lost.any() and not read.any():
        return None
    if read.sum() > _FEW_NUMBERS:  # Among measurements, any share may lie below a limit.
        stray[stray] = [not _is_limit(words[place]) for place in np.flatnonzero(stray)]
    if stray.any() and (names.says_label(name) or not _are_few(stray, read, counts)):
        return None
    if lost.any():
        rows = np.flatnonzero(np.append(lost, False)[codes]).tolist()
        findings.add_strays(name, {row: words[codes[row]] for row in rows})
        values = read_numbers(list(map(without_limit, words)), decimal)
    findings.add_spellings(name, words, np.where(read, values, np.nan))
    column: Floats = np.append(values, np.nan)[codes]
    whole = bool((np.abs(column) < 2**53).all() and (column == np.rint(column)).all())
    return column.astype(np.int64) if whole else column


def _may_be_numbers(words: list[str]) -> bool:
    glimpse = [word for word in words[:40] if word.strip().lower() not in MISSING_NUMBERS]
    if glimpse and not any(map(read_numeral, glimpse)) and not has_magnitudes(glimpse):
        return False
    is_bands = len(glimpse) > 1 and all(word.endswith("-") for word in glimpse)  # 50-, 55-, 60-
    return not (is_bands or any(map(is_code, filter(str.isdigit, map(str.strip, words)))))


def _are_few(stray: Bools, number: Bools, counts: Ints) -> bool:
    """Tell stray words among numbers from levels such as the '3+' of 0, 1, 2, 3+."""
    words, numbers = int(counts[stray].sum()), int(counts[number].sum())
    if words <= 2:
        return numbers >= 4 * words
    if number.sum() <= _FEW_NUMBERS:
        return words <= 0.01 * numbers
    return words <= 0.1 * numbers or bool(stray.sum() <= 3 and words <= numbers)


def _as_labels(name: str, words: list[str], counts: Ints, findings: _Findings) -> list[str | None]:
    """Trim each word, blank those that mean missing, and give variants their commonest spelling."""
    trimmed = [word.strip() for word in words]
    labels = [None if word.lower() in MISSING_WORDS else word for word in trimmed]
    if "NA" in trimmed:  # North America or Namibia, where it stands among such codes.
        codes = [bool(_REGION_CODE.fullmatch(label)) for label in labels if label]
        if codes and sum(codes) >= len(codes) / 2:
            labels = [w if w == "NA" else label for w, label in zip(trimmed, labels, strict=True)]
    if len(words) > max(20, 0.9 * counts.sum()):  # Identifiers may differ in case alone.
        return labels
    keys = {label_key(label) for label in labels if label}
    if len(keys) == len({label for label in labels if label}):
        return labels
    sizable = {labels[place] for place in np.flatnonzero(counts > counts.sum() / 10).tolist()}
    if len(sizable - {None}) > 1 and len(keys) == 1:
        return labels  # Case is all that this column has to say, as with the genotypes AA, Aa, aa.
    spellings: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable").tolist():
        if (label := labels[index]) is not None:
            labels[index] = spellings.setdefault(label_key(label), label)
    if variants := [(a, b) for a, b in zip(trimmed, labels, strict=True) if b and a != b]:
        findings.merged.append(f"{' as '.join(map(quoted, variants[0]))} in {quoted(name)}")
    return labels


def _notes(findings: _Findings) -> list[str]:
    notes: list[str] = list(map(Alert, findings.stray_notes[:1]))
    notes += findings.stray_notes[1:_NOTED_COLUMNS]
    if (more := len(findings.stray_notes) - _NOTED_COLUMNS) > 0:
        notes.append(f"Words count as missing in {counted(more, 'more column')} of numbers.")
    notes += findings.limit_notes[:_NOTED_COLUMNS]
    if findings.converted:
        notes.append(f"Read {listed(findings.converted)} as numbers, without signs or units.")
    if findings.shortened:
        notes.append(f"Suffixes such as k and M multiply: read {some(findings.shortened, 3)}.")
    if findings.merged:
        notes.append(
            "Labels that differ only in case, spacing or a final full stop are one label: "
            f"read {some(findings.merged)}."
        )
    return notes
