"""exp and log1p, accurate to rounding, in a form that vectorises (the C library's do not)."""

import math

import numpy as np

from l1core.optim.kernels.compiling import kernel

_LOG2_HIGH, _LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # Their sum is log 2.
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13, -1, -1))
_ATANH_SERIES = tuple(2 / k for k in range(19, 0, -2))
_EXPONENT_BIAS, _MANTISSA_BITS = 1023, 52


@kernel
def _power_of_two(exponent: int) -> float:
    return float(np.int64((exponent + _EXPONENT_BIAS) << _MANTISSA_BITS).view(np.float64))


@kernel
def _polynomial(terms: tuple[float, ...], x: float) -> float:
    """Horner's rule, highest term first, two terms at a time to halve the wait on each product."""
    total = terms[0] * x + terms[1]
    for i in range(2, len(terms), 2):
        total = total * (x * x) + (terms[i] * x + terms[i + 1])
    return total


@kernel
def exp_negative(x: float) -> float:
    """exp(x) for x ≤ 0. It stops falling at exp(-200), so that no product of two is subnormal."""
    x = max(x, -200.0)
    halvings = np.floor(x * (1 / math.log(2)) + 0.5)
    rest = x - halvings * _LOG2_HIGH - halvings * _LOG2_LOW
    return _polynomial(_EXP_SERIES, rest) * _power_of_two(int(np.int32(halvings)))


@kernel
def log1p_positive(x: float) -> float:
    """log(1 + x) for x ≥ 0."""
    bits = np.float64((1 + x) * math.sqrt(2)).view(np.int64)
    doublings = int(bits >> _MANTISSA_BITS) - _EXPONENT_BIAS
    power = _power_of_two(doublings)
    ratio = (x + (1 - power)) / (x + (1 + power))
    return _polynomial(_ATANH_SERIES, ratio * ratio) * ratio + float(
        np.int32(doublings)
    ) * math.log(2)
