"""Repeated measures: the column that names a subject with several rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from l1core.arrays import Bools, Floats, Ints
from l1core.data import names
from l1core.data.blocks import unit_columns
from l1core.data.choices import Choices
from l1core.data.columns import Columns
from l1core.data.dates import are_dates
from l1core.data.notes import quoted
from l1core.errors import InputError

_MIN_NAMED_SUBJECTS = 6
_MIN_SUBJECTS = 10
_EXAMINED = 20
"""Columns tried at each end of a wide table, and columns compared within the groups."""
_COMPARED_GROUPS = 300


@dataclass(frozen=True)
class _Grouping:
    """How a column divides the rows. Codes follow a number's order, and are -1 where missing."""

    name: str
    codes: Ints
    numbers: Floats | None
    words: list[str]

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes + 1)[1:]

    def repeats(self, least: int) -> bool:
        """Whether there are enough groups, and none holds much of the table."""
        enough = least <= len(self.sizes) <= 0.95 * self.sizes.sum()
        return enough and self.sizes.max() <= len(self.codes) / 3 and not are_dates(self.words)

    @property
    def is_fine(self) -> bool:
        """Whether there are more groups than rows in each."""
        return len(self.sizes) ** 2 >= len(self.codes)

    @property
    def in_runs(self) -> bool:
        return bool(np.count_nonzero(np.diff(self.codes[self.codes >= 0])) < len(self.sizes))

    @property
    def is_numbered(self) -> bool:
        """Whether the values run 1, 2, 3 with few gaps, or are tags such as S01 or B."""
        if self.numbers is None:
            return all(len(word) <= 2 or any(map(str.isdigit, word)) for word in self.words[:50])
        return bool(self.numbers[0] % 100 <= 1 and np.ptp(self.numbers) < 1.2 * len(self.sizes))


def find_group_column(columns: Columns, choices: Choices) -> str | None:
    """The user's group column, or one that plainly names subjects measured several times."""
    if choices.groups != "auto":
        return choices.groups
    taken = {choices.target, *choices.keep, *choices.include, *choices.log}
    whole = [name for name, place in columns.places.items() if columns.summary.whole[place]]
    discrete = [name for name in (*columns.labels, *whole) if name != choices.target]
    free = [name for name in discrete if name not in taken]
    named = (_grouping(name, columns) for name in free if names.says_subject(name))
    subjects = [group for group in named if _bears_out_name(group, columns, choices.target)]
    # The coarsest grouping, such as households over persons, keeps the finer ones whole too.
    if subjects:
        return min(subjects, key=lambda group: (len(group.sizes), group.name)).name
    times = [_grouping(name, columns) for name in list(filter(names.says_occasion, discrete))[:5]]
    ends = dict.fromkeys(free[:_EXAMINED] + free[-_EXAMINED:])
    untold = (n for n in ends if not (names.says_occasion(n) or names.says_measure(n)))
    groupings = (_grouping(name, columns) for name in untold if _may_recur(name, columns))
    subjects = [
        group
        for group in groupings
        if group.repeats(_MIN_SUBJECTS)
        and (_is_panel(group, times) or _holds_alike_rows(group, columns, choices.target))
    ]
    # A subject's weight divides the rows much as its number does, so the likelier label wins.
    subjects.sort(key=lambda group: (not _is_label(group), len(group.sizes), group.name))
    return subjects[0].name if subjects else None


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


def _grouping(name: str, columns: Columns) -> _Grouping:
    if labels := columns.labels.get(name):
        return _Grouping(name, labels.codes.astype(np.int64), None, labels.levels)
    codes, numbers = pd.factorize(columns.numbers[:, columns.places[name]], sort=True)
    return _Grouping(name, codes, np.asarray(numbers), [])


def _may_recur(name: str, columns: Columns) -> bool:
    """Pass quickly over numbers that are spread too widely to be 1, 2, 3, and in no runs."""
    if name in columns.labels or _is_hinted(name):
        return True
    values = columns.present(name)
    repeated = np.count_nonzero(np.diff(values) == 0)
    return len(values) > 0 and bool(np.ptp(values) < len(values) or repeated > len(values) / 4)


def _is_hinted(name: str) -> bool:
    return names.says_identifier(name) or names.may_say_identifier(name)


def _is_label(group: _Grouping) -> bool:
    return group.numbers is None or group.is_numbered or _is_hinted(group.name)


def _bears_out_name(group: _Grouping, columns: Columns, target: str) -> bool:
    """'subject' may be a school's, 'animal' a species, and 'child' a count or an age."""
    if not group.repeats(_MIN_NAMED_SUBJECTS):
        return False
    if names.says_identifier(group.name):
        return True
    if group.numbers is None:
        return group.is_numbered or group.is_fine or _holds_alike_rows(group, columns, target)
    if names.says_measure(group.name):
        return False
    even = group.sizes.std() <= 0.6 * group.sizes.mean()
    many = len(group.sizes) >= 2 * _MIN_SUBJECTS
    return group.in_runs or (names.says_serial(group.name) and bool(even or many))


def _is_panel(group: _Grouping, times: list[_Grouping]) -> bool:
    """Whether each subject is seen at most once an occasion, and on most occasions."""
    count, rows = len(group.sizes), len(group.codes)
    numbered = group.in_runs and group.is_numbered
    if rows < 1.5 * count or not (group.numbers is None or numbered or _is_hinted(group.name)):
        return False
    return any(
        rows <= count * len(time.sizes) <= 2 * rows
        and len(np.unique((group.codes + 1) * (len(time.sizes) + 1) + time.codes)) == rows
        for time in times
    )


def _holds_alike_rows(group: _Grouping, columns: Columns, target: str) -> bool:
    """Whether the target, or most other columns, hardly vary within many small groups."""
    small = group.is_fine or group.sizes.mean() <= 30
    if not small or len(group.sizes) > 0.7 * group.sizes.sum():
        return False
    hinted = _is_hinted(group.name)
    if not (group.in_runs or group.is_numbered or hinted):
        return False
    rows = np.flatnonzero((group.codes >= 0) & (group.codes < _COMPARED_GROUPS))
    others = [n for n in (*columns.places, *columns.labels) if n not in (group.name, target)]
    compared = [target, *others[:: 1 + len(others) // _EXAMINED]]
    block = np.column_stack([columns.as_numbers(name)[rows] for name in compared])
    steady = _are_steady(unit_columns(block), group.codes[rows])
    # In no order and under no such name, a column that settles the target is a good predictor.
    by_target = steady[0] and _is_label(group) and (group.in_runs or hinted)
    return bool(by_target or (steady[1:].sum() >= 3 and steady[1:].mean() > 0.5))


def _are_steady(block: Floats, codes: Ints) -> Bools:
    """Whether columns vary far less within a group than from one group to the next.

    Comparing neighbours, and not all groups, spares a dose whose effect is smooth.
    """
    sizes = np.bincount(codes)
    means = np.column_stack([np.bincount(codes, column) / sizes for column in block.T])
    within = np.square(block - means[codes]).sum(axis=0) / max(1, len(codes) - len(sizes))
    between = np.square(np.diff(means, axis=0)).mean(axis=0) / 2
    return np.asarray((within < 0.1 * between) & (len(codes) - len(sizes) >= _MIN_SUBJECTS))
