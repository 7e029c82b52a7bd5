"""Between the table of roles, which has a row a column, and the settings, which have lists."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from l1core.analysis.settings import Settings
from l1core.dashboard.visit import COLUMN_LISTS, Visit
from l1core.data.dataset import Dataset
from l1core.data.notes import quoted
from l1core.data.table import Table

MOST_OFFERED = 3_000
USES = ("feature", "kept", "set aside", "group")
"""The roles that the user can give."""

_LIST_OF_USE = {"feature": "include", "kept": "keep", "set aside": "exclude"}


def offered_columns(table: Table, chosen: Iterable[str | None]) -> list[str]:
    """The names for a menu. Of very many: those at either end, and those that are no decimals."""
    names = table.frame.columns
    if len(names) <= MOST_OFFERED:
        return list(names.tolist())
    end = MOST_OFFERED // 10
    labelled = names[table.frame.dtypes.to_numpy() != np.dtype(float)]
    some = [*chosen, *table.label_columns, *labelled[:end], *names[:end], *names[-end:]]
    return [name for name in dict.fromkeys(some) if name is not None]


def role_table(dataset: Dataset, settings: Settings, search: str, role: str) -> pd.DataFrame:
    """The columns whose names hold `search`, with this role or 'any'."""
    roles = dataset.roles
    roles = roles[roles["column"].str.contains(search.strip(), case=False, regex=False)]
    roles = roles if role == "any" else roles[roles["role"] == role]
    table = {
        "Column": roles["column"],
        "Role": roles["role"],
        "Category": (roles["kind"] == "category") | roles["column"].isin(settings.categorical),
        "Log scale": roles["column"].isin(settings.log),
        "Why": roles["reason"],
    }
    return pd.DataFrame(table).reset_index(drop=True)


def undone() -> dict[str, Any]:
    """The settings about columns, as they are before the user changes any."""
    return dict.fromkeys((*COLUMN_LISTS, "missing", "not_missing"), ()) | {"groups": "auto"}


def edit_column(visit: Visit, dataset: Dataset, name: str, field: str, value: Any) -> None:
    """Make one edit of `role_table` a change of the settings."""
    if (settings := visit.settings) is None:
        return
    if name == settings.target or value == "target":
        visit.refusal = "Change the target and its task in the sidebar."
    elif value == "copy":
        visit.refusal = "Copies are found by comparing the columns. Choose another role."
    elif field == "Role":
        with_use(visit, dataset, [name], value)
    elif field == "Category" and not value and name not in settings.categorical:
        visit.refusal = f"{quoted(name)} holds labels, so it stays a category."
    else:
        lists = {key: _without(settings, key, [name]) for key in ("categorical", "log")}
        lists["categorical" if field == "Category" else "log"] += [name] * value
        visit.change(**lists)


def with_use(visit: Visit, dataset: Dataset | None, names: list[str], use: str) -> None:
    """Give some columns one of the `USES`, in place of whichever they had."""
    if (settings := visit.settings) is None:
        return
    changes: dict[str, Any] = {key: _without(settings, key, names) for key in _LIST_OF_USE.values()}
    if use == "group":
        changes["groups"] = names[0]
    elif (dataset.group_column if dataset else settings.groups) in names:
        changes["groups"] = None
    if use == "feature":
        # Including also overrides the checks for leaks and copies, so it is a last resort.
        decided = {*settings.exclude, *settings.keep, *(dataset.sources if dataset else ())}
        names = [name for name in names if name not in decided or name in settings.include]
    if use in _LIST_OF_USE:
        changes[_LIST_OF_USE[use]] += names
    visit.change(**changes)


def _without(settings: Settings, key: str, names: list[str]) -> list[str]:
    unwanted = set(names)
    return [name for name in getattr(settings, key) if name not in unwanted]
