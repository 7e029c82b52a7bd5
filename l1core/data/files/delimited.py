"""Delimited text, parsed by pandas once its layout is known."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mean, median_high
from typing import IO, Any, cast

import numpy as np
import pandas as pd

from l1core.data import limits, names
from l1core.data.files.aligned import is_aligned, with_tabs
from l1core.data.files.codes import GuardedText
from l1core.data.files.decoding import NO_TABLE, decoded, detect_encoding, first_lines, survey
from l1core.data.files.layout import (
    Layout,
    Row,
    cell_at,
    find_layout,
    guess_decimal,
    guess_separator,
    split_rows,
)
from l1core.data.files.margins import drop_margins
from l1core.data.files.short_rows import short_row_notes
from l1core.data.notes import counted, listed, quoted
from l1core.data.options import SEPARATORS, ReadOptions
from l1core.errors import InputError

_CELLS_AT_ONCE = 2_000_000
_WIDE = 2000
_COMMON_GAPS = ["", "NA", "?", "NaN", "nan", "#N/A", "N/A", "NULL"]


@dataclass(frozen=True)
class Parsed:
    """A file's cells under their header, before cleaning, and how they were read."""

    frame: pd.DataFrame
    used: ReadOptions
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def read_delimited(stream: IO[bytes], options: ReadOptions) -> Parsed:
    """Read delimited text, guessing whatever `options` leave open."""
    line_count, evidence = survey(stream)
    encoding = options.encoding or detect_encoding(evidence)
    with decoded(stream, encoding) as text:
        lines = first_lines(text, options.skip_rows or 0)
        separator = options.separator or guess_separator(lines)
        if options.separator in (None, " ") and is_aligned(lines, separator):
            as_tabs = replace(options, encoding="utf-8", separator="\t")
            parsed = read_delimited(with_tabs(text), as_tabs)
            return replace(parsed, used=replace(parsed.used, encoding=encoding, separator=" "))
        layout = _layout(lines, separator, options)
        limits.check_shape(line_count - layout.body[0].start - 1, _width(layout))
        used = replace(
            options,
            encoding=encoding,
            separator=separator,
            decimal=options.decimal or guess_decimal(layout, separator),
            header=layout.header is not None,
            skip_rows=(layout.header or layout.body[0]).start,
        )
        return _read_body(text, layout, used, line_count)


def _read_body(text: IO[str], layout: Layout, used: ReadOptions, line_count: int) -> Parsed:
    above, separator = layout.body[0].start, used.separator or ","
    frame = _parse(text, layout, used)
    if len(frame) < line_count - above:
        _check_quotes(frame, separator, above)
    short = short_row_notes(frame, _below(text, above), layout, separator, line_count)
    header = layout.header.cells if layout.header else []
    frame, footer, margin_notes = drop_margins(frame, header, used, _below(text, above))
    frame, name_notes = _named(frame, layout)
    notes = (*_layout_notes(layout, used), *short, *margin_notes, *name_notes)
    return Parsed(frame, replace(used, skip_footer=footer), notes)


def describe_text(used: ReadOptions) -> str:
    """Say how a text file was read."""
    known = {mark: f"{name}s" for name, mark in SEPARATORS.items()}
    separator = known.get(used.separator or ",", quoted(used.separator))
    decimal = ", with decimal commas" if used.decimal == "," else ""
    return f"Read as {used.encoding} text separated by {separator}{decimal}."


def _layout(lines: list[str], separator: str, options: ReadOptions) -> Layout:
    skip = options.skip_rows or int(lines[0].lstrip('"').startswith("sep="))
    try:
        rows = list(split_rows(lines, separator, skip))
    except csv.Error:
        raise InputError(
            f"A cell is longer than {csv.field_size_limit():,} characters. Look for a quote mark "
            "that is never closed, or set the separator."
        ) from None
    layout = find_layout(rows, options) if rows else None
    if layout is None or not layout.body:
        raise InputError("The file has no rows of data. It needs a header and rows below it.")
    if _width(layout) == 1 and mean(row.cells[0].count(" ") for row in layout.body) > 3:
        raise InputError(
            f"Line {layout.body[0].start + 1} reads as prose: nothing separates it into columns. "
            f"{NO_TABLE}"
        )
    return layout


def _width(layout: Layout) -> int:
    header = len(layout.header.cells) if layout.header else 0
    return max(header, median_high(len(row.cells) for row in layout.body))


def _parse(text: IO[str], layout: Layout, used: ReadOptions) -> pd.DataFrame:
    """Parse the rows into numbered columns, with one to spare that shows an overlong row."""
    width = _width(layout)
    for row in layout.body:
        if any(cell.strip() for cell in row.cells[width:]) and row.cells[0][:1] != "#":
            raise _overlong(row.start + 1, width)
    columns = range(max(width + 1, *(len(row.cells) for row in layout.body)))
    as_text = set(_mistakable_columns(layout))
    frame = _read_rows(text, layout, used, columns, as_text)
    retyped = {
        column
        for column, dtype in enumerate(frame.dtypes)
        if dtype == "object" or (dtype != "str" and column in layout.text)
    }
    if retyped - as_text:
        frame = _read_rows(text, layout, used, columns, as_text | retyped)
    for position, first in frame[0][frame[width].notna()].items():
        if not str(first).startswith("#"):
            raise _overlong(layout.body[0].start + cast(int, position) + 1, width)
    return frame.iloc[:, :width]


def _read_rows(
    text: IO[str], layout: Layout, used: ReadOptions, columns: range, as_text: set[int]
) -> pd.DataFrame:
    above = layout.body[0].start
    guarded = GuardedText(_below(text, above), used.separator or ",")
    try:
        with pd.read_csv(
            io.BufferedReader(guarded),
            sep=r"\s+" if used.separator == " " else used.separator,
            decimal=used.decimal or ".",
            names=list(columns),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(2000, _CELLS_AT_ONCE // len(columns)),
            **_typing(columns, as_text, set(layout.text)),
        ) as reader:
            parts = list(reader)
    except pd.errors.ParserError as error:
        raise _parser_error(str(error), above, _width(layout)) from error
    if len(columns) > _WIDE:
        parts = [_in_blocks(parts.pop(0)) for _ in range(len(parts))]
    return guarded.restored(parts[0] if len(parts) == 1 else pd.concat(parts, ignore_index=True))


def _below(text: IO[str], lines: int) -> IO[str]:
    text.seek(0)
    for _ in range(lines):
        text.readline()
    return text


def _in_blocks(part: pd.DataFrame) -> pd.DataFrame:
    """Join the parser's separate columns of numbers: each later step pays for every piece."""
    kinds = np.array([dtype.kind for dtype in part.dtypes])
    odd = np.flatnonzero(kinds != max("fi", key=lambda kind: np.count_nonzero(kinds == kind)))
    if len(kinds) - len(odd) < 20:
        return part
    if len(odd) > 20:
        return part.copy()  # This joins them too, but takes more time and memory.
    positions: list[Any] = odd.tolist()
    taken = {position: part.pop(position) for position in positions}
    joined = pd.DataFrame(part.to_numpy(), part.index, part.columns, copy=False)
    for position, column in taken.items():
        joined.insert(position, position, column)
    return joined


def _typing(columns: range, as_text: set[int], worded: set[int]) -> dict[str, Any]:
    """Tell pandas to leave some columns as they are written: among labels, NA may be real."""
    labels = as_text | worded
    if len(columns) > _WIDE:  # The other way costs time for every column, this one for every cell.
        converters = dict.fromkeys(labels, lambda cell: cell or None)
        return {"converters": converters, "na_values": _COMMON_GAPS}
    gaps = {column: [""] if column in labels else _COMMON_GAPS for column in columns}
    # Words need no dtype, and pandas reads them several times faster without one.
    return {"dtype": dict.fromkeys(as_text, "str"), "na_values": gaps}


def _mistakable_columns(layout: Layout) -> Iterator[int]:
    """Labels that pandas would convert: digits under a name such as 'id', and TRUE or FALSE."""
    for column in layout.numeric:
        name = cell_at(layout.header, column) if layout.header else ""
        if names.says_identifier(name) or names.says_code(name):
            yield column
    for column in layout.text:
        if cell_at(layout.body[-1], column).lower() in ("true", "false", ""):
            yield column


def _check_quotes(frame: pd.DataFrame, separator: str, above: int) -> None:
    """Refuse a cell made of whole rows, which is what two stray quote marks produce."""
    for name in frame.columns[frame.dtypes == "str"]:
        column: pd.Series = frame[name]
        for position, cell in column[column.str.contains("\n", regex=False)].items():
            inner = cell.split("\n")[1:-1]
            rows = [line.count(separator) == frame.shape[1] - 1 > 0 for line in inner]
            if rows and all(rows) and (separator == "\t" or f"{separator} " not in cell):
                raise InputError(
                    f"A quote mark near line {above + cast(int, position) + 1:,} runs on over "
                    f"{counted(len(rows), 'whole row')}. Close or remove it."
                )


def _overlong(line: int, width: int) -> InputError:
    return InputError(
        f"Line {line:,} has more cells than the table's {counted(width, 'column')}. Put quotes "
        "around a value that contains the separator, or set the separator."
    )


def _parser_error(message: str, above: int, width: int) -> InputError:
    if found := re.search(r"fields in line (\d+)", message):
        return _overlong(above + int(found[1]), width)
    if found := re.search(r"inside string starting at row (\d+)", message):
        line = above + int(found[1]) + 1
        return InputError(f"A quote mark on line {line:,} is never closed. Close or remove it.")
    return InputError(f"The text cannot be split into columns ({message.strip()}). {NO_TABLE}")


def _named(frame: pd.DataFrame, layout: Layout) -> tuple[pd.DataFrame, list[str]]:
    """Put the header over the columns, and drop those with neither a name nor a value."""
    header = [cell.strip() for cell in layout.header.cells] if layout.header else []
    if header:
        header[0] = header[0].removeprefix("# ")
    if all(re.fullmatch("('.+')?", name) for name in header):
        header = [name[1:-1] for name in header]
    notes = []
    width = frame.shape[1]
    while width > len(header) and frame[width - 1].isna().all():
        width -= 1
    if layout.header and width > len(header):
        if width > len(header) + 1 or not frame[0].is_unique:
            raise _short_header(layout.header, width)
        frame, width = frame.set_index(0).rename_axis(None), width - 1
        notes.append("The header is one name short, so the first column is read as row names.")
    header += [""] * (width - len(header))
    kept = [j for j, name in enumerate(header) if name or frame.iloc[:, j].notna().any()]
    if len(kept) < frame.shape[1]:
        notes.append(f"Dropped {counted(frame.shape[1] - len(kept), 'empty column')} with no name.")
        frame = frame.iloc[:, kept]
    labels = [header[j] for j in kept] if layout.header else map(str, range(len(kept)))
    return frame.set_axis(list(labels), axis=1), notes


def _short_header(header: Row, width: int) -> InputError:
    return InputError(
        f"Line {header.start + 1} names {counted(len(header.cells), 'column')}, but the rows below "
        f"it have {width:,}. Name every column, or set the separator or the lines to skip."
    )


def _layout_notes(layout: Layout, used: ReadOptions) -> Iterator[str]:
    if used.skip_rows:
        yield f"Skipped {counted(used.skip_rows, 'line')} above the table."
    if layout.header is None:
        yield "The first row is data, not a header, so the columns are numbered from 0."
    for row in layout.units:
        cells = listed(filter(None, row.cells), 3)
        yield f"Skipped line {row.start + 1}, which has no numbers: {cells}."
