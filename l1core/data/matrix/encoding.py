"""The sources as arrays, from which any fold's matrices are made without pandas."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from l1core.arrays import Floats, Ints
from l1core.data.blocks import spans
from l1core.data.levels import indicator_slots, pool_levels
from l1core.optim.scaling import Scaling, standardize_in_place


@dataclass(frozen=True)
class Learned:
    """All that is learned from training rows, apart from the scales."""

    medians: Floats
    """One a numeric source; in a fold, NaN where no value is missing."""
    level_rows: Ints
    """Each slot's rows after pooling."""
    slot_columns: Ints
    """The matrix column that each slot's rows switch on, or -1."""
    number_columns: Ints
    source: Ints
    term: Ints


@dataclass(frozen=True, eq=False)
class Encoding:
    """Call it with (train_rows, test_rows) to get (train, test, source, term).

    Each category has a run of slots: one a level, one for missing, and one for its pool.
    Matrix columns come in the order of their sources.
    """

    numbers: Floats
    """(numeric sources, rows), with NaN for missing."""
    number_sources: Ints
    incomplete: Ints
    """Which rows of `numbers` have a missing value."""
    slots: NDArray[np.int32]
    """(categories, rows)."""
    slot_starts: Ints
    slot_sources: Ints

    def __call__(self, train_rows: Ints, test_rows: Ints) -> tuple[Floats, Floats, Ints, Ints]:
        train, learned, scaling = self.fit(np.asarray(train_rows, dtype=np.int64))
        test_rows = np.asarray(test_rows, dtype=np.int64)
        test = self._matrix(*self._gather(test_rows), learned)
        test -= scaling.center
        test /= scaling.scale
        return train, test, learned.source, learned.term

    def fit(self, rows: Ints) -> tuple[Floats, Learned, Scaling]:
        """Learn from some rows, and return their standardised matrix."""
        numbers, slots = self._gather(rows)
        learned = self._learn(numbers, slots)
        matrix = self._matrix(numbers, slots, learned)
        return matrix, learned, standardize_in_place(matrix)

    def _gather(self, rows: Ints) -> tuple[Floats, NDArray[np.int32]]:
        return self.numbers.take(rows, axis=1), self.slots.take(rows, axis=1)

    def _learn(self, numbers: Floats, slots: NDArray[np.int32]) -> Learned:
        medians = np.full(len(numbers), np.nan)
        medians[self.incomplete] = row_medians(numbers, self.incomplete)
        counts = np.bincount(slots.ravel(), minlength=len(self.slot_sources))
        home, level_rows = pool_levels(counts, self.slot_starts, slots.shape[1])
        indicators = indicator_slots(level_rows, self.slot_starts)
        source = np.concatenate([self.number_sources, self.slot_sources[indicators]])
        term = np.concatenate([np.arange(len(numbers)), len(numbers) + indicators])
        order = np.argsort(source, kind="stable")
        column = np.empty_like(order)
        column[order] = np.arange(len(order))
        slot_columns = np.full(len(counts), -1)
        slot_columns[indicators] = column[len(numbers) :]
        number_columns = column[: len(numbers)]
        return Learned(
            medians, level_rows, slot_columns[home], number_columns, source[order], term[order]
        )

    def _matrix(self, numbers: Floats, slots: NDArray[np.int32], learned: Learned) -> Floats:
        width, rows = len(learned.source), numbers.shape[1]
        if len(self.incomplete):
            gaps = np.flatnonzero(np.isnan(numbers))
            numbers.ravel()[gaps] = learned.medians[gaps // max(1, rows)]
        if width == len(numbers):
            return numbers.T
        # Levels with no indicator go to a spare last column.
        matrix = np.zeros((width + 1, rows))
        matrix[learned.number_columns] = numbers
        column_starts, positions = learned.slot_columns % (width + 1) * rows, np.arange(rows)
        for span in spans(len(slots), rows):
            matrix.ravel()[(column_starts.take(slots[span]) + positions).ravel()] = 1.0
        return matrix[:width].T


def row_medians(numbers: Floats, which: Ints) -> Floats:
    """The medians of some rows without their NaNs; 0 for a row that has nothing else."""
    medians = np.empty(len(which))
    for span in spans(len(which), numbers.shape[1]):
        values = numbers[which[span]]
        values.sort(axis=1)
        count = values.shape[1] - np.count_nonzero(np.isnan(values), axis=1)
        rows = np.arange(len(values))
        middle = values[rows, (count - 1) // 2] / 2 + values[rows, count // 2] / 2
        medians[span] = np.where(count > 0, middle, 0.0)
    return medians
