"""The projection beside spgl1's, beside argsort and cumsum, and beside a bare sort."""

from functools import partial

import numpy as np
from rivals import run_peer
from timing import best_time

from l1core import l1_ball_projection

INPUTS = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "sorted": lambda rng, n: np.sort(rng.random(n)),
    "tied": lambda rng, n: rng.integers(-3, 4, n).astype(float),
    "heavy-tailed": lambda rng, n: rng.standard_cauchy(n),
}


def by_argsort(v: np.ndarray, z: float) -> np.ndarray:
    sizes = np.abs(v)
    falling = sizes[np.argsort(-sizes)]
    threshold = np.max((np.cumsum(falling) - z) / np.arange(1, len(v) + 1), initial=0)
    return np.sign(v) * np.maximum(sizes - threshold, 0)


def main() -> None:
    print("Each speed-up is the least over bounds of 0.1%, 10% and 90% of the vector's norm.\n")
    print("| Input | Entries | Slowest time | spgl1 | argsort and cumsum | np.sort alone |")
    print("|---" * 6 + "|")
    for name, make in INPUTS.items():
        for size in (10_000, 1_000_000):
            v, rows = make(np.random.default_rng(0), size), []
            for z in np.abs(v).sum() * np.array([0.001, 0.1, 0.9]):
                ours, nearest = best_time(partial(l1_ball_projection, v, z), 0.3)
                plain, expected = best_time(partial(by_argsort, v, z), 0.3)
                np.testing.assert_allclose(nearest, expected, atol=1e-9 * z)
                spgl1 = run_peer("spgl1", v[:, None], v, np.array([z]), "none")[0]
                rows.append([ours, spgl1, plain, best_time(partial(np.sort, v), 0.3)[0]])
            times = np.array(rows)
            gains = " | ".join(f"{gain:.1f}×" for gain in (times[:, 1:] / times[:, :1]).min(axis=0))
            print(
                f"| {name} | {size:,} | {1e6 * times[:, 0].max():,.0f} µs | {gains} |", flush=True
            )


if __name__ == "__main__":
    main()
