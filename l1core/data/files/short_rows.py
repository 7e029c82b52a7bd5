"""Rows with too few cells, which pandas pads without a word."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress
from statistics import median_high

import pandas as pd

from l1core.data.files.layout import Layout, Row, split_rows
from l1core.data.notes import Alert, some
from l1core.data.numerals import read_numeral


def short_row_notes(
    frame: pd.DataFrame, lines: Iterable[str], layout: Layout, separator: str, line_count: int
) -> list[str]:
    """Point out the short rows among `lines`, all of which were parsed into `frame`."""
    width, above = median_high(len(row.cells) for row in layout.body), layout.body[0].start
    while width > 1 and frame[width - 1].isna().all():  # A trailing separator.
        width -= 1
    padded = frame[width - 1].isna()
    if not padded.any():
        return []
    if len(frame) == line_count - above:
        rows = _rows_of_lines(compress(enumerate(lines), padded.tolist()), separator, width)
    else:  # Some cell spans lines, so only splitting them all tells where a row starts.
        rows = split_rows(lines, separator)
    short: list[str] = []
    with suppress(csv.Error):  # A cell longer than csv allows, which pandas has read all the same.
        short += (f"{above + row.start + 1:,}" for row in rows if _is_short(row, width))
    note = Alert(
        f"Some lines have fewer cells than the others ({some(short)}). Their last columns count "
        "as missing; check that no value has slipped into the wrong column."
    )
    return [note] if short else []


def _rows_of_lines(lines: Iterable[tuple[int, str]], separator: str, width: int) -> Iterator[Row]:
    """Split only those lines for which a count of the separators leaves doubt."""
    for number, line in lines:
        if separator == " " or '"' in line or line.count(separator) < width - 1:
            for row in split_rows([line], separator):
                yield Row(row.cells, number, number + 1)


def _is_short(row: Row, width: int) -> bool:
    """Whether a row lacks cells, and is neither a comment nor a lone remark."""
    first, count = row.cells[0], len(row.cells)
    return count < width and first[:1] != "#" and (count > 1 or read_numeral(first) is not None)
