"""Repeated measures: the column that names a subject with several rows."""

import numpy as np

from l1core.arrays import Ints
from l1core.data import names
from l1core.data.choices import Choices
from l1core.data.columns import Columns, Labels
from l1core.data.dates import are_dates
from l1core.data.notes import quoted
from l1core.errors import InputError

_MIN_SUBJECTS = 6
_MIN_PANEL_SUBJECTS = 10


def find_group_column(columns: Columns, choices: Choices) -> str | None:
    """The user's group column, or one that plainly names subjects measured several times."""
    if choices.groups != "auto":
        return choices.groups
    taken = {choices.target, *choices.keep, *choices.include}
    whole = [name for name, place in columns.places.items() if columns.summary.whole[place]]
    free = [name for name in (*columns.labels, *whole) if name not in taken]
    subjects = [name for name in free if names.says_subject(name) and _repeats(name, columns)]
    if not subjects:
        occasions = [name for name in (*columns.labels, *whole) if names.says_occasion(name)][:5]
        times = [columns.as_labels(name) for name in occasions if name != choices.target]
        named = (
            [n for n in free if n in columns.labels or names.says_identifier(n)] if times else []
        )
        named = [name for name in named if not names.says_occasion(name)]
        subjects = [n for n in named if any(_is_panel(columns.as_labels(n), t) for t in times)]
    # The coarsest grouping, such as households over persons, keeps the finer ones whole too.
    return min(subjects, key=lambda name: (len(columns.as_labels(name).levels), name), default=None)


def group_codes(name: str, columns: Columns) -> Ints:
    """Number the groups from 0. A row with no value is a group of its own."""
    labels = columns.as_labels(name).in_order()
    codes = labels.codes.astype(np.int64)
    codes[codes < 0] = len(labels.levels) + np.arange(labels.counts[-1])
    if codes.max() < 2:
        raise InputError(
            f"{quoted(name)} has fewer than three groups, too few to hold some out. Choose the "
            "column that names the subject, or none."
        )
    return codes


def _repeats(name: str, columns: Columns) -> bool:
    labels = columns.as_labels(name)
    if name in columns.places and not names.says_identifier(name):
        # A column 'child' or 'patient' may be a count or a height; labels recur about evenly.
        sizes = labels.counts[:-1]
        if not len(sizes) or sizes.std() > 0.6 * sizes.mean():
            return False
    enough = _MIN_SUBJECTS <= len(labels.levels) <= 0.95 * labels.filled
    return enough and bool(labels.counts[:-1].max() <= len(labels.codes) / 3)


def _is_panel(subjects: Labels, occasions: Labels) -> bool:
    """Whether each subject is seen at most once an occasion, and on most occasions."""
    count, times, rows = len(subjects.levels), len(occasions.levels), len(subjects.codes)
    if count < _MIN_PANEL_SUBJECTS or rows < 1.5 * count or not rows <= count * times <= 2 * rows:
        return False
    pairs = (subjects.codes.astype(np.int64) + 1) * (times + 1) + occasions.codes
    return len(np.unique(pairs)) == rows and not are_dates(subjects.levels)
