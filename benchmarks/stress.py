"""Thousands of hostile problems against an independent gap, and a sample against CVXPY.

python -m benchmarks.stress [FIRST_SEED [COUNT]]
"""

import sys
import time
from collections import Counter

import cvxpy

from tests.optim.hostile import hostile_problem, judge_path


def outcomes(seed: int) -> list[str]:
    """Any false claim raises; what is left to count is how each fit ended."""
    task, X, bounds, troubles = hostile_problem(seed)
    path = judge_path(task, X, bounds)
    if path is None:
        return ["problems refused, since kept columns separate the classes"]
    cause = next(
        (name for name in ("scales", "near-copies", "outliers", "offset") if name in troubles),
        "nothing",
    )
    found = ["fits converged" if done else f"fits warned ({cause})" for done in path.converged]
    if seed % 10 == 0 and task.X.size <= 10_000:
        try:
            reference = task.cvxpy_loss(bounds[0])
        except (cvxpy.SolverError, TypeError):
            return [*found, "problems that CVXPY could not solve"]
        assert path.loss[0] - path.gap[0] <= reference + 1e-9 * task.null_loss, seed
        found.append("fits whose gap CVXPY bears out")
    return found


def main(first: int = 1000, count: int = 5000) -> None:
    tally, slowest = Counter(), 0.0
    for seed in range(first, first + count):
        start = time.perf_counter()
        try:
            tally.update(outcomes(seed))
        except AssertionError as error:
            print(f"FAILED at seed {seed}: {error}")
            tally["FAILED"] += 1
        slowest = max(slowest, time.perf_counter() - start)
    print(*(f"{number:6} {what}" for what, number in tally.most_common()), sep="\n")
    print(f"The slowest problem took {slowest:.1f} s, judging included.")
    sys.exit(tally["FAILED"] > 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
