"""Freeing old analyses. Each refers to itself, and Python's collector cannot see its size."""

import gc

_CELLS_PER_COLLECTION = 1_000_000
"""A collection stops every thread for a tenth of a second, which small tables are not worth."""

_cells = 0


def make_room(cells: int) -> None:
    """Call this before analysing a table of so many cells."""
    global _cells
    if _cells + cells > _CELLS_PER_COLLECTION:
        gc.collect()
        _cells = 0
    _cells += cells
