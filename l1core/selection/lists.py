"""The list of each length along a path."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.optim.fits import Fits
from l1core.optim.newton import NewtonSolver
from l1core.optim.path import trace_path
from l1core.progress import Progress, silent
from l1core.selection.study import Sample

LONGEST = 100
"""The path and the evidence cover lists up to this length, unless a longer one is asked for."""


@dataclass(frozen=True, eq=False)
class Lists:
    """One list for each length asked for; the longest there is where the path ends sooner."""

    sources: Ints
    members: Bools
    """(lengths, sources)."""
    fit: Ints
    """The fit from which each list was read."""


def source_weights(sample: Sample, fits: Fits) -> tuple[Ints, Floats]:
    """Return the sources that spend budget, and their summed absolute weight at each bound."""
    budgeted = ~np.isin(fits.columns, sample.kept_columns)
    sources, position = np.unique(sample.source[fits.columns[budgeted]], return_inverse=True)
    strength = np.zeros((len(sources), len(fits.bounds)))
    np.add.at(strength, position, np.abs(fits.weights).sum(axis=1).T[budgeted])
    return sources, strength.T


def trace_to_length(
    sample: Sample, solver: NewtonSolver, length: int, progress: Progress = silent
) -> Fits:
    """Follow the path until its list is sure to have had `length` sources, or it ends."""
    widest = np.sort(np.bincount(sample.source))[::-1][:length]

    def has_more(fits: Fits) -> bool:
        return bool(np.count_nonzero(source_weights(sample, fits)[1], axis=1).max() > length)

    return trace_path(solver, int(widest.sum()) + len(sample.kept_columns), progress, has_more)


def lists_by_length(sample: Sample, fits: Fits, lengths: Ints) -> Lists:
    """Read each length from the first fit that reaches it, dropping that fit's weakest extras."""
    sources, strength = source_weights(sample, fits)
    longest_yet = np.maximum.accumulate(np.count_nonzero(strength, axis=1))
    fit = np.searchsorted(longest_yet, np.minimum(lengths, longest_yet[-1]))
    rank = np.argsort(np.argsort(-strength[fit], axis=1, kind="stable"), axis=1)
    members = (rank < lengths[:, None]) & (strength[fit] > 0)
    used = members.any(axis=0)
    return Lists(sources[used], members[:, used], fit)
