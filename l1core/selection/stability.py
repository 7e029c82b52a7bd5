"""How often half of the rows give the same features, for lists of every length at once."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.errors import InputError
from l1core.progress import Progress, silent
from l1core.selection.folds import Split, half_samples
from l1core.selection.lists import lists_by_length, trace_to_length
from l1core.selection.study import Study
from l1core.selection.workers import Workers


@dataclass(frozen=True, eq=False)
class HalfSample:
    """One half's list of each length, with the weights of the fit that it was read from."""

    sources: Ints
    members: Bools
    """(lengths, sources)."""
    terms: Ints
    weights: Floats
    """(lengths, outputs, terms)."""


@dataclass(frozen=True, eq=False)
class Subsamples:
    """The lists of all the halves."""

    halves: list[HalfSample]
    n_sources: int

    def chosen(self, length: int) -> Bools:
        """Return (halves, sources): which sources are in each half's list of this length."""
        chosen = np.zeros((len(self.halves), self.n_sources), dtype=bool)
        for row, half in zip(chosen, self.halves, strict=True):
            row[half.sources] = half.members[length]
        return chosen

    def agreement(self, length: int, terms: Ints, weights: Floats) -> Floats:
        """Return (halves, terms): each half's weights times these (outputs, terms) weights."""
        products = np.zeros((len(self.halves), len(terms)))
        for row, half in zip(products, self.halves, strict=True):
            ours, theirs = np.nonzero(terms[:, None] == half.terms)
            row[ours] = (weights[:, ours] * half.weights[length][:, theirs]).sum(axis=0)
        return products


def draw_subsamples(
    workers: Workers, longest: int, pairs: int, seed: int, progress: Progress = silent
) -> Subsamples:
    """Choose a list of each length up to `longest` on complementary halves of the rows."""
    task = partial(_choose_on_half, longest=longest)
    splits = half_samples(workers.study, seed, pairs)
    halves = workers.map(task, splits, progress, "Checking stability")
    return Subsamples([half for half in halves if half is not None], workers.study.n_sources)


def _choose_on_half(study: Study, split: Split, longest: int) -> HalfSample | None:
    sample = study.sample(split.train)
    try:
        fits = trace_to_length(sample, sample.solver(), longest)
    except InputError:
        return None  # The kept columns alone separate this half, so it says nothing of the rest.
    lists = lists_by_length(sample, fits, np.arange(longest + 1))
    used = np.isin(sample.source[fits.columns], lists.sources)
    terms = sample.term[fits.columns[used]]
    return HalfSample(lists.sources, lists.members, terms, fits.weights[:, :, used][lists.fit])
