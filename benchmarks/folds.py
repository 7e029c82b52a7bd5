"""Ten-fold cross-validation beside cv.glmnet, and what a second core gains.

python benchmarks/folds.py [--data FOLDER_OF_NPZ] [NAME ...]
"""

import argparse
from functools import partial
from pathlib import Path

import joblib
import numpy as np
from cases import Case, all_cases
from rivals import run_peer
from scipy import sparse
from threadpoolctl import threadpool_limits
from timing import best_time

from l1core import L1BallSelector, l1_ball_path
from l1core.optim.losses import probabilities


def held_out_losses(case: Case, bounds: np.ndarray, held_out: np.ndarray) -> np.ndarray:
    train = case.X.T.compress(~held_out, axis=1).T
    path = l1_ball_path(train, case.y[~held_out], bounds, loss=case.loss, standardize=False)
    coef, y = path.coef.reshape(len(bounds), -1, case.X.shape[1]), case.y[held_out]
    used = coef.any(axis=(0, 1))
    scores = np.tensordot(case.X[:, used][held_out], coef[..., used], (1, 2))
    scores += path.intercept.reshape(len(bounds), -1)
    if case.loss == "squared":
        return ((scores[..., 0] - y[:, None]) ** 2).sum(axis=0)
    return -np.log(probabilities(scores)[np.arange(len(y)), :, y.astype(int)] + 1e-300).sum(axis=0)


def cross_validate(case: Case, bounds: np.ndarray, n_jobs: int) -> np.ndarray:
    """cv.glmnet's work: a path on all rows, and one for each of ten folds with its losses."""
    folds = np.random.default_rng(0).permutation(len(case.y)) % 10
    tasks = (joblib.delayed(held_out_losses)(case, bounds, folds == fold) for fold in range(11))
    return np.sum(joblib.Parallel(n_jobs, prefer="threads")(tasks), axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the cases whose names hold one of these")
    parser.add_argument("--data", type=Path, help="a folder of .npz files with X, y and task")
    arguments = parser.parse_args()
    print("| Case | cv.glmnet | The same work | Speed-up | Two cores | Selector | Two cores |")
    print("|---" * 7 + "|")
    for case in all_cases(arguments.data):
        chosen = any(n in case.name for n in arguments.names) if arguments.names else case.headline
        if not chosen or sparse.issparse(case.X):
            continue
        theirs, path = run_peer("cv.glmnet", case.X, case.y, case.lambdas, case.family)
        path = path.reshape(-1, case.targets.shape[1], case.X.shape[1] + 1)
        bounds = np.abs(path[..., 1:]).sum(axis=(1, 2))
        one, two = (best_time(partial(cross_validate, case, bounds, jobs))[0] for jobs in (1, 2))
        selectors = (L1BallSelector(loss=case.loss, n_jobs=jobs) for jobs in (1, 2))
        alone, paired = (best_time(partial(each.fit, case.X, case.y))[0] for each in selectors)
        print(
            f"| {case.name} | {theirs:.2f} s | {one:.3f} s | {theirs / one:.1f}× "
            f"| {one / two:.2f}× | {alone:.2f} s | {alone / paired:.2f}× |",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
