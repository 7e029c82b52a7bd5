"""Loops over vectors. Each runs the length of its first argument."""

from l1core.arrays import Floats
from l1core.optim.kernels.compiling import kernel, summing_kernel

TILE = 4
"""Matrix products are taken TILE × TILE at a time, so that each load feeds several sums."""

Four = tuple[Floats, Floats, Floats, Floats]


@summing_kernel
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@summing_kernel
def dot_both(a: Floats, b: Floats, c: Floats) -> tuple[float, float]:
    """Return a·b and a·c, reading a once."""
    with_b = with_c = 0.0
    for i in range(len(a)):
        with_b += a[i] * b[i]
        with_c += a[i] * c[i]
    return with_b, with_c


@summing_kernel
def dot_four(a: Floats, b: Four) -> tuple[float, float, float, float]:
    s0 = s1 = s2 = s3 = 0.0
    for i in range(len(a)):
        s0, s1 = s0 + a[i] * b[0][i], s1 + a[i] * b[1][i]
        s2, s3 = s2 + a[i] * b[2][i], s3 + a[i] * b[3][i]
    return s0, s1, s2, s3


@summing_kernel
def dot_tile(a: Four, b: Four, out: Floats) -> None:
    """Set out[j, i] to a[i]·b[j]."""
    s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = 0.0
    s20 = s21 = s22 = s23 = s30 = s31 = s32 = s33 = 0.0
    for i in range(len(a[0])):
        a0, a1, a2, a3 = a[0][i], a[1][i], a[2][i], a[3][i]
        b0, b1, b2, b3 = b[0][i], b[1][i], b[2][i], b[3][i]
        s00, s01, s02, s03 = s00 + a0 * b0, s01 + a0 * b1, s02 + a0 * b2, s03 + a0 * b3
        s10, s11, s12, s13 = s10 + a1 * b0, s11 + a1 * b1, s12 + a1 * b2, s13 + a1 * b3
        s20, s21, s22, s23 = s20 + a2 * b0, s21 + a2 * b1, s22 + a2 * b2, s23 + a2 * b3
        s30, s31, s32, s33 = s30 + a3 * b0, s31 + a3 * b1, s32 + a3 * b2, s33 + a3 * b3
    out[0, 0], out[1, 0], out[2, 0], out[3, 0] = s00, s01, s02, s03
    out[0, 1], out[1, 1], out[2, 1], out[3, 1] = s10, s11, s12, s13
    out[0, 2], out[1, 2], out[2, 2], out[3, 2] = s20, s21, s22, s23
    out[0, 3], out[1, 3], out[2, 3], out[3, 3] = s30, s31, s32, s33


@kernel
def add_scaled(out: Floats, factor: float, a: Floats) -> None:
    for i in range(len(out)):
        out[i] += factor * a[i]


@kernel
def add_four(out: Floats, factors: tuple[float, float, float, float], a: Four) -> None:
    f0, f1, f2, f3 = factors
    for i in range(len(out)):
        out[i] = out[i] + f0 * a[0][i] + f1 * a[1][i] + f2 * a[2][i] + f3 * a[3][i]


@kernel
def set_scaled(out: Floats, factor: float, a: Floats) -> None:
    for i in range(len(out)):
        out[i] = factor * a[i]


@kernel
def fill(out: Floats, value: float) -> None:
    for i in range(len(out)):
        out[i] = value


@kernel
def largest_size(a: Floats) -> float:
    largest = 0.0
    for i in range(len(a)):
        largest = max(largest, abs(a[i]))
    return largest
