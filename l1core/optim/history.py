"""What a solver records as it goes."""

from dataclasses import dataclass

import numpy as np

from l1core.arrays import Floats
from l1core.optim.fits import Fits

History = dict[str, list[float]]
"""Maps "l1_norm", "non_zeros", "loss" and "gap" to one value an epoch, taken after it."""


@dataclass(frozen=True)
class Descent:
    fit: Fits
    """The weights after the last epoch, as one row."""
    history: History


def new_history() -> History:
    return {"l1_norm": [], "non_zeros": [], "loss": [], "gap": []}


def record(history: History, bounded_weights: Floats, loss: float, gap: float) -> None:
    history["l1_norm"].append(float(np.abs(bounded_weights).sum()))
    history["non_zeros"].append(int(np.count_nonzero(bounded_weights)))
    history["loss"].append(float(loss))
    history["gap"].append(float(gap))
