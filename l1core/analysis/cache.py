"""Results that are computed once, by whichever thread first asks."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from l1core.optim.threads import single_threaded_blas
from l1core.progress import Progress

Result = TypeVar("Result")


class Cache:
    """A cancelled computation stores nothing, and a thread that waited for it takes over."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self._reported: dict[Hashable, tuple[float, str]] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {"_results": dict(self._results), "_locks": {}, "_reported": {}}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(
        self, key: Hashable, compute: Callable[[Progress], Result], progress: Progress
    ) -> Result:
        def report(share: float, activity: str) -> None:
            self._reported[key] = share, activity
            progress(share, activity)

        lock = self._locks.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=0.05):
            progress(*self._reported.get(key, (0.0, "Waiting")))
        try:
            if key not in self._results:
                with single_threaded_blas():
                    self._results[key] = compute(report)
        finally:
            lock.release()
        result: Result = self._results[key]
        return result
