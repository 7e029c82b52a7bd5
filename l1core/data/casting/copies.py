"""Columns that say the same thing: equal up to scale and shift, or under other labels."""

from collections import defaultdict
from hashlib import blake2b

import numpy as np
import pandas as pd

from l1core.arrays import Floats
from l1core.data.blocks import blocks, unit_columns
from l1core.data.columns import Columns, Labels

_TOLERANCE = 2e-7
"""The distance between columns of length 1 that rounding, to float32 at worst, can explain."""


def find_copies(columns: Columns, candidates: list[str]) -> list[list[str]]:
    """Return the sets of candidates that are copies of each other."""
    same_rows = defaultdict(list)
    measured = [name for name in candidates if name not in columns.labels]
    for name in candidates:
        if labels := columns.labels.get(name):
            if len(labels.levels) == 2 and not labels.counts[-1]:
                measured.append(name)
            else:
                same_rows[blake2b(partition(labels)).digest()].append(name)
    sets = [*same_rows.values(), *_linear_copies(columns, measured)]
    return [names for names in sets if len(names) > 1]


def partition(labels: Labels) -> bytes:
    """How a column divides the rows, whatever its labels are."""
    codes, distinct = pd.factorize(labels.codes)
    return codes.astype(np.min_scalar_type(len(distinct))).tobytes()


def _linear_copies(columns: Columns, names: list[str]) -> list[list[str]]:
    """Copies cast the same shadows on random directions, so sorting brings them together."""
    directions = np.random.default_rng(0).standard_normal((2, len(columns.numbers)))
    of_numbers = np.empty((2, columns.numbers.shape[1]))
    for span, block in blocks(columns.numbers):
        of_numbers[:, span] = directions @ unit_columns(block)
    shadows = np.empty((2, len(names)))
    for position, name in enumerate(names):
        if name in columns.labels:
            shadows[:, position] = directions @ _unit(columns, name)
        else:
            shadows[:, position] = of_numbers[:, columns.places[name]]
    first, second = np.abs(shadows)
    order = np.argsort(first)
    ends = np.flatnonzero(np.diff(first[order], append=np.inf) > 6 * _TOLERANCE) + 1
    starts = np.append(0, ends)[:-1]
    sets = []
    for start, end in zip(starts[ends - starts > 1], ends[ends - starts > 1], strict=True):
        run = order[start:end]
        while len(run) > 1:
            near = run[np.abs(second[run] - second[run[0]]) <= 6 * _TOLERANCE]
            same = [near[0], *(j for j in near[1:] if _are_same(columns, names[near[0]], names[j]))]
            sets.append([names[j] for j in same])
            run = run[~np.isin(run, same)]
    return sets


def _unit(columns: Columns, name: str) -> Floats:
    return unit_columns(columns.as_numbers(name)[:, None])[:, 0]


def _are_same(columns: Columns, one: str, other: str) -> bool:
    ours, theirs = columns.as_numbers(one), columns.as_numbers(other)
    if np.array_equal(ours, theirs, equal_nan=True):
        return True
    a, b = _unit(columns, one), _unit(columns, other)
    distance = min(np.linalg.norm(a - b), np.linalg.norm(a + b))
    return bool(distance <= _TOLERANCE) and np.array_equal(np.isnan(ours), np.isnan(theirs))
