"""How large an input may be. Each limit is checked before the memory is spent."""

from l1core.errors import InputError

MAX_FILE_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_LINE_BYTES = 20 * 10**6
MAX_ROWS = 10 * 10**6
MAX_COLUMNS = 200_000
MAX_CELLS = 300 * 10**6
MAX_NUMBER = 1e150
"""Larger numbers count as infinite: their squares would overflow."""
MAX_WORKBOOK_BYTES = 500 * 10**6
MAX_SHEET_CELLS = 20 * 10**6


def check_size(size: int, limit: int, subject: str) -> None:
    """Refuse a size in bytes past its limit; `subject` reads as in 'The file holds'."""
    if size > limit:
        raise InputError(
            f"{subject} more than the limit of {limit / 1e9:g} GB. "
            "Save fewer rows or columns and try again."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table with too many rows, columns or cells."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has more than the limit of {limit:,} {what}. "
                "Use a sample of the rows, or fewer columns."
            )


def check_matrix(rows: int, columns: int) -> None:
    """Refuse a table that has too many cells once each level has its indicator."""
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"With one column for each level, the table has more than the limit of {MAX_CELLS:,} "
            "cells. Exclude the categories with the most levels, or use a sample of the rows."
        )
