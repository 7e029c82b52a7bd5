"""Columns that carry nearly the same information as a listed one."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.optim.fits import Fits
from l1core.selection.study import Sample

CORRELATION = 0.8
MOST = 5
# A source whose levels' squared correlations sum to less than this cannot reach CORRELATION.
_WORTH_SOLVING = 0.3


@dataclass(frozen=True)
class StandIn:
    source: int
    correlation: float
    """Signed between single columns; a multiple correlation where there are several levels."""


def find_stand_ins(sample: Sample, fit: Fits, listed: Ints) -> list[list[StandIn]]:
    """Return the other sources that are closest to each listed one."""
    X, widths = np.asarray(sample.X), np.bincount(sample.source)
    signals = np.empty((len(listed), len(X)))
    for signal, source in zip(signals, listed, strict=True):
        # A category is compared by the levels that the model uses, as it weighs them.
        mine = sample.source[fit.columns] == source
        weights = fit.weights[0][:, mine]
        leading = weights[np.abs(weights).sum(axis=1).argmax()]
        signal[:] = X[:, fit.columns[mine]] @ (leading if widths[source] > 1 else np.ones(1))
        signal /= np.linalg.norm(signal) * np.sqrt(len(X))
    return [
        _closest(X, sample.source, widths, correlation, source)
        for correlation, source in zip(signals @ X, listed, strict=True)
    ]


def _closest(
    X: Floats, source: Ints, widths: Ints, correlation: Floats, owner: int
) -> list[StandIn]:
    explained = np.bincount(source, correlation**2)
    explained[owner] = 0
    by_source = np.bincount(source, correlation) * (explained > 0) * (widths == 1)
    for other in np.flatnonzero((widths > 1) & (explained >= _WORTH_SOLVING)):
        levels, towards = X[:, source == other], correlation[source == other]
        weights = np.linalg.lstsq(levels.T @ levels / len(X), towards, rcond=1e-10)[0]
        by_source[other] = np.sqrt(towards @ weights)
    if widths[owner] > 1:
        by_source = np.abs(by_source)
    close = np.flatnonzero(np.abs(by_source) >= CORRELATION)
    close = close[np.argsort(-np.abs(by_source[close]), kind="stable")[:MOST]]
    return [StandIn(int(other), float(np.clip(by_source[other], -1, 1))) for other in close]
