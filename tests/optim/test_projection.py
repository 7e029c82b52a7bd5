from fractions import Fraction

import numpy as np
import pytest

from l1core import InputError, l1_ball_projection


def exact_projection(v, z):
    """Sort and accumulate, in fractions."""
    sizes, total, threshold = [abs(Fraction(entry)) for entry in v], 0, 0
    for count, size in enumerate(sorted(sizes, reverse=True), 1):
        total += size
        threshold = max(threshold, (total - Fraction(z)) / count)
    return np.copysign([float(max(size - threshold, 0)) for size in sizes], v)


@pytest.mark.parametrize(
    ("v", "z", "nearest"),
    [
        ([3, -1, 0.5], 2, [2, 0, 0]),
        ([0.5, -0.3, 0.2], 1, [0.5, -0.3, 0.2]),
        ([1.5, -0.8, 0.3], 1, [0.85, -0.15, 0]),
        ([0, 0, 0], 1, [0, 0, 0]),
        ([], 1, []),
        ([3, 1], 0, [0, 0]),
        ([1, 1, 1], 2, [2 / 3] * 3),
        ([1e17, 1], 1, [1, 0]),
        ([1e16, -1e16], 1, [0.5, -0.5]),
        ([1e308, -1e308], 1, [0.5, -0.5]),
        ([1e308, -1e308, 1e308], 1.5e308, [5e307, -5e307, 5e307]),
        ([1, 0.5], 1e-17, [1e-17, 0]),
        ([1e308, -1e308], np.inf, [1e308, -1e308]),
    ],
)
def test_known_answers(v, z, nearest):
    np.testing.assert_allclose(l1_ball_projection(v, z), nearest, rtol=1e-15, atol=0)


def test_a_million_float32_values():
    v = np.random.default_rng(0).uniform(100, 101, 1_000_000).astype(np.float32)
    assert l1_ball_projection(v, 1000).sum() == pytest.approx(1000, rel=1e-13)


def test_many_tiny_survivors_do_not_leave_the_ball():
    v = np.append(1.0, np.random.default_rng(0).uniform(0, 1e-15, 1_000_000))
    z = 1 + 2e-10
    assert l1_ball_projection(v, z).sum() == pytest.approx(z, rel=1e-14)


SHAPES = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "tied": lambda rng, n: rng.integers(-3, 4, n) * 0.1,
    "sorted": lambda rng, n: np.sort(rng.random(n)),
    "heavy tails": lambda rng, n: rng.standard_cauchy(n) ** 3,
    "far from zero": lambda rng, n: 1e13 + rng.random(n),
    "every magnitude": lambda rng, n: 10.0 ** rng.uniform(-200, 200, n),
    "geometric": lambda rng, n: 1 - 0.5 ** np.arange(n),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_agrees_with_exact_arithmetic(shape):
    rng = np.random.default_rng(len(shape))
    for _ in range(150):
        v = SHAPES[shape](rng, rng.integers(1, 300))
        z = rng.choice([1, np.abs(v).sum(), np.abs(v).max()]) * 10 ** rng.uniform(-4, 0.2)
        nearest = l1_ball_projection(v, z)
        assert np.abs(nearest - exact_projection(v, z)).sum() <= 1e-14 * z


@pytest.mark.parametrize("z", [1, 100])
def test_never_changes_or_shares_its_argument(z):
    v = np.array([[3.0, -1.0], [0.5, 2.0]]).T
    nearest = l1_ball_projection(v, z)
    assert v.tolist() == [[3, 0.5], [-1, 2]]
    assert nearest.shape == v.shape
    assert not np.shares_memory(v, nearest)


@pytest.mark.parametrize(
    ("v", "z", "message"),
    [
        ([1, np.nan], 1, "NaN or infinity"),
        ([-np.inf, 1], 1, "NaN or infinity"),
        ([np.inf], 1e300, "NaN or infinity"),
        ([1], -1, "zero or more"),
        ([1], np.nan, "zero or more"),
        ([1], [1, 2], "one number"),
        (["a"], 1, "real numbers"),
        ([1j], 1, "real numbers"),
    ],
)
def test_bad_input(v, z, message):
    with pytest.raises(InputError, match=message):
        l1_ball_projection(v, z)
