"""Times a Python peer on the problem that rivals.py wrote to a folder, and writes its path there.

It runs in the peers' own environment. A path is (penalties, outputs, 1 + features), with the
intercept first.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import sparse
from timing import best_time


def adelie_path(X, y, lambdas, family):
    import adelie

    if family == "multinomial":
        return None  # Its multinomial model has a grouped penalty, which is another problem.
    wrap = adelie.matrix.sparse if sparse.issparse(X) else adelie.matrix.dense
    X, glm = wrap(X), getattr(adelie.glm, family)(y)
    options = {"lmda_path": lambdas, "early_exit": False, "progress_bar": False}
    seconds, fit = best_time(lambda: adelie.grpnet(X, glm, **options))
    return seconds, np.column_stack([fit.intercepts, fit.betas.toarray()])


def skglm_path(X, y, lambdas, family):
    import skglm

    if family == "multinomial":
        return None
    model = skglm.Lasso if family == "gaussian" else skglm.SparseLogisticRegression
    return _warm_path(model(warm_start=True), "alpha", lambdas, X, y)


def scikit_learn_path(X, y, lambdas, family):
    from sklearn.linear_model import Lasso, LogisticRegression

    if family == "gaussian":
        return _warm_path(Lasso(warm_start=True), "alpha", lambdas, X, y)
    solver = "liblinear" if family == "binomial" else "saga"
    model = LogisticRegression(l1_ratio=1, solver=solver, warm_start=True, intercept_scaling=100)
    return _warm_path(model, "C", 1 / (lambdas * len(y)), X, y)


def _warm_path(model, parameter, values, X, y):
    from sklearn.base import clone

    def run():
        fitting, path = clone(model), []
        for value in values:
            fitting.set_params(**{parameter: value}).fit(X, y)
            path.append(np.column_stack([fitting.intercept_, np.atleast_2d(fitting.coef_)]))
        return np.array(path)

    return best_time(run)


def spgl1_projection(X, y, lambdas, family):
    from spgl1 import oneprojector

    return best_time(lambda: oneprojector(y, 1.0, lambdas[0]))


PEERS = {
    "adelie": adelie_path,
    "skglm": skglm_path,
    "scikit-learn": scikit_learn_path,
    "spgl1": spgl1_projection,
}


def main(peer, folder, family):
    read = {path.name: np.fromfile(path) for path in folder.iterdir()}
    if "starts" in read:
        cells = read["X"], read["rows"].astype(np.int32), read["starts"].astype(np.int32)
        X = sparse.csc_matrix(cells, (len(read["y"]), len(read["starts"]) - 1))
    else:
        X = read["X"].reshape(-1, len(read["y"])).T
    if outcome := PEERS[peer](X, read["y"], read["lambdas"], family):
        np.append(*outcome).tofile(folder / "result")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
