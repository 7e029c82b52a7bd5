"""What one run of the script has to show. Every result is looked up by the choices now in force."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from streamlit.typing import UploadedFile

from l1core.analysis import analysis as whole
from l1core.analysis import selection as one
from l1core.analysis.analysis import Analysis
from l1core.analysis.selection import Selection
from l1core.analysis.settings import Settings
from l1core.dashboard import work
from l1core.dashboard.jobs import Job
from l1core.dashboard.visit import Request, Visit
from l1core.data.dataset import Dataset
from l1core.data.table import Table
from l1core.data.target import TargetGuess
from l1core.progress import Progress

Result = TypeVar("Result")

PATIENCE = 0.4
"""Seconds that a run waits for its jobs before it draws the page without them."""
_LEAST_WAIT = 0.15
"""A job is given this long even after that, since drawing the page twice takes longer."""
_HEAD_START_CELLS = 20_000_000
"""Up to this size, training starts unseen while the user checks the target."""


class Results:
    """Each stage is None until it is ready, so nothing of earlier choices can be shown."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.table: Table | None = None
        self.is_upload = False
        self.description = ""
        self.dataset: Dataset | None = None
        self.analysis: Analysis | None = None
        self.selection: Selection | None = None
        self.refusals: list[str] = []
        self.awaited: list[Job[Any]] = []
        """The jobs without which the page was drawn."""
        self.is_cancelled = False
        self._deadline = time.monotonic() + PATIENCE

    @property
    def is_training(self) -> bool:
        """Whether a list is on its way."""
        return self.visit.is_trained and self.selection is None and bool(self.awaited)

    def read(self, upload: UploadedFile | None, labels: UploadedFile | None) -> None:
        """Get the table and, if it is a new one, preselect its target."""
        visit, self.is_upload = self.visit, upload is not None
        if upload is None:
            opened = self.fetch("table", visit.example, partial(work.open_example, visit.example))
        else:
            key = upload.file_id, labels and labels.file_id, visit.options
            opened = self.fetch(
                "table", key, partial(work.open_upload, upload, labels, visit.options)
            )
        if opened is None:
            return
        self.table, self.description, guess = opened.table, opened.description, opened.guess
        if visit.settings and not all(name in self.table.frame for name in visit.settings.columns):
            visit.guess_again()
        if visit.settings is None and isinstance(guess, TargetGuess):
            visit.aim_at(guess.column, train=guess.settled or visit.is_trained)
        elif visit.settings is None:
            self.refusals.append(str(guess))

    def analyse(self) -> None:
        """Get the columns' roles and, once trained, the path and the list."""
        visit, table, settings = self.visit, self.table, self.visit.settings
        key = table, settings
        visit.jobs.drop(lambda job: _is_outdated(job, table, settings))
        if table is None or settings is None:
            return
        analyse = partial(work.analyse, table, settings)
        if not self.is_upload:
            analyse = partial(work.analyse_example, visit.example, settings)
        if visit.is_trained:
            visit.jobs.drop(lambda job: job.slot == "dataset")
            if analysis := self.fetch("analysis", key, analyse):
                self._select(analysis)
            return
        self.dataset = self.fetch("dataset", key, partial(work.cast_columns, table, settings))
        if self.dataset and table.frame.size <= _HEAD_START_CELLS:
            early = visit.jobs.get("analysis", key, analyse)
            visit.jobs.get("head start", key, partial(work.recommend_after, early))

    def _select(self, analysis: Analysis) -> None:
        self.analysis, self.dataset = analysis, analysis.dataset
        request = self.visit.request
        is_recommended = request == Request()
        if self.has("recommendation", wait=is_recommended) or not is_recommended:
            threshold = None if analysis.threshold is None else self.visit.threshold
            asked = analysis, request.l1_bound, request.n_features, threshold
            self.selection = self.fetch("list", asked, partial(work.select, *asked))

    def fetch(self, slot: str, key: object, task: Callable[[Progress], Result]) -> Result | None:
        """Return a job's result, or None if it is slow, cancelled or refused.

        A `key` that starts with an analysis is dropped with that analysis.
        """
        job = self.visit.jobs.get(slot, key, task)
        return job.result if self._await(job, wait=True) else None

    def has(self, piece: whole.Piece, wait: bool = False) -> bool:
        """Is this piece of the analysis ready? If not, it is on its way.

        `wait` is for a piece without which the open tab has little to show.
        """
        return self.analysis is not None and self._pursue(piece, self.analysis, piece, wait)

    def list_has(self, piece: one.Piece, wait: bool = False) -> bool:
        """Is this evidence about the list ready? If not, it is on its way."""
        if self.selection is None:
            return False
        is_nested = piece == "validation" and self.selection.origin == "recommended"
        # The curves score all short lists at once, which the next move of the bound will want.
        needs_curves = piece == "validation" and not is_nested
        if needs_curves and not self.selection.is_ready(piece) and not self.has("curves", wait):
            return False
        return self._pursue("nested" if is_nested else piece, self.selection, piece, wait)

    def _pursue(self, slot: str, owner: Any, piece: str, wait: bool) -> bool:
        """The analysis keeps the evidence, so these jobs go on when the bound moves."""
        if owner.is_ready(piece):
            return True
        jobs = self.visit.jobs
        jobs.drop(lambda job: job.slot == slot and job.result is True)
        task = partial(work.compute, owner, piece)
        job = jobs.get(slot, (self.analysis,), task, queued=slot != "recommendation")
        if self._await(job, wait) and not owner.is_ready(piece):
            return self._pursue(slot, owner, piece, wait)
        return job.result is True and bool(owner.is_ready(piece))

    def _await(self, job: Job[Any], wait: bool) -> bool:
        until = max(self._deadline, job.started + _LEAST_WAIT)
        if not job.over.wait(until - time.monotonic() if wait else 0):
            self.awaited.append(job)
            return False
        if job.is_stopped:
            self.is_cancelled = True
        elif job.fault is not None:
            raise job.fault
        elif job.refusal is not None and job.refusal not in self.refusals:
            self.refusals.append(job.refusal)
        return not job.is_stopped and job.refusal is None


def _is_outdated(job: Job[Any], table: Table | None, settings: Settings | None) -> bool:
    """Is this a job on another table or other settings? Such a key starts with what it is about."""
    subject = job.key[0] if isinstance(job.key, tuple) else None
    if isinstance(subject, Analysis):
        return (subject.table, subject.settings) != (table, settings)
    return isinstance(subject, Table) and job.key != (table, settings)
