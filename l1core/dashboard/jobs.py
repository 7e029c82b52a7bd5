"""Work that outlives a run of the script: one thread a job, with progress and cancelling."""

import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from l1core.errors import InputError
from l1core.progress import Progress

Result = TypeVar("Result")

_finished_kinds: set[str] = set()


class _StoppedError(Exception):
    """Raised from a job's progress callback, to unwind its work."""


class Job(Generic[Result]):
    """Starts at once, or when the jobs `ahead` of it are over."""

    def __init__(
        self, slot: str, key: object, work: Callable[[Progress], Result], ahead: list["Job[Any]"]
    ) -> None:
        self.slot, self.key = slot, key
        self.kind = slot.partition(":")[0]
        self.started = time.monotonic()
        self.share, self.activity = 0.0, ""
        self.result: Result | None = None
        self.refusal: str | None = None
        self.fault: Exception | None = None
        self.is_stopped = False
        self.over = threading.Event()
        threading.Thread(
            target=self._run, args=(work, ahead), name="l1core job", daemon=True
        ).start()

    @property
    def is_first_of_its_kind(self) -> bool:
        """Whether this process has yet to finish such a job, and so may have to compile for it."""
        return self.kind not in _finished_kinds

    def stop(self) -> None:
        """The job is over at once. Its thread ends when it next reports progress."""
        if not self.over.is_set():
            self.is_stopped = True
            self.over.set()

    def _report(self, share: float, activity: str) -> None:
        if self.is_stopped:
            raise _StoppedError
        self.share, self.activity = share, activity

    def _run(self, work: Callable[[Progress], Result], ahead: list["Job[Any]"]) -> None:
        try:
            while ahead:
                if ahead[-1].over.wait(0.05):
                    ahead.pop()
                self._report(0.0, "")
            self.result = work(self._report)
            _finished_kinds.add(self.kind)
        except _StoppedError:
            pass
        except InputError as error:
            self.refusal = str(error)
        except MemoryError:
            self.refusal = "There is not enough memory for this. Use fewer rows or columns."
        except Exception as error:
            self.fault = error
        finally:
            self.over.set()


class Jobs:
    """One visitor's jobs. A slot holds the job for one key, and a new key replaces it."""

    def __init__(self) -> None:
        self._slots: dict[str, Job[Any]] = {}
        self._queue: list[str] = []
        # The last run of the script may still be going when the next begins.
        self._lock = threading.Lock()

    def get(
        self, slot: str, key: object, work: Callable[[Progress], Result], queued: bool = False
    ) -> Job[Result]:
        """Return the job for this key, starting it if need be. Queued jobs run one at a time."""
        with self._lock:
            if slot in self._slots and self._slots[slot].key == key:
                return self._slots[slot]
            self._drop([slot])
            ahead = [self._slots[other] for other in self._queue] if queued else []
            job = self._slots[slot] = Job(slot, key, work, ahead)
            if queued:
                self._queue.append(slot)
            return job

    def drop(self, unwanted: Callable[[Job[Any]], bool] = lambda job: True) -> None:
        """Stop some jobs, or all, and let go of their results."""
        with self._lock:
            self._drop([slot for slot, job in self._slots.items() if unwanted(job)])

    def cancel(self) -> None:
        """Stop what is running. It stays stopped until its key changes, or `resume`."""
        with self._lock:
            for job in self._slots.values():
                job.stop()

    def resume(self) -> None:
        """Let what was stopped or refused be tried again."""
        self.drop(lambda job: job.is_stopped or job.refusal is not None)

    def _drop(self, slots: list[str]) -> None:
        for slot in slots:
            if job := self._slots.pop(slot, None):
                job.stop()
        self._queue = [slot for slot in self._queue if slot not in slots]
