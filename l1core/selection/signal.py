"""A permutation test of whether any candidate column is related to the target."""

from collections.abc import Callable

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.losses import probabilities
from l1core.selection.refit import refit_list
from l1core.selection.study import NO_ROWS, Sample, take_columns

LEVEL = 0.05
PERMUTATIONS = 199
_BATCH = 20
# Three gradients find several modest features more often than one, and a single one nearly so.
_STEEPEST = 3
# A statistic this many times the largest of a batch of permuted ones needs no more of them.
_DECISIVE = 1.5


def has_signal(sample: Sample, groups: Ints | None, seed: int) -> bool:
    """Are the steepest gradients at zero weights steeper than shuffled targets give?"""
    residual = _residual(sample)
    steepest = _steepest_gradient(sample)
    shuffle = _shuffler(residual, groups, np.random.default_rng([seed, 2]))
    observed = steepest([residual])[0] * (1 - 1e-9)  # So that ties survive rounding.
    shuffled = np.empty(0)
    while len(shuffled) < PERMUTATIONS:
        batch = min(_BATCH, PERMUTATIONS - len(shuffled))
        shuffled = np.r_[shuffled, steepest([shuffle() for _ in range(batch)])]
        if observed > _DECISIVE * shuffled.max():
            return True
        if 1 + (shuffled >= observed).sum() > LEVEL * (PERMUTATIONS + 1):
            return False
    return True


def _residual(sample: Sample) -> Floats:
    """Return (outputs, rows): what the intercept and the kept columns leave unexplained."""
    scores = refit_list(sample, NO_ROWS).scores(sample.X)[0]
    if not sample.n_classes:
        return np.asarray(sample.y - scores.T)
    residual = np.eye(sample.n_classes)[sample.y] - probabilities(scores)
    return np.ascontiguousarray(residual.T[-scores.shape[1] :])


def _steepest_gradient(sample: Sample) -> Callable[[list[Floats]], Floats]:
    """Return the statistic, blind to whatever the intercept and kept columns could absorb."""
    free = np.c_[np.ones(len(sample.y)), take_columns(sample.X, sample.kept_columns)]
    basis, size, _ = np.linalg.svd(free, full_matrices=False)
    basis = basis[:, size > 1e-9 * size[0]]

    def steepest(residuals: list[Floats]) -> Floats:
        stacked = np.concatenate(residuals)
        stacked -= stacked @ basis @ basis.T
        gradient = np.abs(np.asarray(stacked @ sample.X))
        gradient[:, sample.kept_columns] = 0
        gradient = gradient.reshape(len(residuals), -1)
        gradient.partition(-min(_STEEPEST, gradient.shape[1]), axis=1)
        steepness = np.linalg.norm(gradient[:, -_STEEPEST:], axis=1)
        lengths = np.linalg.norm(stacked.reshape(len(residuals), -1), axis=1)
        return np.asarray(steepness / np.maximum(lengths, np.finfo(float).tiny))

    return steepest


def _shuffler(
    residual: Floats, groups: Ints | None, rng: np.random.Generator
) -> Callable[[], Floats]:
    """Return a function that shuffles the rows, or subjects as wholes and rows within them."""
    if groups is None:
        return lambda: residual[:, rng.permutation(residual.shape[1])]
    _, subject, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    means = np.array([np.bincount(subject, output) for output in residual]) / sizes
    within = residual - means[:, subject]
    # A small subject's mean is noisier than a large one's, so only like sizes trade places.
    size_class = np.log2(sizes).astype(np.int64)

    def shuffle() -> Floats:
        traded = means[:, _permutation_within(size_class, rng)]
        return traded[:, subject] + within[:, _permutation_within(subject, rng)]

    return shuffle


def _permutation_within(blocks: Ints, rng: np.random.Generator) -> Ints:
    order = np.empty_like(blocks)
    order[np.argsort(blocks, kind="stable")] = np.argsort(blocks + rng.random(len(blocks)))
    return order
