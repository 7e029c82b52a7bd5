"""What one visitor has chosen. Widgets show these values and change them; results follow."""

import os
import uuid
import weakref
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from l1core.analysis.settings import Settings
from l1core.dashboard.jobs import Jobs
from l1core.data.examples import EXAMPLES
from l1core.data.options import ReadOptions
from l1core.errors import InputError

COLUMN_LISTS = ("keep", "include", "exclude", "categorical", "log")


@dataclass(frozen=True)
class Request:
    """A bound, or a number of features, or with neither the recommendation."""

    l1_bound: float | None = None
    n_features: int | None = None
    slider_end: float = field(default=0.0, compare=False)
    """Holds the slider's scale still while it is the control in use."""


@dataclass(frozen=True)
class Steps:
    """How the Training tab steps, and which other runs it overlays."""

    is_fixed: bool = False
    learning_rate: float = 0.01
    epochs: int = 1_000
    other_bounds: tuple[float, ...] = ()
    other_rates: tuple[float, ...] = ()


@dataclass
class Visit:
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    jobs: Jobs = field(default_factory=Jobs)
    example: str = EXAMPLES[0]
    uploads_cleared: int = 0
    """In every uploader's key, since only a new key empties one."""
    options: ReadOptions = field(default_factory=ReadOptions)
    settings: Settings | None = None
    """None until the table is read and its target guessed."""
    is_trained: bool = False
    request: Request = field(default_factory=Request)
    threshold: float | None = None
    feature: str | None = None
    pins: tuple[float, ...] | None = None
    steps: Steps = field(default_factory=Steps)
    refusal: str | None = None
    """Why the last change was not made."""

    def start_over(self) -> None:
        """Forget all that belonged to the last table."""
        self.jobs.drop()
        self.guess_again()
        self.options = ReadOptions()
        self.request, self.threshold, self.feature, self.pins = Request(), None, None, None
        self.steps = replace(self.steps, other_bounds=())

    def guess_again(self) -> None:
        """The table has other columns now."""
        self.settings, self.is_trained = None, False

    def read_with(self, **changes: Any) -> None:
        try:
            self.options = replace(self.options, **changes)
        except InputError as error:
            self.refusal = str(error)

    def aim_at(self, target: str, train: bool = False) -> None:
        """Choose the target. What was decided about the other columns stands."""
        old = self.settings or Settings(
            target, scheduler=os.environ.get("L1CORE_SCHEDULER") or None
        )
        lists: dict[str, Any] = {
            name: [column for column in getattr(old, name) if column != target]
            for name in COLUMN_LISTS
        }
        groups = "auto" if old.groups == target else old.groups
        self.settings = replace(
            old, target=target, task=None, positive=None, groups=groups, **lists
        )
        self.is_trained, self.threshold, self.pins = train, None, None

    def change(self, **changes: Any) -> None:
        """Change some settings, unless they would contradict each other."""
        if self.settings is None:
            return
        try:
            self.settings = replace(self.settings, **changes)
        except InputError as error:
            self.refusal = str(error)
        if "positive" in changes:
            self.threshold = None

    def ask(self, **request: Any) -> None:
        self.request = Request(**request)

    def train(self) -> None:
        self.is_trained = True
        self.jobs.resume()


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    _drop_on_leaving(visit.token, visit.jobs)
    return visit


def _drop(reference: "weakref.ref[Jobs]") -> None:
    if jobs := reference():
        jobs.drop()


@st.cache_resource(scope="session", on_release=_drop, show_spinner=False)
def _drop_on_leaving(token: str, _jobs: Jobs) -> "weakref.ref[Jobs]":
    """Releasing this entry is how Streamlit says that the browser has gone."""
    return weakref.ref(_jobs)
