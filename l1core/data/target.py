"""The column to predict: which it probably is, its task, and its classes."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from l1core.arrays import Floats, Ints
from l1core.data import names
from l1core.data.casting.screening import screen
from l1core.data.choices import Choices, Label, Task
from l1core.data.columns import Columns, Labels, columns_of
from l1core.data.notes import counted, listed, quoted, suggestion
from l1core.data.numerals import match_key
from l1core.data.table import Table
from l1core.errors import InputError

MIN_ROWS = 6
MAX_CLASSES = 100
_POSITIVE_LABELS = ("1", "true", "yes")
_POSITIVE_BY_PAIR = {("n", "y"): "y", ("f", "t"): "t", ("negative", "positive"): "positive"}


class TargetGuess(NamedTuple):
    """The likeliest target, and whether its name settles the matter."""

    column: str
    settled: bool


@dataclass(frozen=True, eq=False)
class Target:
    """The target on the rows that have one."""

    name: str
    task: Task
    classes: tuple[Label, ...]
    """The user's own labels in code order: (negative, positive) if binary, none for regression."""
    positive: Label | None
    values: Floats | Ints = field(repr=False)
    """Class codes from 0 (int64), or the numbers (float64)."""
    labels: tuple[Label, ...] = ()
    """All the column's classes, also when one of them stands against the rest."""


def guess_target(table: Table) -> TargetGuess:
    """Guess the target: by its name, or else the last column that could be one."""
    everything = table.frame.columns.tolist()
    for pool in (list(table.label_columns), everything):
        plain = [name for name in pool if names.says_target(name)]
        if "x" in map(str.casefold, everything):  # Beside x, y is a coordinate.
            plain = [name for name in plain if name.casefold() != "y"]
        if usable := _usable(table, plain):
            return TargetGuess(usable[-1], len(usable) == 1)
        likely = [name for name in pool if names.may_say_target(name)]
        last = [name for name in pool[-50:] if not names.says_only_occasion(name)]
        for candidates in (likely, last[-1:], last, pool):
            if usable := _usable(table, candidates):
                return TargetGuess(usable[-1], False)
    raise InputError(
        "No column could be a target: each is an identifier, a date, free text, constant or empty. "
        "Check how the file was read."
    )


def _usable(table: Table, candidates: list[str]) -> list[str]:
    if not candidates:
        return []
    columns = columns_of(table.frame[candidates])
    unfit = set(screen(columns))
    unfit |= {name for name, column in columns.labels.items() if len(column.levels) > MAX_CLASSES}
    unfit |= {name for name, column in columns.labels.items() if len(column.levels) < 2}
    return [name for name in candidates if name not in unfit and not names.says_identifier(name)]


def build_target(
    table: Table, columns: Columns, choices: Choices
) -> tuple[Target, Ints, list[str]]:
    """Return the target, the positions of the rows that have one, and notes."""
    name = choices.target
    numbers = None if name in columns.labels else columns.numbers[:, columns.places[name]]
    present = columns.labels[name].codes >= 0 if numbers is None else ~np.isnan(numbers)
    rows = np.flatnonzero(present)
    if len(rows) < MIN_ROWS:
        raise InputError(
            f"{quoted(name)} has a value in {counted(len(rows), 'row')}, and at least {MIN_ROWS} "
            "are needed. Add rows or choose another target."
        )
    notes = []
    if left_out := len(present) - len(rows):
        notes.append(f"Left out {counted(left_out, 'row')} with no value of {quoted(name)}.")
    if numbers is not None and _is_regression(numbers[rows], choices):
        notes.append(f"{quoted(name)} is predicted as a number.")
        return Target(name, "regression", (), None, numbers[rows]), rows, notes
    labels = columns.as_labels(name).take(rows)
    if choices.task == "regression" and len(labels.levels) > 1:
        raise InputError(
            f"Regression needs numbers, but {quoted(name)} holds labels such as "
            f"{listed(labels.levels[:2])}. Predict its classes, or choose another target."
        )
    column, spellings = table.as_read([name])[name].iloc[rows], table.spellings.get(name, {})
    target = _class_target(column, spellings, labels.in_order(), choices)
    return target, rows, [*notes, _describe(target)]


def _is_regression(values: Floats, choices: Choices) -> bool:
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) == 1 or choices.positive is not None or choices.target in choices.categorical:
        return False
    if choices.task is not None:
        return choices.task == "regression"
    if len(levels) == 2:
        return False
    common = counts > 1
    if len(levels) == common.sum() + 1 and _are_ample(counts[common]):
        levels, counts = levels[common], counts[common]  # The lone value is a slip among classes.
    numbered = (levels == np.rint(levels)).all() and levels[-1] - levels[0] < len(levels) + 2
    named = "class" in names.words(choices.target) or "label" in names.words(choices.target)
    few = len(levels) <= (MAX_CLASSES if named else 10) and len(values) >= 4 * len(levels)
    return not (numbered and few and counts.min() >= 2)


def _are_ample(counts: Ints) -> bool:
    """Whether values recur as classes do, and do not tail off as a count does."""
    if len(counts) < 2 or counts.min() < 10:
        return False
    return len(counts) == 2 or bool(4 * counts.min() >= counts.max())


def _class_target(
    column: pd.Series, spellings: dict[float, str], labels: Labels, choices: Choices
) -> Target:
    name, codes, counts = choices.target, labels.codes.astype(np.int64), labels.counts[:-1]
    if len(counts) == 1:
        raise InputError(
            f"{quoted(name)} has only one class, {quoted(labels.levels[0])}, so there is nothing "
            "to predict. Choose another target."
        )
    if len(counts) > MAX_CLASSES and choices.positive is None:
        raise InputError(
            f"{quoted(name)} has {len(counts):,} different values, and the limit is {MAX_CLASSES} "
            "classes. Choose another target, or one class against the rest."
        )
    firsts = column.iloc[np.unique(codes, return_index=True)[1]].tolist()
    own = tuple(_own_label(spellings.get(value, value)) for value in firsts)
    if choices.task == "multiclass" and len(own) == 2:
        raise InputError(f"{quoted(name)} has only two classes, so its task is binary.")
    if len(own) > 2 and choices.task != "binary" and choices.positive is None:
        target = Target(name, "multiclass", own, None, codes, own)
    else:
        place = (
            own.index(choices.positive)
            if choices.positive in own
            else _positive_place(labels, choices)
        )
        negative = own[1 - place] if len(own) == 2 else f"not {labels.levels[place]}"
        values = (codes == place).astype(np.int64)
        target = Target(name, "binary", (negative, own[place]), own[place], values, own)
    sizes = np.bincount(target.values.astype(np.int64))
    if lone := [label for label, size in zip(target.classes, sizes, strict=True) if size < 2]:
        other = "choose another target" if isinstance(lone[0], str) else "ask for regression"
        raise InputError(
            f"In {quoted(name)}, there is only one row of class {listed(lone)}, and a class needs "
            f"two or more. Correct the label, say that it means missing, or {other}."
        )
    return target


def _own_label(value: Any) -> Label:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, str | int | float) else str(value)


def _positive_place(labels: Labels, choices: Choices) -> int:
    keys = [match_key(level) for level in labels.levels]
    if choices.positive is None:
        wanted = (*_POSITIVE_LABELS, _POSITIVE_BY_PAIR.get((keys[0], keys[-1]), ""))
        rarest = len(keys) - 1 - int(labels.counts[-2::-1].argmin())
        return next((keys.index(key) for key in wanted if key in keys), rarest)
    key = match_key(choices.positive)
    synonym = {"1": "true", "true": "1", "0": "false", "false": "0"}.get(key)
    for candidate in (key, synonym):
        if candidate in keys:
            return keys.index(candidate)
    raise InputError(
        f"{quoted(choices.target)} has no class {quoted(choices.positive)}. "
        f"{suggestion(choices.positive, labels.levels)}"
    )


def _describe(target: Target) -> str:
    if target.task == "multiclass":
        return f"{quoted(target.name)} has {len(target.classes)} classes: {listed(target.classes)}."
    rest = quoted(target.classes[0]) if len(target.labels) == 2 else "all the others"
    rows = f"{int(target.values.sum()):,} of {len(target.values):,} rows"
    return (
        f"The positive class of {quoted(target.name)} is {quoted(target.positive)} ({rows}), "
        f"against {rest}."
    )
