"""Rows with too few cells, which pandas pads without a word."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress
from statistics import median_high

import pandas as pd

from l1core.data.files.layout import Layout, Row, is_prose, split_rows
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
        for row in rows:
            if len(row.cells) < width and _is_data(row.cells, layout):
                short.append(f"{above + row.start + 1:,}")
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


def _is_data(cells: list[str], layout: Layout) -> bool:
    """Whether a row is neither a comment nor a remark."""
    if len(cells) == 1:
        return read_numeral(cells[0]) is not None
    return cells[0][:1] != "#" and not is_prose(cells, layout.numeric)
