"""Columns that give the target away."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Floats, Ints
from l1core.data.blocks import blocks, unit_columns
from l1core.data.columns import Columns, Labels, labels_of_numbers
from l1core.data.names import says_measure
from l1core.data.target import Target

_ALMOST = 0.95
"""The share of the target's variance from which a column almost determines it."""
_EXAMINED = 50


@dataclass(frozen=True)
class Leaks:
    """Columns that are the target under other labels, and others that almost determine it."""

    relabelled: list[str]
    almost: list[str]
    counters: dict[str, str]
    """Row numbers that only the classes reveal, each with its reason."""


def find_leaks(columns: Columns, candidates: list[str], target: Target) -> Leaks:
    """Compare each candidate with the target."""
    outcome = _outcome_columns(target)
    strength = np.zeros(columns.numbers.shape[1])
    for span, block in blocks(columns.numbers):
        strength[span] = np.square(outcome.T @ unit_columns(block)).sum(axis=0)
    numeric = [name for name in candidates if name not in columns.labels]
    numeric.sort(key=lambda name: -strength[columns.places[name]])
    categories = [name for name in candidates if name in columns.labels]
    if target.task == "regression":
        strong = [name for name in numeric[:_EXAMINED] if strength[columns.places[name]] > 0.1]
        in_step = [name for name in strong if _in_step(_column(columns, name), target.values)]
        relabelled = [name for name in in_step if _is_rescaled(_column(columns, name), target)]
        almost = [n for n in strong if n in in_step or strength[columns.places[n]] >= _ALMOST]
        counters = {}
    else:
        classes = target.values.astype(np.int64)
        versions = [classes, columns.as_labels(target.name).codes.astype(np.int64)]
        suspects = [*categories, *numeric[:_EXAMINED]]
        relabelled = [n for n in suspects if _is_relabelling(columns, n, versions)]
        almost = [n for n in numeric[:3] if _separates(_column(columns, n), classes)]
        flags = _class_flags(columns, suspects, versions[1])
        # One flag may be a real trait of its class; a full set spells out the target.
        spelled = len(set(flags.values())) >= versions[1].max()
        found = relabelled if spelled else almost
        found += [name for name in flags if name not in found]
        restarting = _class_counters(columns, versions[1])
        counters = dict.fromkeys(restarting, "a row number within each class")
        running = _running_counters(columns, numeric[:_EXAMINED], versions[1])
        counters |= dict.fromkeys(running, "a row number in a file sorted by class")
    almost += [n for n in categories if _explained(columns.labels[n], target) >= _ALMOST]
    return Leaks(relabelled, [name for name in almost if name not in relabelled], counters)


def find_parts(columns: Columns, candidates: list[str], target: Target) -> list[str]:
    """The columns whose sum or difference is the target, up to rounding."""
    rows, filled = len(target.values), columns.summary.filled
    names = [name for name in candidates if name not in columns.labels]
    names = [name for name in names if filled[columns.places[name]] > 0.9 * rows]
    if target.task != "regression" or not 2 <= len(names) <= _EXAMINED:
        return []
    sample = slice(None, None, 1 + rows // 2000)
    block = np.column_stack([_column(columns, name)[sample] for name in names])
    complete = ~np.isnan(block).any(axis=1)
    if complete.sum() < len(names) + 10:
        return []
    block, total = block[complete], target.values[sample][complete]
    weights = np.rint(np.linalg.lstsq(block - block.mean(axis=0), total - total.mean())[0])
    adds_up = np.var(total - block @ weights) < 1e-3 * np.var(total)
    parts = [name for name, weight in zip(names, weights, strict=True) if weight]
    return parts if adds_up and len(parts) > 1 and np.abs(weights).max() == 1 else []


def goes_with(columns: Columns, name: str, target: Target) -> bool:
    """Whether a column's correlation with the target is over two standard errors."""
    correlations = _outcome_columns(target).T @ unit_columns(columns.as_numbers(name)[:, None])
    return bool(np.square(correlations).max() * len(target.values) > 4)


def _column(columns: Columns, name: str) -> Floats:
    return columns.numbers[:, columns.places[name]]


def _outcome_columns(target: Target) -> Floats:
    if target.task == "regression":
        return unit_columns(target.values[:, None].astype(np.float64))
    largest = np.argsort(-np.bincount(target.values.astype(np.int64)))[:10]
    return unit_columns((target.values[:, None] == largest).astype(np.float64))


def _in_step(values: Floats, target: Floats | Ints) -> bool:
    """Whether a column puts the rows in just the order that the target does."""
    present = np.flatnonzero(~np.isnan(values))
    if len(present) < max(10, len(values) / 2):
        return False
    for rows in (present[:200], present):  # Most columns fail on the first few rows.
        rows = rows[np.argsort(target[rows])]
        ours, theirs = np.sign(np.diff(values[rows])), np.sign(np.diff(target[rows]))
        if not (np.array_equal(ours, theirs) or np.array_equal(ours, -theirs)):
            return False
    return True


def _is_rescaled(values: Floats, target: Target) -> bool:
    """Whether a column is the target in other units, its logarithm or a power of it."""
    present = ~np.isnan(values)

    def scales(numbers: Floats) -> Floats:
        logs = [np.log(numbers + shift) for shift in (0, 1) if numbers.min() + shift > 0]
        return unit_columns(np.column_stack([numbers, *logs]))

    correlations = scales(values[present]).T @ scales(target.values[present].astype(np.float64))
    return bool(np.abs(correlations).max() > 1 - 1e-5)


def _is_relabelling(columns: Columns, name: str, versions: list[Ints]) -> bool:
    """Whether levels and classes pair off, with missing either as a level or left out."""
    labels = columns.labels.get(name)
    if labels is None:
        if len(np.unique(_column(columns, name)[:1000])) > versions[1].max() + 2:
            return False
        labels = labels_of_numbers(_column(columns, name))
    for classes in versions:
        count = int(classes.max()) + 1
        if len(labels.levels) not in (count, count - 1):
            continue
        met = _crosstab(labels, classes) > 0
        for pairs in (met[met.any(axis=1)], met[1:] if labels.filled > len(classes) / 2 else met):
            if (pairs.sum(axis=0) == 1).all() and (pairs.sum(axis=1) == 1).all():
                return True
    return False


def _class_flags(columns: Columns, suspects: list[str], classes: Ints) -> dict[str, int]:
    """Find the two-valued columns that mark just one of several classes, each with its class."""
    flags = {}
    for name in suspects if classes.max() > 1 else []:
        if name not in columns.labels and len(np.unique(_column(columns, name)[:1000])) > 2:
            continue
        labels = columns.as_labels(name)
        if np.count_nonzero(labels.counts) == 2:
            met = _crosstab(labels, classes) > 0
            alone = met[met.sum(axis=1) == 1]
            if len(alone) and (met.sum(axis=0) == 1).all():
                flags[name] = int(alone[0].argmax())
    return flags


def _crosstab(labels: Labels, classes: Ints) -> Ints:
    """Count rows by level (missing first) and class."""
    count = int(classes.max()) + 1
    cells = (labels.codes.astype(np.int64) + 1) * count + classes
    return np.bincount(cells, minlength=(len(labels.levels) + 1) * count).reshape(-1, count)


def _separates(values: Floats, classes: Ints) -> bool:
    """Whether cuts along a column put nearly every row of each class on its own side."""
    groups = [values[(classes == code) & ~np.isnan(values)] for code in range(classes.max() + 1)]
    if sum(map(len, groups)) < 0.9 * len(values) or not all(map(len, groups)):
        return False
    ranges = sorted(tuple(np.quantile(group, [0.02, 0.98])) for group in groups)
    return all(ranges[i][1] < ranges[i + 1][0] for i in range(len(ranges) - 1))


def _explained(labels: Labels, target: Target) -> float:
    """The share of the target's variance between a column's levels, adjusted for their number."""
    rows, levels = len(labels.codes), int(np.count_nonzero(labels.counts))
    if rows <= 2 * levels:
        return 0.0
    if target.task == "regression":
        centred = target.values - target.values.mean()
        sums = np.bincount(labels.codes + 1, centred)
        between = (sums**2 / np.maximum(1, np.bincount(labels.codes + 1))).sum()
        unexplained = 1 - between / (centred @ centred)
    else:
        counts = _crosstab(labels, target.values.astype(np.int64)).astype(np.float64)
        within = rows - ((counts**2).sum(axis=1) / np.maximum(1, counts.sum(axis=1))).sum()
        unexplained = within / (rows - (counts.sum(axis=0) ** 2).sum() / rows)
    return float(1 - unexplained * (rows - 1) / (rows - levels))


def _running_counters(columns: Columns, suspects: list[str], classes: Ints) -> list[str]:
    """Find whole numbers that rise from each row to the next, in a file sorted by class."""
    if len(classes) < 20 or np.count_nonzero(np.diff(classes)) > classes.max():
        return []
    whole = (name for name in suspects if columns.summary.whole[columns.places[name]])
    rising = (name for name in whole if (np.diff(_column(columns, name)) > 0).all())
    return [name for name in rising if not says_measure(name)]


def _class_counters(columns: Columns, classes: Ints) -> list[str]:
    summary, largest = columns.summary, np.bincount(classes).max()
    span = summary.high - summary.low + 1
    possible = summary.whole & (summary.low >= 0) & (summary.low <= 1) & (span >= largest)
    possible &= (span <= 1.2 * largest) & (summary.filled == len(classes)) & (largest >= 10)
    return [
        name
        for name, place in columns.places.items()
        if possible[place]
        and len(np.unique(_column(columns, name) * (classes.max() + 1) + classes)) == len(classes)
    ]
