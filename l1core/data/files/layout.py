"""Where the table is in a file's first lines: its separator, header and decimal mark."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import mean, median_high
from typing import NamedTuple

from l1core.data.limits import check_shape
from l1core.data.notes import quoted
from l1core.data.numerals import MISSING_NUMBERS, read_numeral
from l1core.data.options import SEPARATORS, ReadOptions
from l1core.errors import InputError

COMMENT_MARKS = ("#", "!", "%", "//")
RULE_MARKS = "-=_+:|` \t"
"""Three or more of these, and nothing else, only draw a line."""
_EXAMINED_COLUMNS = 200
_EXAMINED_ROWS = 60
_SURE_LEAD = 500  # Votes for one decimal mark over the other, after which reading stops.


class AmbiguousDecimalError(InputError):
    """A file's numbers could be read with either decimal mark."""


class Row(NamedTuple):
    """The cells of a row, the number of lines above it, and the number through its end."""

    cells: list[str]
    start: int
    end: int


@dataclass(frozen=True)
class Layout:
    """The header, if there is one, and the first rows of data."""

    header: Row | None
    units: list[Row]
    """Rows of words between the header and the data."""
    body: list[Row]
    numeric: list[int]
    """Which of the examined columns hold numbers."""
    text: list[int]


def split_rows(lines: Iterable[str], separator: str, skip: int = 0) -> Iterator[Row]:
    """Split lines into rows, leaving out those that are empty or only rule off others."""
    lines = islice(lines, skip, None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = skip
    for cells in reader:
        end = skip + reader.line_num
        if any(cell.strip(RULE_MARKS) or len(cell.strip()) in (1, 2) for cell in cells):
            yield Row(cells, start, end)
        start = end


def guess_separator(lines: list[str]) -> str:
    """Choose the separator that gives rows of one length whose cells hold numbers and names."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        return ReadOptions(separator=declared[1]).separator or ","
    lines = [line for line in lines if not line.startswith(COMMENT_MARKS)] or lines
    if len(lines) > 1 and "," not in lines[0] and all(map(_is_lone_number, lines[1:])):
        return ";" if any("," in line for line in lines) else ","  # Commas inside the numbers.
    scores = {mark: _separator_score(lines, mark) for mark in SEPARATORS.values()}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else ","


def _is_lone_number(line: str) -> bool:
    return line.strip().lower() in MISSING_NUMBERS or (
        " " not in line.strip() and read_numeral(line) is not None
    )


def _separator_score(lines: list[str], separator: str) -> float:
    if not any(separator in line for line in lines):
        return 0.0
    if separator != " ":
        check_shape(0, max(line.count(separator) for line in lines))
    try:
        rows = [row.cells for row in split_rows(lines, separator)]
    except csv.Error:
        return 0.0
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if width < 2 or (separator == " " and widths[width] < 0.7 * len(rows)):
        return 0.0
    top = next(row for row in rows if len(row) >= max(2, width - 1))
    has_numbers = mean(map(_has_plain_number, rows[-_EXAMINED_ROWS:])) > 0.5
    # With no header in sight, a first line that does not split may well be the header.
    header = 0.3 if not _has_plain_number(top) else -0.4 * (len(rows[0]) == 1)
    # Spaces also stand inside dates, names and numbers, so they must win clearly.
    return widths[width] / len(rows) + 0.6 * has_numbers + header - 0.25 * (separator == " ")


def _has_plain_number(cells: list[str]) -> bool:
    return any(n and not n.unit for n in map(read_numeral, cells[:_EXAMINED_COLUMNS]))


def find_layout(rows: list[Row], options: ReadOptions) -> Layout:
    """Tell titles, the header and a row of units from the data below them."""
    later = rows[len(rows) // 2 :][-_EXAMINED_ROWS:]
    numeric, text = _column_kinds(later)
    first = 0
    if options.skip_rows is None:
        usual = median_high(len(_filled(row)) for row in later)
        first = _first_table_row(rows, usual, numeric, options.transpose)
    top, *body = rows[first:]
    has_header = options.header
    if has_header is None:
        has_header = _is_header(top, body, numeric, text)
    if not has_header:
        while first and _is_sparse_data(rows[first - 1], top):
            first -= 1
        return Layout(None, [], rows[first:], numeric, text)
    count = 0
    while not options.transpose and count < min(2, len(body) - 2):
        if not _holds_units(body[count], numeric, text):
            break
        count += 1
    return Layout(top, body[:count], body[count:], numeric, text)


def _kind(cell: str) -> str:
    if cell.strip().lower() in MISSING_NUMBERS:
        return "missing"
    return "number" if read_numeral(cell) else "word"


def cell_at(row: Row, column: int) -> str:
    """A cell without its padding; empty where the row ends early."""
    return row.cells[column].strip() if column < len(row.cells) else ""


def _column_kinds(rows: list[Row]) -> tuple[list[int], list[int]]:
    numeric, text = [], []
    for column in range(min(_EXAMINED_COLUMNS, max(len(row.cells) for row in rows))):
        kinds = Counter(_kind(cell_at(row, column)) for row in rows)
        if kinds["number"] > kinds["word"]:
            numeric.append(column)
        elif kinds["word"]:
            text.append(column)
    return numeric, text


def is_prose(cells: list[str], numeric: list[int]) -> bool:
    """Whether a row has several words, and few numbers, in the columns that hold numbers."""
    kinds = Counter(_kind(cells[column]) for column in numeric if column < len(cells))
    return kinds["word"] >= max(2, 3 * kinds["number"])


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells[:_EXAMINED_COLUMNS] if cell.strip()]


def _holds_units(row: Row, numeric: list[int], text: list[int]) -> bool:
    """Whether a row has no number, and either words in their place or no label."""
    kinds = Counter(_kind(cell_at(row, column)) for column in numeric)
    labelled = any(_kind(cell_at(row, column)) != "missing" for column in text)
    if kinds["number"] or not numeric:
        return False
    return not labelled or kinds["word"] >= max(2, len(numeric) / 2)


def _first_table_row(rows: list[Row], usual: int, numeric: list[int], transpose: bool) -> int:
    """Pass over comments, and titles that fill fewer cells than the `usual` row of data."""
    full = [position for position, row in enumerate(rows) if len(_filled(row)) >= usual]
    for position, (row, below) in enumerate(pairwise(rows)):
        names = len(set(_filled(row)))
        # A header may leave the column of row names unnamed.
        one_short = names == usual - 1 > 1 and (transpose or not row.cells[0].strip())
        if row.cells[0].startswith(COMMENT_MARKS):
            is_title = _could_name(below, numeric) or below.cells[0].startswith(COMMENT_MARKS)
            is_title |= len(row.cells) != len(below.cells) or names < usual
        elif len(_filled(row)) < min(0.6 * usual, usual - 1):
            is_title = True
        else:
            rival = below
            if len(_filled(row)) < usual:
                rival = next((rows[later] for later in full if later > position), below)
            lead = len(set(_filled(rival))) - names + (below.start > row.end)
            is_title = lead > 0 and not one_short and _could_name(rival, numeric)
            is_title |= len(row.cells) == 1 < usual and not numeric
        if not is_title:
            return position
    return 0


def _is_sparse_data(row: Row, top: Row) -> bool:
    """Whether what looked like a title above data with no header is a row with many gaps."""
    is_comment = row.cells[0].startswith(COMMENT_MARKS)
    has_number = any(map(read_numeral, _filled(row)))
    return len(row.cells) == len(top.cells) and has_number and not is_comment


def _could_name(row: Row, numeric: list[int]) -> bool:
    """Whether a row has no number, and some word where the data have numbers."""
    has_word = any(_kind(cell_at(row, column)) == "word" for column in numeric)
    return has_word and all(_kind(cell) != "number" for cell in _filled(row))


def _is_header(top: Row, body: list[Row], numeric: list[int], text: list[int]) -> bool:
    """Whether the first row is unlike the rows below it."""
    if not body or len(top.cells) == len(body[0].cells) - 1 == len(body[-1].cells) - 1:
        return True
    words = [column for column in numeric if _kind(cell_at(top, column)) == "word"]
    for column in words:  # A word that recurs, such as 3+, is a value.
        if len(words) > 1 or sum(cell_at(r, column) == cell_at(top, column) for r in body) < 3:
            return True
    recurs = []
    for column in text:
        values = Counter(cell_at(row, column) for row in body)
        if len(values) <= len(body) / 3 or cell_at(top, column) in values:
            recurs.append(cell_at(top, column) in values)
    if not numeric:
        return sum(recurs) <= len(recurs) / 2
    if len(recurs) >= 2:
        return not any(recurs)
    return _numbers_name_columns(top, body[:_EXAMINED_ROWS], numeric)


def _numbers_name_columns(top: Row, body: list[Row], numeric: list[int]) -> bool:
    """Years, wavelengths and sample numbers step evenly, or are whole above fractions."""

    def numbers(row: Row) -> list[float]:
        numerals = filter(None, (read_numeral(cell_at(row, column)) for column in numeric))
        return [numeral.value for numeral in numerals]

    def steps_evenly(values: list[float]) -> bool:
        steps = [after - before for before, after in pairwise(values)]
        if len(steps) < 2:
            return False
        usual = median_high(steps)
        return mean(abs(step - usual) < 0.1 * abs(usual) for step in steps) > 0.8

    names, rows = numbers(top), [numbers(row) for row in body]
    if len(set(names)) < len(names):
        return False
    if not top.cells[0].strip() and all(row.cells[0].strip() for row in body):
        return True
    outside = sum(all(name not in row for row in rows) for name in names)
    # A few small whole numbers often step evenly by chance.
    allowed = len(rows) / 3 if outside == len(names) else 0
    if (
        steps_evenly(names)
        and (outside or len(names) > 4)
        and sum(map(steps_evenly, rows)) <= allowed
    ):
        return True
    whole = [all(value.is_integer() for value in row) for row in (names, *rows)]
    fractions = sum(not value.is_integer() for value in rows[0])
    return whole[0] and fractions >= 3 and not any(whole[1:])


def guess_decimal(layout: Layout, separator: str) -> str:
    """Choose the decimal mark that the numbers show, and refuse where they could mean either."""
    votes = {".": 0, ",": 0}
    doubt = None
    for row in layout.body[:: max(1, len(layout.body) * len(layout.numeric) // 10_000)]:
        for cell in (cell_at(row, column) for column in layout.numeric):
            numeral = read_numeral(cell)
            if numeral is None or numeral.with_point == numeral.with_comma:
                continue
            if math.isnan(numeral.with_point) or math.isnan(numeral.with_comma):
                votes["," if math.isnan(numeral.with_point) else "."] += 1
            elif separator == ";" or (separator != "," and "," in cell):
                doubt = doubt or (row, cell)
        if abs(votes["."] - votes[","]) > _SURE_LEAD:
            break
    if doubt and not any(votes.values()):
        raise AmbiguousDecimalError(
            f"Line {doubt[0].start + 1}: {quoted(doubt[1])} could have decimals or thousands, and "
            "no other number settles it. Set the decimal mark to '.' or ','."
        )
    return max(votes, key=votes.__getitem__)
