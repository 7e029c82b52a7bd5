"""Excel and ODS workbooks: the sheet that holds the table goes the way of delimited text."""

import csv
import io
from dataclasses import replace
from typing import IO, Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from l1core.data import limits
from l1core.data.files.delimited import Parsed, read_delimited
from l1core.data.files.streams import chunks
from l1core.data.files.workbook_size import check_workbook
from l1core.data.notes import quoted, suggestion
from l1core.data.numerals import spell
from l1core.data.options import ReadOptions
from l1core.errors import InputError


def read_workbook(stream: IO[bytes], options: ReadOptions) -> Parsed:
    """Read the chosen sheet, or else the one that looks most like a table."""
    content = io.BytesIO()
    for chunk in chunks(stream):
        content.write(chunk)
        limits.check_size(content.tell(), limits.MAX_WORKBOOK_BYTES, "The workbook holds")
    check_workbook(content)
    sheets, sheet, rows = _load(content, options.sheet)
    text = io.StringIO()
    csv.writer(text).writerows(map(spell, row) for row in rows)
    as_text = replace(options, encoding="utf-8", separator=",")
    parsed = read_delimited(io.BytesIO(text.getvalue().encode()), as_text)
    used = replace(parsed.used, sheet=sheet, encoding=None, separator=None)
    among = f", one of {len(sheets)}" if len(sheets) > 1 else ""
    return Parsed(
        parsed.frame, used, (f"Read sheet {quoted(sheet)}{among}.", *parsed.notes), sheets
    )


def _load(content: IO[bytes], sheet: str | None) -> tuple[tuple[str, ...], str, list[list[Any]]]:
    content.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(content)
        found = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(about.name for about in found)
        if sheet is not None and sheet not in sheets:
            raise InputError(f"There is no sheet {quoted(sheet)}. {suggestion(sheet, sheets)}")
        visible = [about.name for about in found if about.visible == SheetVisibleEnum.Visible]
        candidates = (visible or sheets) if sheet is None else [sheet]
        loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
        best = max(loaded, key=_table_score)
        return sheets, best.name, best.to_python(skip_empty_area=False)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust is no Exception.
        raise InputError(
            f"The file cannot be opened as a workbook ({error}). If it has a password, remove "
            "it; otherwise save the table again as .xlsx or CSV."
        ) from error


def _table_score(sheet: Any) -> float:
    """Estimate the filled cells in rows of two or more; numbers count most, as prose has none."""
    top = sheet.to_python(nrows=200)
    rows = [[cell for cell in row if cell != ""] for row in top]
    score = sum(0.2 if isinstance(c, str) else 1 for row in rows if len(row) > 1 for c in row)
    return float(score * sheet.height / max(1, len(top)))
