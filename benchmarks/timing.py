"""How every benchmark takes a time."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def best_time(call: Callable[[], Result], seconds: float = 1.0) -> tuple[float, Result]:
    """Make a call, then repeat it for about `seconds`; return its best time and result."""
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < seconds:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result
