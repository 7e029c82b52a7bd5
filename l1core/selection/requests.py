"""Checks on what is asked for, made before any work is done."""

from numbers import Integral
from typing import Any

import numpy as np

from l1core.errors import InputError
from l1core.optim.checks import checked_bound


def check_request(l1_bound: float | None, n_features: int | None) -> None:
    if l1_bound is not None and n_features is not None:
        raise InputError("Give a bound or a number of features, not both: each sets the other.")
    if l1_bound is not None and np.isinf(checked_bound(l1_bound)):
        raise InputError("The bound is infinite. Give a number; a large one does not bind.")
    if n_features is not None:
        checked_count(n_features, "The number of features")


def checked_count(value: Any, name: str, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number, {least} or more.")
    return int(value)
