"""From a table to its list in one call."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from l1core.analysis.analysis import Analysis
from l1core.analysis.model import Rows
from l1core.analysis.selection import Selection
from l1core.analysis.settings import Settings
from l1core.data.choices import Label, Task
from l1core.data.reading import read_table
from l1core.data.table import Table, table_from_frame
from l1core.optim.convergence import warn_if_short
from l1core.progress import Progress, silent
from l1core.selection.requests import check_request


def select_features(
    data: Rows,
    target: str,
    *,
    l1_bound: float | None = None,
    n_features: int | None = None,
    task: Task | None = None,
    positive: Label | None = None,
    keep: Iterable[str] = (),
    include: Iterable[str] = (),
    exclude: Iterable[str] = (),
    groups: str | None = "auto",
    seed: int = 0,
    n_jobs: int = -1,
    threshold: float | None = None,
    progress: Progress = silent,
    **more_settings: Any,
) -> Selection:
    """Find the few columns of `data` (a path, Table or DataFrame) that predict `target`.

    Give `l1_bound`, or `n_features`, or neither for the recommended list. `positive` names the
    class to predict, `keep` holds columns in the model outside the budget, `include` makes
    set-aside columns candidates, and `groups` names the column whose rows are held out together.
    Any other field of `Settings` may be given too, such as `categorical`, `missing`, `log` or
    `scheduler`.

    >>> from sklearn.datasets import load_diabetes
    >>> select_features(load_diabetes(as_frame=True).frame, "target", n_features=3).features
    ['bmi', 's5', 'bp']
    """
    check_request(l1_bound, n_features)
    more_settings |= {"keep": keep, "include": include, "exclude": exclude, "groups": groups}
    settings = Settings(target, task, positive, seed=seed, n_jobs=n_jobs, **more_settings)
    if isinstance(data, pd.DataFrame):
        data = table_from_frame(data)
    table = data if isinstance(data, Table) else read_table(data)
    analysis = Analysis(table, settings, progress)
    selection = analysis.select(l1_bound, n_features, threshold=threshold, progress=progress)
    warn_if_short(selection.fit, "Use a smaller bound.")
    return selection
