import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris

from l1core import InputError, l1_ball_path
from tests.optim.hostile import hostile_problem, judge_path
from tests.optim.oracle import KINDS, Task, plain_task


def assert_solved(task, bounds, X=None):
    path = judge_path(task, task.X if X is None else X, bounds)
    assert path.converged.all()
    return path


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(8))
def test_no_worse_than_cvxpy(kind, seed):
    rng = np.random.default_rng(seed)
    weights = rng.integers(0, 4, 60) if seed % 2 else None
    task = plain_task(
        kind,
        60,
        80 if seed % 3 == 0 else 9,
        seed,
        sample_weight=weights,
        keep=[1] * (seed > 3),
        fit_intercept=seed != 5,
    )
    bound = 10 ** rng.uniform(-1, 1)
    path = assert_solved(task, [bound])
    reference = task.cvxpy_loss(bound)
    assert path.loss[0] - path.gap[0] <= reference + 1e-14
    assert path.loss[0] == pytest.approx(reference, abs=1e-6 * task.null_loss)


@pytest.mark.parametrize("seed", range(400))
def test_hostile_problems(seed):
    task, X, bounds, troubles = hostile_problem(seed)
    path = judge_path(task, X, bounds)
    if path is not None and not troubles & {"scales", "near-copies", "outliers", "offset"}:
        assert path.converged.all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(40, 300), (700, 12), (1100, 400)])
@pytest.mark.parametrize("bound", [0, 1e-12, 0.5, 30, 1e9, np.inf])
def test_cold_start_at_any_bound(kind, shape, bound):
    if shape == (1100, 400) and bound > 30:
        shape = (1100, 60)  # The judge's dense Newton steps would take too long.
    assert_solved(plain_task(kind, *shape), [bound])


@pytest.mark.parametrize("kind", KINDS)
def test_one_of_several_copies_takes_all_the_weight(kind):
    task = plain_task(kind, 200, 6)
    tripled = Task(np.hstack([task.X, -task.X, task.X]), task.y, task.loss)
    path = assert_solved(tripled, [0.3, 2, 1e9])
    assert not path.weights[..., 6:].any()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("keep", [[], [3, 4, 5, 6]])
def test_one_hot_columns_that_sum_to_one(kind, keep):
    task = plain_task(kind, 600, 4)
    levels = np.eye(4)[np.digitize(task.X[:, 0], [-0.5, 0, 0.5])]
    one_hot = Task(np.hstack([task.X[:, 1:], levels]), task.y, task.loss, keep=keep)
    assert_solved(one_hot, [0.1, 1, 5, 1e9])


def test_separable_classes():
    X, y = load_iris(return_X_y=True)
    path = assert_solved(Task(X[:100], y[:100]), [1, 100, 1e6])
    assert path.perfect_fit.tolist() == [False, True, True]
    assert np.abs(path.weights).max() < 100


def test_a_level_with_one_class_at_a_huge_bound():
    task = plain_task("binary", 800, 5)
    rare = (np.arange(800) < 30) & (task.y == 1)
    assert_solved(Task(np.column_stack([task.X, rare]), task.y), [1e3, 1e9, 1e15])


def test_zero_bound_leaves_the_intercept():
    path = l1_ball_path(np.arange(100.0)[:, None], np.arange(100) < 70, [0])
    assert not path.weights.any()
    assert path.intercept[0] == pytest.approx(np.log(7 / 3), abs=1e-14)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("rows", [90, 900])
def test_every_storage_gives_the_same_model(kind, fit_intercept, rows):
    task = plain_task(kind, rows, 14)
    X = np.where(np.abs(task.X) > 1.5, task.X, 0).astype(np.float32)
    X[:, 3], X[:, 4], X[:, 5] = 100 + task.X[:, 3], 0.1 * fit_intercept, 0
    options = {"loss": task.loss, "fit_intercept": fit_intercept, "tol": 1e-11}
    options["sample_weight"] = np.arange(rows) % 3
    expected = l1_ball_path(X.astype(float), task.y, [0.4, 2], **options)
    stores = [np.asarray, np.asfortranarray, sparse.csr_matrix, sparse.csc_array, sparse.coo_array]
    for store in stores:
        stored = store(X.astype(float) if store is sparse.csc_array else X)
        path = l1_ball_path(stored, task.y, [0.4, 2], **options)
        np.testing.assert_allclose(path.coef, expected.coef, atol=1e-7)
        np.testing.assert_allclose(path.intercept, expected.intercept, atol=1e-5)
        assert (sparse.csr_array(stored).toarray() == X).all()


def test_sparse_input_is_never_made_dense():
    X = sparse.random_array((20_000, 20_000), density=2e-4, rng=0, format="csr")
    y = np.asarray(X[:, :200].sum(axis=1)) > 0
    l1_ball_path(X[:50], np.arange(50) % 2, [0.1])  # Compiling is not part of the count.
    tracemalloc.start()
    path = l1_ball_path(X, y, [2])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert path.converged[0]
    assert peak < 8 * 20_000**2 / 50


@pytest.mark.parametrize("kind", KINDS)
def test_coefficients_are_in_the_units_of_the_data(kind):
    task = plain_task(kind, 150, 6)
    scale, shift = 10.0 ** np.array([3, -12, 0, 12, 0, 1]), np.array([0, 0, 1e9, 0, -5, 0])
    X, y = task.X * scale + shift, task.y * 1000 + 7
    path = l1_ball_path(X, y, [1.5], loss=task.loss)
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    target = (y - y.mean()) / y.std() if kind == "squared" else y
    plain = assert_solved(Task(standard, target, task.loss), [1.5])
    np.testing.assert_allclose(path.weights, plain.weights, atol=1e-5)
    scores = X @ path.coef[0].T + path.intercept[0]
    scores = (scores - y.mean()) / y.std() if kind == "squared" else scores
    expected = standard @ plain.coef[0].T + plain.intercept[0]
    if kind == "multinomial":  # Only differences between classes have meaning.
        scores, expected = np.diff(scores), np.diff(expected)
    np.testing.assert_allclose(scores, expected, atol=1e-4)


def test_rows_columns_and_bounds_in_any_order(cancer):
    X, y, _ = cancer
    rows, columns = np.random.default_rng(0).permutation(569), np.arange(30)[::-1]
    expected = l1_ball_path(X, y, [1, 2, 5])
    path = l1_ball_path(X[rows][:, columns], y[rows], [5, 1, 2, 1])
    assert path.bounds.tolist() == [5, 1, 2, 1]
    np.testing.assert_allclose(path.weights[:, columns], expected.weights[[2, 0, 1, 0]], atol=1e-4)


def test_kept_columns_spend_no_budget(cancer):
    X, y, _ = cancer
    path = assert_solved(Task(X, y, keep=[1]), [0, 1])
    assert path.weights[0].nonzero()[0].tolist() == [1]
    assert np.abs(np.delete(path.weights[1], 1)).sum() == pytest.approx(1)


def test_kept_columns_that_separate_the_classes():
    task = plain_task("binary", 200, 4)
    with pytest.raises(InputError, match="separate the classes on their own"):
        l1_ball_path(task.X, task.X[:, 0] > 0, [1], keep=[0])
    rare = (np.arange(200) < 30) & (task.y == 1)
    with pytest.warns(UserWarning, match="separate the classes on some rows"):
        path = l1_ball_path(
            np.column_stack([task.X, rare]), task.y, [1], keep=[4], standardize=False
        )
    others = l1_ball_path(task.X[~rare], task.y[~rare], [1], standardize=False)
    np.testing.assert_allclose(path.weights[0, :4], others.weights[0], atol=1e-4)


def test_default_path_is_close_where_lists_are_short(cancer):
    path = l1_ball_path(*cancer[:2])
    counts = np.count_nonzero(path.weights, axis=1)
    assert counts[0] == 0
    assert set(range(1, 11)) <= set(counts)
    assert path.perfect_fit.tolist() == [False] * (len(counts) - 1) + [True]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [1, 1e-6, [1e-3, 1, 1, 1e3]])
def test_default_path_ends_where_the_fit_stops_improving(kind, scale):
    task = plain_task(kind, 300, 4)
    task = Task(task.X * scale, task.y, task.loss)
    path, unbounded = l1_ball_path(task.X, task.y, **task.options), assert_solved(task, [np.inf])
    assert (np.diff(path.bounds) > 0).all()
    assert path.loss[-1] == pytest.approx(unbounded.loss[0], abs=1e-5)
    assert path.bounds[-1] <= np.abs(unbounded.weights).sum() * 1.001


@pytest.mark.parametrize("X", [np.full((6, 2), 0.1), np.eye(6)])
def test_default_path_with_nothing_to_learn(X):
    y = np.full(6, 0.3) if X[0, 1] == 0 else np.arange(6.0)
    path = l1_ball_path(X, y, loss="squared")
    assert path.bounds.tolist() == [0]
    assert path.intercept[0] == pytest.approx(y.mean())


def test_real_matrices_converge_along_their_whole_path(real_data):
    files = sorted((real_data / "matrices").glob("*.npz"))
    assert files
    for file in files:
        with np.load(file) as saved:
            X, y, loss = (
                saved["X"],
                saved["y"],
                "squared" if saved["task"] == "regression" else "logistic",
            )
        X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
        task = Task(X, y, loss)
        path = l1_ball_path(X, y, **task.options)
        assert path.converged.all(), file.name
        for i in (len(path.bounds) // 2, -1):
            gap = task.gap(path.coef[i], path.intercept[i], path.bounds[i])
            assert gap <= 1e-6 * task.null_loss, file.name
        assert l1_ball_path(X, y, [10, 1e9], **task.options).converged.all(), file.name


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[1, np.nan], [2, 3], [4, 5]]}, "Column 1 of X holds NaN"),
        ({"X": [[1, np.inf], [2, 3], [4, 5]], "standardize": False}, "Column 1 of X holds NaN"),
        ({"X": sparse.csr_array([[0, np.inf], [2, 0], [4, 5]])}, "Column 1 of X holds NaN"),
        ({"X": [["a", "b"]] * 3}, "real numbers"),
        ({"X": [1, 2, 3]}, "rows and columns"),
        ({"y": [0, 1]}, "one value a row: 3"),
        ({"y": ["a", "a", "a"]}, "only one class, 'a'"),
        ({"y": [0, 1, np.nan]}, "no label"),
        ({"y": np.array(["a", None, "b"])}, "missing or mixed"),
        ({"y": [0.1, 0.2, 0.3]}, "continuous"),
        ({"y": [0, 1, np.nan], "loss": "squared"}, "y holds NaN"),
        ({"loss": "hinge"}, '"logistic" or "squared"'),
        ({"bounds": [1, -1]}, "zero or more"),
        ({"bounds": []}, "one or more"),
        ({"tol": 0}, "above zero"),
        ({"sample_weight": [1, -1, 1]}, "negative"),
        ({"sample_weight": [0, 0, 0]}, "Every sample weight is zero"),
        ({"keep": [2]}, "from 0 to 1"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(InputError, match=message):
        l1_ball_path(**{"X": [[1, 0], [2, 3], [4, 5]], "y": [0, 1, 0], "bounds": [1]} | change)
