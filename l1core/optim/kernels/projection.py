"""The nearest point of the L1 ball: every size shrinks by one threshold, found by Newton's method.

The threshold is held as origin + offset, with sizes measured from the origin, so nothing cancels
however far the entries are from zero. Each pass quarters the product of the overshoot and the
number of survivors, so the passes are O(log n + bits) at worst, and about ten in practice.
"""

import math

import numpy as np

from l1core.arrays import Floats
from l1core.optim.kernels.compiling import entry_point, kernel, summing_kernel


@summing_kernel
def _survey(v: Floats) -> tuple[float, float]:
    """Return the largest size, NaN counting as largest, and the sum of sizes."""
    top_bits, total = np.int64(0), 0.0
    for i in range(len(v)):
        size = np.float64(abs(v[i]))
        top_bits = max(top_bits, size.view(np.int64))  # Unlike floats, this vectorises.
        total += size
    return float(np.int64(top_bits).view(np.float64)), total


@kernel
def _excess(entry: float, origin: float, offset: float) -> float:
    return (abs(entry) - origin) - offset


@summing_kernel
def _survivors(v: Floats, origin: float, offset: float) -> tuple[int, float]:
    """Return how many entries exceed the threshold, and by how much in all."""
    count, total = 0, 0.0
    for i in range(len(v)):
        excess = _excess(v[i], origin, offset)
        count += excess > 0
        total += excess if excess > 0 else 0.0
    return count, total


@kernel
def _gather_above(v: Floats, floor: float, out: Floats) -> int:
    count = np.uint64(0)
    for i in range(len(v)):
        entry = v[i]
        out[count] = entry
        count += np.uint64(abs(entry) >= floor)
    return int(count)


@kernel
def _two_sum(a: float, b: float) -> tuple[float, float]:
    """Return a + b rounded, and what the rounding lost."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@entry_point
def project(v: Floats, radius: float, out: Floats) -> bool:
    """Write v's projection into `out`; return False if v is not finite."""
    top, total = _survey(v)
    if not math.isfinite(top):
        return False
    origin = offset = 0.0
    if total > radius:
        if top > radius:
            origin, offset = _two_sum(top, -radius)
        gathered, count = -1, -1
        for _ in range(200):
            before = count
            if gathered < 0:
                count, total = _survivors(v, origin, offset)
            else:
                count, total = _survivors(out[:gathered], origin, offset)
            if count == 0:
                break
            origin, offset = _two_sum(origin, offset + (total - radius) / count)
            if count == before or abs(total - radius) <= 4e-16 * radius:
                break
            floor = origin - 1e-12 * min(top, radius)  # Rounding may have overshot.
            if gathered < 0 and count < len(v) // 8:
                gathered = _gather_above(v, floor, out)
            elif count < gathered // 8:
                gathered = _gather_above(out[:gathered], floor, out)
        if origin < 0:
            origin = offset = 0.0
    for i in range(len(v)):
        excess = _excess(v[i], origin, offset)
        out[i] = math.copysign(excess, v[i]) if excess > 0 else 0.0
    return True
