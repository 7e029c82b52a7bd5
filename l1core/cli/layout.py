"""Text in columns, measured in terminal cells: a Chinese character fills two."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from l1core.cli.terminal import BOLD, DIM, Terminal

_GAP = "  "
_NARROWEST_COLUMN = 8


@dataclass(frozen=True)
class Cell:
    """Text with a style. Each of several lines starts on a line of its own."""

    lines: Sequence[str]
    style: str = ""


def cells_filled(text: str) -> int:
    """Measure text as a terminal shows it.

    >>> cells_filled("age"), cells_filled("年龄")
    (3, 4)
    """
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def wrapped(text: str, width: int, *, is_list: bool = False) -> Iterator[str]:
    """Break text at a space, between a list's items if it can, or in a word that is too long.

    >>> list(wrapped("mean area, worst area", 18, is_list=True))
    ['mean area,', 'worst area']
    >>> list(wrapped("收缩压平均值", 8))
    ['收缩压平', '均值']
    """
    while cells_filled(text) > width:
        end = filled = 0
        while (filled := filled + _cells_of(text[end])) <= width:
            end += 1
        comma, space = text.rfind(", ", end // 2, end + 1) + 1, text.rfind(" ", 1, end + 1)
        end = comma if is_list and comma else space if space > 0 else end
        yield text[:end]
        text = text[end:].removeprefix(" ")
    yield text


def paragraph(terminal: Terminal, text: str, style: str = "", indent: str = "") -> list[str]:
    """Return a paragraph: on a terminal as lines, all but the first indented, and else as one."""
    if not terminal.is_live:
        return [terminal.visible(text)]
    first, *rest = wrapped(terminal.visible(text), terminal.width - len(indent))
    return [terminal.styled(line, style) for line in (first, *(indent + line for line in rest))]


def table(
    terminal: Terminal,
    rows: Sequence[Sequence[str | Cell]],
    header: Sequence[str] = (),
    right: Sequence[int] = (),
) -> list[str]:
    """Return the lines of a table. The columns in `right` align so, and others wrap to fit."""
    headed = [[Cell([name], BOLD) for name in header], *rows] if header else rows
    grid = [[_visible(terminal, cell) for cell in row] for row in headed]
    widths = [
        max((cells_filled(line) for cell in column for line in cell.lines), default=0)
        for column in zip(*grid, strict=True)
    ]
    # In a file or a pipe, the names in the first column stay whole, to be searched for.
    rigid = right if terminal.is_live or len(widths) == 1 else [0, *right]
    _shrink(widths, rigid, terminal.width - len(_GAP) * len(widths))
    blocks = [list(_row_lines(terminal, row, widths, right)) for row in grid]
    if header:
        rule = terminal.visible("─") * (sum(widths) + len(_GAP) * (len(widths) - 1))
        blocks[0].append(_GAP + terminal.styled(rule, DIM))
    return [line for block in blocks for line in block]


def _visible(terminal: Terminal, cell: str | Cell) -> Cell:
    cell = Cell([cell]) if isinstance(cell, str) else cell
    return Cell([terminal.visible(line) for line in cell.lines], cell.style)


def _shrink(widths: list[int], rigid: Sequence[int], room: int) -> None:
    flexible = [place for place in range(len(widths)) if place not in rigid]
    for _ in range(sum(widths) - room if flexible else 0):
        widest = max(flexible, key=lambda place: widths[place])
        widths[widest] -= widths[widest] > _NARROWEST_COLUMN


def _row_lines(
    terminal: Terminal, row: list[Cell], widths: list[int], right: Sequence[int]
) -> Iterator[str]:
    columns = [
        [part for line in cell.lines for part in wrapped(line, width, is_list=len(row) > 1)]
        for cell, width in zip(row, widths, strict=True)
    ]
    for texts in zip_longest(*columns, fillvalue=""):
        line = ""
        for place, text in enumerate(texts):
            space = " " * (widths[place] - cells_filled(text))
            shown = terminal.styled(text, row[place].style)
            line += _GAP + (space + shown if place in right else shown + space)
        yield line.rstrip()
