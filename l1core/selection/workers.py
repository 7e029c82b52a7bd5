"""Where folds and subsamples run: in threads, or on a Dask cluster."""

import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import joblib

from l1core.errors import InputError
from l1core.optim.threads import single_threaded_blas
from l1core.progress import Progress, silent
from l1core.selection.study import Study

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
# Each thread prepares its own copy of the matrix.
_BYTES_FOR_COPIES = 4 * 2**30


class Workers:
    """Runs pure functions of a study. Results do not depend on how many workers there are."""

    def __init__(self, study: Study, n_jobs: int | None = 1, scheduler: str | None = None) -> None:
        self.study = study
        self._n_jobs = n_jobs
        self._scheduler = scheduler
        self._cluster: tuple[Any, Any] | None = None
        self._connecting = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (self.study, self._n_jobs, self._scheduler)  # Without the connection.

    def map(
        self,
        task: Callable[[Study, Item], Result],
        items: Sequence[Item],
        progress: Progress = silent,
        activity: str = "",
        meanwhile: Callable[[], object] = lambda: None,
    ) -> list[Result]:
        """Return `task(study, item)` for each item. If `progress` raises, the rest are dropped.

        The calling thread runs `meanwhile` before it waits, which fills an idle core.
        """
        progress(0.0, activity)
        results = []
        with self._backend() as study:
            parallel = joblib.Parallel(self._job_count(), prefer="threads", return_as="generator")
            pending = parallel(joblib.delayed(_run)(task, study, item) for item in items)
            try:
                meanwhile()
                for result in pending:
                    results.append(result)
                    progress(len(results) / len(items), activity)
            except BaseException as cancellation:
                pending.throw(cancellation)
        return results

    def _job_count(self) -> int | None:
        backend, _ = joblib.parallel.get_active_backend(prefer="threads")
        if self._n_jobs is None or not getattr(backend, "uses_threads", False):
            return self._n_jobs
        affordable = max(2, _BYTES_FOR_COPIES // self.study.__sizeof__())
        return int(min(joblib.effective_n_jobs(self._n_jobs), affordable))

    @contextmanager
    def _backend(self) -> Iterator[Any]:
        """Yield the study, or its handle on the cluster."""
        if self._scheduler is None:
            yield self.study
            return
        with self._connecting:
            self._cluster = self._cluster or self._connect(self._scheduler)
        client, handle = self._cluster
        with joblib.parallel_config(backend="dask", client=client):
            yield handle

    def _connect(self, address: str) -> tuple[Any, Any]:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError('A scheduler needs Dask: pip install "l1core[dask]".') from error
        connect: Any = Client
        try:
            client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            weakref.finalize(self, client.close)
            return client, client.scatter(self.study, broadcast=True, hash=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler with workers answers at {address}. Start one, or leave the "
                "scheduler out to run on this machine."
            ) from error


def _run(task: Callable[[Study, Item], Result], study: Study, item: Item) -> Result:
    with single_threaded_blas():
        return task(study, item)
