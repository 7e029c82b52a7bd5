"""Seeded, stratified splits that keep a subject's rows together."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Bools, Ints
from l1core.errors import InputError
from l1core.selection.study import Study

FOLDS = 5
_TARGET_BINS = 10


@dataclass(frozen=True, eq=False)
class Split:
    """Rows, divided into training and held-out ones."""

    rows: Ints
    held_out: Bools
    repeat: int

    @property
    def train(self) -> Ints:
        return self.rows[~self.held_out]

    @property
    def test(self) -> Ints:
        return self.rows[self.held_out]


def repeats_for(n_rows: int) -> int:
    """Small tables are split several times, so that the answer does not hang on the seed."""
    return 4 if n_rows <= 300 else 3 if n_rows <= 1000 else 2 if n_rows <= 2500 else 1


def subsamples_for(n_rows: int) -> int:
    """Halves of a huge table differ little and cost much, so fewer are drawn."""
    return 100 if n_rows <= 100_000 else 20


def cross_validation_splits(study: Study, rows: Ints, seed: int, repeats: int) -> list[Split]:
    """Split `rows` into five folds, or fewer if classes or subjects are scarce."""
    units = _Units(study, rows)
    folds = min(FOLDS, units.count)
    if study.n_classes:
        # A fold needs two classes to be scored.
        folds = min(folds, int(np.sort(units.holds.sum(axis=0))[-2]))
    return units.deal(max(folds, 2), repeats, np.random.default_rng([seed, 0]))


def half_samples(study: Study, seed: int, pairs: int) -> list[Split]:
    """Return `pairs` pairs of complementary halves, as the training rows of splits."""
    return _Units(study, study.rows).deal(2, pairs, np.random.default_rng([seed, 1]))


def checked_splits(study: Study, seed: int) -> list[Split]:
    """Split all rows, repeatedly if they are few. Refuse data of which nothing can be held out."""
    splits = cross_validation_splits(study, study.rows, seed, repeats_for(len(study.y)))
    if all(study.n_classes and np.ptp(study.y[split.test]) == 0 for split in splits):
        raise InputError(
            "A list cannot be judged, because too few groups or rows hold each class for some to "
            "be held out. Choose another group column, or none, or give the bound yourself."
        )
    return splits


class _Units:
    """What is dealt into folds: subjects if there are groups, and else single rows."""

    def __init__(self, study: Study, rows: Ints) -> None:
        self.rows = rows
        if study.groups is None:
            self.of_row = np.arange(len(rows))
        else:
            self.of_row = np.unique(study.groups[rows], return_inverse=True)[1]
        self.count = int(self.of_row.max()) + 1
        y = study.y[rows]
        self.holds = np.zeros((self.count, study.n_classes or 1), dtype=bool)
        if study.n_classes:
            self.holds[self.of_row, y] = True
            rarest_first = np.argsort(self.holds.sum(axis=0), kind="stable")
            self.stratum = self.holds[:, rarest_first].argmax(axis=1)
        else:
            self.holds[:] = True
            means = np.bincount(self.of_row, y) / np.bincount(self.of_row)
            bins = min(_TARGET_BINS, self.count // (2 * FOLDS) + 1)
            self.stratum = np.searchsorted(np.quantile(means, np.arange(1, bins) / bins), means)

    def deal(self, folds: int, repeats: int, rng: np.random.Generator) -> list[Split]:
        splits = []
        for repeat in range(repeats):
            order = rng.permutation(self.count)
            order = order[np.argsort(self.stratum[order].astype(np.int16), kind="stable")]
            fold = np.empty(self.count, dtype=np.int64)
            fold[order] = np.arange(self.count) % folds
            for held_out in (self._leaving_every_class(fold == k) for k in range(folds)):
                if held_out.any():
                    splits.append(Split(self.rows, held_out[self.of_row], repeat))
        return splits

    def _leaving_every_class(self, held_out: Bools) -> Bools:
        """Hand units back to training until it has every class."""
        for holders in self.holds.T:
            if not (holders & ~held_out).any():
                held_out[holders.argmax()] = False
        return held_out
