"""CSV in which the user's text is still that text when a spreadsheet opens it."""

import re
from collections.abc import Callable

import pandas as pd

# A sign alone, or before a plain number, starts no formula.
_FORMULA = re.compile(r"\s*(?![-+]+$|[-+]\d*[.,]?\d+$)[-+=@＝＋－＠]")
_MONTH = "jan|feb|mar|march|apr|may|jun|jul|aug|sep|sept|oct|nov|dec"
# Excel makes a number of 007, of a long code and of 2310009E13, and a date of SEPT2 and of 1-4.
_CONVERTED = re.compile(
    rf"0\d+(\.\d+)?|\d{{12,}}|\d+e\d+|({_MONTH})-?\d{{1,2}}|\d{{1,2}}[-/]\d{{1,2}}", re.IGNORECASE
)
_MOST_EXACT_IN_EXCEL = 10**15


def csv_bytes(frame: pd.DataFrame) -> bytes:
    r"""Write a frame, without its index, for Excel: UTF-8 with the mark by which Excel knows it.

    Text that would run as a formula gets an apostrophe in front, and text that would turn into a
    number or a date gets a tab, which does not show.

    >>> csv_bytes(pd.DataFrame({"=1+1": ["007"], "x": [-2]})).decode("utf-8-sig").splitlines()
    ["'=1+1,x", '\t007,-2']
    """
    return _csv(frame, _as_text, "\r\n").encode("utf-8-sig", "backslashreplace")


def csv_text(frame: pd.DataFrame) -> str:
    """Write a frame for another program to read: only formulas are changed."""
    return _csv(frame, _without_formula, "\n")


def _without_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _as_text(cell: object) -> object:
    if isinstance(cell, int) and cell >= _MOST_EXACT_IN_EXCEL:
        cell = str(cell)
    if isinstance(cell, str) and _CONVERTED.fullmatch(cell):
        return f"\t{cell}"
    return _without_formula(cell)


def _csv(frame: pd.DataFrame, protect: Callable[[object], object], line_end: str) -> str:
    safe = frame.set_axis([protect(name) for name in frame.columns], axis=1)
    for place, dtype in enumerate(frame.dtypes):
        column = frame.iloc[:, place]
        if dtype.kind == "O" or (dtype.kind in "iu" and (column >= _MOST_EXACT_IN_EXCEL).any()):
            distinct = column.drop_duplicates().tolist()
            if changes := {old: new for old in distinct if (new := protect(old)) is not old}:
                cells = [changes.get(cell, cell) for cell in column.tolist()]
                safe.isetitem(place, pd.array(cells, dtype=object))
    return safe.to_csv(index=False, lineterminator=line_end)
