"""The three losses and their derivatives. A loss knows scores and targets, never X."""

from typing import NamedTuple

import numpy as np

from l1core.arrays import Floats
from l1core.optim.kernels.compiling import kernel, summing_kernel
from l1core.optim.kernels.elementary import exp_negative, log1p_positive
from l1core.optim.kernels.vectors import fill, set_scaled

SQUARED, BINARY, MULTINOMIAL = range(3)

_LEAST_CURVATURE = 1e-15  # Keeps a Newton step finite where probabilities are 0 or 1.


class Objective(NamedTuple):
    loss: int
    targets: Floats
    """(outputs, rows): the numbers, or an indicator for each class that has a score."""
    shares: Floats
    """Each row's weight in the mean."""


class Curvature(NamedTuple):
    """Each row's second derivatives by its scores, times its share."""

    diagonal: Floats
    root: Floats
    """The entry for two different outputs a and b is -root[a] × root[b]."""


@kernel
def scores_to_residuals(
    objective: Objective, values: Floats, start: int, stop: int, scratch: Floats
) -> float:
    """Overwrite a run of rows' scores with the loss's derivatives; return their part of it."""
    shares = objective.shares[start:stop]
    if objective.loss == MULTINOMIAL:
        return _multinomial(values, objective.targets, shares, start, scratch)
    scores, targets = values[0, start:stop], objective.targets[0, start:stop]
    if objective.loss == BINARY:
        return _binary(scores, targets, shares)
    return _squared(scores, targets, shares)


@summing_kernel
def _squared(scores: Floats, targets: Floats, shares: Floats) -> float:
    loss = 0.0
    for i in range(len(scores)):
        error = scores[i] - targets[i]
        scores[i] = shares[i] * error
        loss += scores[i] * error
    return loss / 2


@summing_kernel
def _binary(scores: Floats, targets: Floats, shares: Floats) -> float:
    loss = 0.0
    for i in range(len(scores)):
        sign = 1 - 2 * targets[i]
        wrongness = sign * scores[i]
        odds = exp_negative(-abs(wrongness))
        scores[i] = sign * shares[i] * (1.0 if wrongness > 0 else odds) / (1 + odds)
        loss += shares[i] * (max(wrongness, 0.0) + log1p_positive(odds))
    return loss


@summing_kernel
def _multinomial(
    values: Floats, targets: Floats, shares: Floats, start: int, scratch: Floats
) -> float:
    rows = len(shares)
    stop = start + rows
    top, total = scratch[0, :rows], scratch[1, :rows]
    fill(top, -np.inf)
    fill(total, 0.0)
    for output in range(len(values)):
        scores = values[output, start:stop]
        for i in range(rows):
            top[i] = max(top[i], scores[i])
    loss = 0.0
    for output in range(len(values)):
        scores, observed = values[output, start:stop], targets[output, start:stop]
        for i in range(rows):
            shortfall = top[i] - scores[i]
            loss += shares[i] * observed[i] * shortfall
            scores[i] = exp_negative(-shortfall)
            total[i] += scores[i]
    for i in range(rows):
        loss += shares[i] * log1p_positive(total[i] - 1)
        total[i] = 1 / total[i]
    for output in range(len(values)):
        scores, observed = values[output, start:stop], targets[output, start:stop]
        for i in range(rows):
            scores[i] = shares[i] * (scores[i] * total[i] - observed[i])
    return loss


@summing_kernel
def measure_curvature(objective: Objective, residuals: Floats, out: Curvature) -> float:
    """Fill `out` for the point that has these residuals, and return its trace."""
    shares = objective.shares
    if objective.loss == SQUARED:
        set_scaled(out.diagonal[0], 1.0, shares)
        return 1.0
    trace = 0.0
    for output in range(len(residuals)):
        residual, observed = residuals[output], objective.targets[output]
        diagonal, root = out.diagonal[output], out.root[output]
        for i in range(len(shares)):
            error = abs(residual[i])
            diagonal[i] = error * abs(1 - error / shares[i]) + _LEAST_CURVATURE * shares[i]
            trace += diagonal[i]
        if objective.loss == MULTINOMIAL:
            for i in range(len(shares)):
                root[i] = (residual[i] + shares[i] * observed[i]) / np.sqrt(shares[i])
    return trace
