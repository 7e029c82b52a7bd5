"""A table's columns as arrays: all numbers in one block, and all else as coded labels."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from l1core.arrays import Bools, Floats, Ints
from l1core.data.blocks import blocks
from l1core.data.cleaning import factorize
from l1core.data.limits import MAX_NUMBER
from l1core.data.numerals import spell

Codes = NDArray[np.int32]

_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")


@dataclass(frozen=True)
class Labels:
    """Each row's place among `levels`, every one of which occurs; -1 where it is missing."""

    codes: Codes
    levels: list[str]

    @cached_property
    def counts(self) -> Ints:
        """The rows of each level, and last the missing ones."""
        counts = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)
        return np.concatenate([counts[1:], counts[:1]])

    @property
    def filled(self) -> int:
        return len(self.codes) - int(self.counts[-1])

    def take(self, rows: Ints) -> "Labels":
        part = Labels(self.codes[rows], self.levels)
        return part.with_levels(np.flatnonzero(part.counts[:-1]).tolist())

    def with_levels(self, places: list[int]) -> "Labels":
        """Keep these levels, in this order; the others become missing."""
        recode = np.full(len(self.levels) + 1, -1, dtype=np.int32)
        recode[places] = np.arange(len(places))
        return Labels(recode[self.codes], [self.levels[place] for place in places])

    def in_order(self) -> "Labels":
        """Sort the levels, numbers by value, so that nothing hangs on the order of the rows."""
        keys = [
            (0, float(level), level) if _PLAIN_NUMBER.fullmatch(level) else (1, 0, level.casefold())
            for level in self.levels
        ]
        return self.with_levels(sorted(range(len(keys)), key=keys.__getitem__))


def labels_of(column: pd.Series) -> Labels:
    codes, levels = factorize(column)
    return Labels(codes.astype(np.int32), levels)


def labels_of_numbers(values: Floats) -> Labels:
    codes, levels = pd.factorize(values)
    return Labels(codes.astype(np.int32), [spell(level) for level in levels.tolist()])


@dataclass(frozen=True)
class Columns:
    """`numbers` is in column order, with NaN for missing; `places` names its columns."""

    numbers: Floats
    places: dict[str, int]
    labels: dict[str, Labels]

    def as_labels(self, name: str) -> Labels:
        if name in self.labels:
            return self.labels[name]
        return labels_of_numbers(self.numbers[:, self.places[name]])

    def as_numbers(self, name: str) -> Floats:
        """A column's numbers, or the codes of its labels."""
        if name in self.labels:
            return self.labels[name].codes.astype(np.float64)
        return self.numbers[:, self.places[name]]

    def present(self, name: str) -> Floats:
        """A numeric column without its missing values."""
        values: Floats = self.numbers[:, self.places[name]]
        return values[~np.isnan(values)]

    def take(self, rows: Ints) -> "Columns":
        if len(rows) == len(self.numbers):
            return self
        labels = {name: column.take(rows) for name, column in self.labels.items()}
        return Columns(self.numbers.T.take(rows, axis=1).T, self.places, labels)

    @cached_property
    def summary(self) -> "Summary":
        return summarize(self.numbers)


def columns_of(frame: pd.DataFrame) -> Columns:
    """Copy a cleaned frame into arrays. An infinite number counts as missing."""
    numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], dtype=bool)
    part = frame if numeric.all() else frame.loc[:, numeric]
    numbers = np.asfortranarray(part.to_numpy(np.float64, copy=True))
    for _, block in blocks(numbers):
        block[np.abs(block) > MAX_NUMBER] = np.nan
    places = {name: place for place, name in enumerate(part.columns.tolist())}
    labels = {name: labels_of(frame[name]) for name in frame.columns[~numeric].tolist()}
    return Columns(numbers, places, labels)


@dataclass(frozen=True)
class Summary:
    """Each numeric column's extremes (NaN if it is empty), filled rows, and wholeness."""

    low: Floats
    high: Floats
    filled: Ints
    whole: Bools


def summarize(numbers: Floats) -> Summary:
    filled = np.empty(numbers.shape[1], dtype=np.int64)
    whole = np.empty(numbers.shape[1], dtype=bool)
    for span, block in blocks(numbers):
        filled[span] = len(block) - np.count_nonzero(np.isnan(block), axis=0)
        whole[span] = np.count_nonzero(block == np.rint(block), axis=0) == filled[span]
    return Summary(np.fmin.reduce(numbers, axis=0), np.fmax.reduce(numbers, axis=0), filled, whole)
