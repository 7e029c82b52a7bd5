"""Which levels of a category get an indicator."""

import numpy as np

from l1core.arrays import Ints

MISSING_LEVEL = "(missing)"
POOLED_LEVEL = "(other)"


def min_level_rows(rows: int) -> int:
    """The rows that a level needs to stand alone: 10, or fewer on a table of under 200 rows."""
    return min(10, max(2, rows // 20))


def pool_levels(counts: Ints, starts: Ints, rows: int) -> tuple[Ints, Ints]:
    """Pool the rare levels of many categories at once.

    Each category has a run of slots from its entry in `starts`, the last of them an empty one for
    its pool. Returns the slot that each slot's rows go to, and the rows that each slot then has:
    none where they are too few to be told apart.
    """
    ends = np.append(starts, len(counts))[1:]
    rare = counts < min_level_rows(rows)
    home = np.where(rare, np.repeat(ends - 1, ends - starts), np.arange(len(counts)))
    pooled = np.bincount(home, counts, len(counts)).astype(np.int64)
    pooled[pooled < min_level_rows(rows)] = 0
    return home, pooled


def indicator_slots(pooled: Ints, starts: Ints) -> Ints:
    """The slots with an indicator: all that have rows, but of two the second, and of one none."""
    slots = np.flatnonzero(pooled)
    category = np.searchsorted(starts, slots, side="right") - 1
    is_first = np.diff(category, prepend=-1) > 0
    return slots[~is_first | (np.bincount(category)[category] > 2)]
