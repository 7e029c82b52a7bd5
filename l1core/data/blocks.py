"""Work on a matrix a few columns at a time, so that temporaries stay small and in the cache."""

from collections.abc import Iterator

import numpy as np

from l1core.arrays import Floats

_BLOCK_CELLS = 100_000


def spans(columns: int, rows: int) -> Iterator[slice]:
    """Cut the columns of a matrix into blocks."""
    step = max(1, _BLOCK_CELLS // max(1, rows))
    return (slice(start, start + step) for start in range(0, columns, step))


def blocks(numbers: Floats) -> Iterator[tuple[slice, Floats]]:
    """Walk over the blocks of a matrix in column order, as views."""
    return ((span, numbers[:, span]) for span in spans(numbers.shape[1], len(numbers)))


def unit_columns(block: Floats) -> Floats:
    """Return the columns centred and of length 1, with 0 where a value is missing."""
    means = block.mean(axis=0)
    if not np.isnan(means).any():
        result: Floats = block - means
    else:
        result = block - np.fmin.reduce(block, axis=0)
        np.fmax(result, 0, out=result)
        present = ~np.isnan(block)
        result -= result.sum(axis=0) / np.maximum(1, np.count_nonzero(present, axis=0))
        result *= present
    length = np.sqrt(np.einsum("ij,ij->j", result, result))
    result *= 1 / np.where(length > 0, length, 1)
    return result
