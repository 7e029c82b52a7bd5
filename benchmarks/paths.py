"""Paths of 100 bounds, beside glmnet, adelie, skglm and scikit-learn, on one thread.

python benchmarks/paths.py [--data FOLDER_OF_NPZ] [--quick] [NAME ...]
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np
from cases import Case, all_cases
from judge import worst_gap
from rivals import run_peer
from threadpoolctl import threadpool_limits
from timing import best_time

from l1core import l1_ball_path

RIVALS = ("glmnet", "adelie")
FOR_THE_RECORD = ("skglm", "scikit-learn")
RECORD_SECONDS = 20


def peer_result(peer: str, case: Case) -> tuple[float, np.ndarray, str]:
    """The peer's time, the L1 norms of its solutions, and its cell in the table."""
    limit = RECORD_SECONDS if peer in FOR_THE_RECORD else None
    try:
        outcome = run_peer(peer, case.X, case.y, case.lambdas, case.family, limit)
    except subprocess.TimeoutExpired:
        return np.inf, np.empty(0), "timed out"
    if outcome is None:
        return np.inf, np.empty(0), "–"
    seconds, path = outcome[0], outcome[1].reshape(-1, case.targets.shape[1], case.X.shape[1] + 1)
    norms = np.abs(path[..., 1:]).sum(axis=(1, 2))
    return seconds, norms, cell(seconds, worst_gap(case, path[..., 1:], path[..., 0], norms))


def cell(seconds: float, gap: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.1 else 0}f} ({gap:.0e})".replace("e-0", "e-")


def compare(case: Case, peers: tuple[str, ...]) -> float:
    """Print the case's row, and return our speed-up over the faster rival."""
    results = {peer: peer_result(peer, case) for peer in peers}
    theirs, bounds, _ = min((results[peer] for peer in RIVALS), key=lambda result: result[0])
    ours, path = best_time(
        lambda: l1_ball_path(case.X, case.y, bounds, loss=case.loss, standardize=False)
    )
    weights = path.weights.reshape(len(bounds), -1, case.X.shape[1])
    gap = worst_gap(case, weights, path.intercept.reshape(len(bounds), -1), bounds)
    if gap > 1e-6:
        raise SystemExit(f"{case.name}: our gap is {gap:.1e}")
    name = f"**{case.name}**" if case.headline else case.name
    cells = [name, "{:,} × {:,}".format(*case.X.shape), case.family, f"{theirs / ours:.1f}×"]
    cells += [cell(ours, gap), *(result[2] for result in results.values())]
    print("|", " | ".join(cells), "|", flush=True)
    return theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--data", type=Path, help="a folder of .npz files with X, y and task")
    parser.add_argument("--quick", action="store_true", help="leave out skglm and scikit-learn")
    arguments = parser.parse_args()
    peers = RIVALS if arguments.quick else RIVALS + FOR_THE_RECORD
    header = ["Case", "Shape", "Loss", "Speed-up", "l1core", *peers]
    print("Milliseconds, and in brackets the worst gap on the path.\n")
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    headline = []
    for case in all_cases(arguments.data):
        if any(name in case.name for name in arguments.names or [""]):
            speed_up = compare(case, peers)
            headline += [speed_up] * case.headline
    if headline:
        mean = np.exp(np.mean(np.log(headline)))
        print(
            f"\nThe {len(headline)} in bold: geometric mean {mean:.1f}×, least {min(headline):.1f}×"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
