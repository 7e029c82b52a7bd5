"""Held-out predictions of lists that are chosen, and refitted, inside each fold."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.errors import InputError
from l1core.progress import Progress, silent
from l1core.selection.folds import Split
from l1core.selection.lists import lists_by_length, trace_to_length
from l1core.selection.refit import Refits, refit_lists
from l1core.selection.study import NO_ROWS, Sample, Study
from l1core.selection.workers import Workers

ACTIVITY = "Cross-validating lists"
EVERY_LENGTH_UP_TO = 30
_LENGTH_RATIO = 1.12


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The predictions of one or more models for the rows that they did not see."""

    splits: list[Split]
    scores: list[Floats]
    """For each split (models, rows, outputs): linear scores, or numbers in the target's units."""

    def model(self, index: int) -> "HeldOut":
        """Return one model's share of the predictions."""
        return HeldOut(self.splits, [scores[index : index + 1] for scores in self.scores])

    def first_round(self) -> tuple[Ints, Floats]:
        """Return the rows, in order, and the first model's scores when each is first held out."""
        count = sum(split.repeat == 0 for split in self.splits)
        rows = np.concatenate([split.test for split in self.splits[:count]])
        order = np.argsort(rows)
        return rows[order], np.concatenate([scores[0] for scores in self.scores[:count]])[order]


def length_grid(longest: int) -> Ints:
    """Return the list lengths to try: each short one, then ever wider steps."""
    lengths = list(range(min(longest, EVERY_LENGTH_UP_TO) + 1))
    while lengths[-1] < longest:
        lengths.append(min(longest, round(lengths[-1] * _LENGTH_RATIO)))
    return np.array(lengths)


def learn_lists(sample: Sample, lengths: Ints) -> Refits:
    """Choose a list of each length from the training rows, and refit it."""
    try:
        fits = trace_to_length(sample, sample.solver(), int(lengths[-1]))
    except InputError:
        # The kept columns alone separate these rows, so nothing can join them.
        return refit_lists(sample, NO_ROWS, np.zeros((len(lengths), 0), dtype=bool))
    lists = lists_by_length(sample, fits, lengths)
    return refit_lists(sample, lists.sources, lists.members)


def predict_fold(study: Study, split: Split, lengths: Ints) -> Floats:
    """Return the held-out scores of the list of each length."""
    sample = study.sample(split.train, split.test)
    return learn_lists(sample, lengths).held_out_scores(sample)


def cross_validate(
    workers: Workers, splits: list[Split], lengths: Ints, progress: Progress = silent
) -> HeldOut:
    """Predict every split's held-out rows with a list of each length."""
    task = partial(predict_fold, lengths=lengths)
    return HeldOut(splits, workers.map(task, splits, progress, ACTIVITY))
