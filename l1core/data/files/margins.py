"""Rows that are no data: empty ones, comments, repeats of the header, totals and footnotes."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np
import pandas as pd

from l1core.arrays import Bools
from l1core.data.files.layout import COMMENT_MARKS, RULE_MARKS, is_prose
from l1core.data.notes import counted, listed
from l1core.data.numerals import read_numeral, spell
from l1core.data.options import ReadOptions

_SUMMARY = re.compile(
    r"((grand|overall) )?(totals?|totale|totaal|sum|summe|gesamt|mean|average|合计|总计|平均)"
    r"( ?\(.*\))?:?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(r"(s\.?d|st ?d(ev| dev)?|sem?|median|min|max|count|n)\.?:?", re.IGNORECASE)
_HEADING = re.compile(r"(foot)?notes?|sources?", re.IGNORECASE)
_ONLY_GAPS = re.compile(r'(?:(?:NA|NaN|nan|#?N/A|NULL|\?)[\s,;|"]*)+')
_MAX_FOOTER = 20
_EXAMINED_COLUMNS = 50


def drop_margins(
    frame: pd.DataFrame, header: list[str], options: ReadOptions, lines: Iterable[str]
) -> tuple[pd.DataFrame, int, list[str]]:
    """Return the rows of data, the number dropped from the end, and notes."""
    notes = []
    filler = _filler_rows(frame, header)
    if filler.any():
        filler[list(_spelled_missing(lines, filler))] = False
    if filler.any():
        rows = counted(int(filler.sum()), "row")
        notes.append(f"Skipped {rows} with no data (empty, a comment, or the header again).")
        frame = frame[~filler].reset_index(drop=True)
    footer = options.skip_footer
    if footer is None:
        footer = _footer_length(frame.iloc[:, :_EXAMINED_COLUMNS])
    if footer:
        starts = frame.iloc[-footer:, :_EXAMINED_COLUMNS].to_numpy(object)
        labels = listed(spell(row[pd.notna(row)][0]) for row in starts if pd.notna(row).any())
        notes.append(f"Left out {counted(footer, 'row')} of totals or remarks: {labels}.")
        frame = frame.iloc[:-footer]
    return _with_whole_numbers(frame) if notes else frame, footer, notes


def _spelled_missing(lines: Iterable[str], empty: Bools) -> Iterator[int]:
    """Of the rows with no values, those that say so with NA: they are samples all the same."""
    for row, line in compress(enumerate(lines), empty.tolist()):
        if _ONLY_GAPS.fullmatch(line):
            yield row


def _with_whole_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Undo what empty cells did to the leading columns of whole numbers, such as identifiers."""
    floats = frame.iloc[:, :_EXAMINED_COLUMNS].select_dtypes("float")
    whole = (floats.eq(floats.round()) & floats.abs().lt(2**53)).all()
    for column in floats.columns[whole]:
        frame[column] = frame[column].astype(np.int64)
    return frame


def _filler_rows(frame: pd.DataFrame, header: list[str]) -> Bools:
    # Each column narrows the suspects, so a wide table is rarely read past its first few.
    blank: Bools = np.ones(len(frame), dtype=bool)
    repeat = np.full(len(frame), len(header) > 1)
    lone = blank.copy()
    for position, (_, column) in enumerate(frame.items()):
        empty = column.isna().to_numpy()
        name = header[position].strip() if position < len(header) else ""
        if column.dtype == "str":
            bare = column.str.strip(RULE_MARKS).eq("") & ~column.str.strip().str.len().isin((1, 2))
            empty = empty | bare.to_numpy(bool)
        if name:
            repeat &= column.eq(name).to_numpy(bool)
        blank &= empty
        if position:
            lone &= empty
        if position and not (lone.any() or repeat.any()):
            break
    first = frame.iloc[:, 0]
    if first.dtype == "str" and frame.shape[1] > 1:
        blank |= lone & first.str.startswith(COMMENT_MARKS).to_numpy(bool)
        blank |= first.str.startswith("# ").to_numpy(bool) & frame.iloc[:, -1].isna().to_numpy()
    blank |= repeat & any(name.strip() for name in header)
    return blank


def _footer_length(frame: pd.DataFrame) -> int:
    """Max is a name too, so a row with such a label counts only next to a plain summary."""
    length, doubtful, is_summarised = 0, _MAX_FOOTER, False
    while length < min(_MAX_FOOTER, len(frame) - 2):
        above, last = frame.iloc[: -length - 1], frame.iloc[-length - 1].dropna()
        if _is_labelled(last, above, _SUMMARY):
            is_summarised = True
        elif _is_labelled(last, above, _STATISTIC):
            if is_summarised and length == 1:
                break
            doubtful = min(doubtful, length)
        elif not (_is_remark(last, above) or _is_sentence(last, above) or _sums(last, above)):
            break
        length += 1
    return length if is_summarised else min(length, doubtful)


def _is_remark(last: pd.Series, above: pd.DataFrame) -> bool:
    """A phrase alone on its row, such as 'Source: annual survey'."""
    if above.shape[1] < 2 or not 0 < len(last) <= max(1, min(2, above.shape[1] // 3)):
        return False
    phrase = str(last.iloc[0]).strip()
    is_new = not above[last.index[0]].eq(last.iloc[0]).any()
    is_phrase = re.search(r"\w[ :：]|^[*(]", phrase) or _HEADING.fullmatch(phrase)
    return is_new and bool(is_phrase) and not read_numeral(phrase)


def _is_sentence(last: pd.Series, above: pd.DataFrame) -> bool:
    """A remark that the separator has cut into words, which stand where numbers should."""
    first = above.iloc[0][last.index].map(spell)
    numeric = [place for place, cell in enumerate(first) if read_numeral(cell)]
    if len(last) < 4 or not last.is_unique or not is_prose(list(map(spell, last)), numeric):
        return False
    return not any(above[column].eq(cell).any() for column, cell in last.iloc[:4].items())


def _is_labelled(last: pd.Series, above: pd.DataFrame, label: re.Pattern[str]) -> bool:
    """A row whose one word is 'Total', where that is no level of its column."""
    words = [(j, cell) for j, cell in last.items() if isinstance(cell, str)]
    words = [(j, cell) for j, cell in words if re.search(r"\w", cell) and not read_numeral(cell)]
    if not words or any(cell != words[0][1] for _, cell in words):
        return False
    column, word = words[0]
    return bool(label.fullmatch(word.strip())) and not above[column].eq(word).any()


def _sums(last: pd.Series, above: pd.DataFrame) -> bool:
    """A row, whatever its label, that holds the sums of the columns above it."""
    numbers = above[last.index].select_dtypes("number")
    with np.errstate(all="ignore"):
        sums = numbers.astype(float).sum().to_numpy()
        equal = np.isclose(last[numbers.columns].to_numpy(float), sums, rtol=1e-4, atol=0)
    telling = numbers.loc[:, equal].abs().gt(0).sum() >= 4
    return bool(telling.sum() >= 2 and equal.mean() > 0.6)
