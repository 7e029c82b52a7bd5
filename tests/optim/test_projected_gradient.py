import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning

from l1core import InputError, l1_ball_projection, train_with_monitoring
from tests.optim.oracle import Task, plain_task


def test_plain_steps_give_the_textbook_figures(cancer):
    weights, history = train_with_monitoring(*cancer[:2], 5, n_epochs=1000, learning_rate=0.01)
    assert {len(values) for values in history.values()} == {1000}
    after = [
        [history[name][epoch] for name in ("non_zeros", "l1_norm", "loss")] for epoch in (99, -1)
    ]
    np.testing.assert_allclose(after, [[30, 2.878292, 0.255136], [23, 5, 0.144028]], atol=5e-7)
    assert np.count_nonzero(weights) == 23


def test_history_describes_the_weights_after_each_epoch(cancer):
    X, y, _ = cancer
    history, weights = train_with_monitoring(X, y, 1, 5, 0.5)[1], np.zeros(30)

    def gradient():
        return X.T @ (1 / (1 + np.exp(-X @ weights)) - y) / len(y)

    for epoch in range(5):
        weights = l1_ball_projection(weights - 0.5 * gradient(), 1)
        loss = np.mean(np.logaddexp(0, X @ weights) - y * (X @ weights))
        gap = gradient() @ weights + np.abs(gradient()).max()
        found = [history[name][epoch] for name in ("l1_norm", "non_zeros", "loss", "gap")]
        assert found == pytest.approx([1, np.count_nonzero(weights), loss, gap], rel=1e-10)


def test_accelerated_steps_reach_the_optimum(cancer):
    weights, history = train_with_monitoring(*cancer[:2], 5)
    assert history["loss"][-1] == pytest.approx(0.130167, abs=1e-6)
    assert np.count_nonzero(weights) == 8
    assert len(history["loss"]) < 150


@pytest.mark.parametrize("kind", ["binary", "multinomial"])
@pytest.mark.parametrize("bound", [0, 0.3, 3, 1e9])
def test_accelerated_steps_agree_with_cvxpy(kind, bound):
    task = plain_task(kind, 120, 8, fit_intercept=False)
    weights, history = train_with_monitoring(task.X, task.y, bound)
    optimum = task.cvxpy_loss(min(bound, 100))
    assert history["loss"][-1] == pytest.approx(optimum, abs=1e-6)
    assert task.gap(weights, np.zeros(task.outputs), bound) <= 1e-6 * task.null_loss
    assert (np.subtract(history["loss"], history["gap"]) <= optimum + 1e-12).all()


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_the_step_finds_the_scale_of_the_data(scale):
    plain = plain_task("binary", 120, 8)
    task = Task(plain.X * scale, plain.y, fit_intercept=False)
    weights, _ = train_with_monitoring(task.X, task.y, 1 / scale)
    assert task.gap(weights, 0, 1 / scale) <= 1e-6 * task.null_loss


def test_stopping_short_warns(cancer):
    with pytest.warns(ConvergenceWarning, match="above the optimum"):
        history = train_with_monitoring(*cancer[:2], 5, n_epochs=3)[1]
    assert len(history["gap"]) == 3


@pytest.mark.parametrize(
    "arguments", [(-1,), (np.nan,), (1, 0), (1, 2.5), (1, 10, 0), (1, 10, np.nan), (1, 10, "fast")]
)
def test_bad_arguments(cancer, arguments):
    with pytest.raises(InputError, match="Use "):
        train_with_monitoring(*cancer[:2], *arguments)
