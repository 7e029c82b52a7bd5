"""What the jobs do. These run in other threads, so they know nothing of the page."""

from dataclasses import dataclass
from typing import IO, Any

from l1core.analysis.analysis import Analysis
from l1core.analysis.cache import Cache
from l1core.analysis.selection import Selection
from l1core.analysis.settings import Settings
from l1core.dashboard.jobs import Job
from l1core.dashboard.memory import make_room
from l1core.data.dataset import Dataset, build_dataset
from l1core.data.examples import load_example
from l1core.data.options import ReadOptions
from l1core.data.reading import read_table
from l1core.data.table import Table
from l1core.data.target import TargetGuess, guess_target
from l1core.errors import InputError
from l1core.optim.threads import single_threaded_blas
from l1core.progress import Progress

_examples = Cache()
"""The examples' analyses under default settings: all that visitors share."""


@dataclass(frozen=True)
class Opened:
    table: Table
    guess: TargetGuess | str
    """The likely target, or why no column can be one."""
    description: str = ""


def open_example(name: str, progress: Progress) -> Opened:
    progress(0.0, "Loading the example")
    example = load_example(name)
    return Opened(example.table, TargetGuess(example.target, settled=True), example.description)


def open_upload(
    upload: IO[bytes], labels: IO[bytes] | None, options: ReadOptions, progress: Progress
) -> Opened:
    progress(0.0, "Reading the file")
    table = read_table(upload, labels=labels, **vars(options))
    try:
        return Opened(table, guess_target(table))
    except InputError as error:
        return Opened(table, str(error))


def cast_columns(table: Table, settings: Settings, progress: Progress) -> Dataset:
    progress(0.0, "Looking at the columns")
    return build_dataset(table, settings)


def analyse(table: Table, settings: Settings, progress: Progress) -> Analysis:
    make_room(table.frame.size)
    with single_threaded_blas():
        analysis = Analysis(table, settings, progress)
    analysis.compute("path", progress)
    return analysis


def analyse_example(name: str, settings: Settings, progress: Progress) -> Analysis:
    example = load_example(name)
    if settings != Settings(example.target):
        return analyse(example.table, settings, progress)
    return _examples.get(name, lambda report: analyse(example.table, settings, report), progress)


def recommend_after(early: Job[Analysis], progress: Progress) -> None:
    early.over.wait()
    if early.result is not None:
        early.result.compute("recommendation", progress)


def select(
    analysis: Analysis,
    l1_bound: float | None,
    n_features: int | None,
    threshold: float | None,
    progress: Progress,
) -> Selection:
    """Return a list with its refit and stand-ins made, as they too can be slow."""
    progress(0.0, "Fitting")
    selection = analysis.select(l1_bound, n_features, threshold=threshold, progress=progress)
    with single_threaded_blas():
        _ = selection.table
    return selection


def select_and_score(
    analysis: Analysis, bounds: tuple[float, ...], progress: Progress
) -> list[Selection]:
    analysis.compute("curves", progress)
    selections = [select(analysis, bound, None, None, progress) for bound in bounds]
    for selection in selections:
        selection.compute("validation", progress)
    return selections


def compute(owner: Any, piece: str, progress: Progress) -> bool:
    """Make ready a piece of an analysis or of a selection."""
    owner.compute(piece, progress)
    return True
