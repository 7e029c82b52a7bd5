"""What the user decided about the target and the columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal, get_args

import numpy as np

from l1core.data.notes import listed, quoted
from l1core.data.numerals import spell
from l1core.errors import InputError

Task = Literal["binary", "multiclass", "regression"]
Label = str | int | float | bool

_COLUMN_LISTS = ("keep", "include", "exclude", "categorical", "log")


@dataclass(frozen=True)
class Choices:
    """Every field is plain JSON. Lists may be given as any iterable, or as one bare name."""

    target: str
    task: Task | None = None
    positive: Label | None = None
    """The class to predict. With three or more classes, it stands against the rest."""
    keep: tuple[str, ...] = ()
    """Columns held in the model, outside the budget."""
    include: tuple[str, ...] = ()
    """Columns to make candidates even if they would be set aside."""
    exclude: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    """Columns whose numbers are labels."""
    missing: tuple[str, ...] = ()
    """Values that mean missing: '999' in every column, or 'pdays=999' in one."""
    not_missing: tuple[str, ...] = ()
    """Numbers that look like codes for missing but are real, written as in `missing`."""
    log: tuple[str, ...] = ()
    groups: str | None = "auto"
    """The column that names a subject with several rows; None for no such column."""

    def __post_init__(self) -> None:
        plain: dict[str, Any] = {"target": spell(self.target).strip()}
        for field in (*_COLUMN_LISTS, "missing", "not_missing"):
            plain[field] = tuple(dict.fromkeys(map(str.strip, _texts(getattr(self, field)))))
        if self.groups is not None:
            plain["groups"] = spell(self.groups).strip()
        if isinstance(self.positive, np.generic):
            plain["positive"] = self.positive.item()
        for field, value in plain.items():
            object.__setattr__(self, field, value)
        self._check_task()
        self._check_columns()

    @property
    def group_column(self) -> str | None:
        """The group column, if the user named one."""
        return None if self.groups == "auto" else self.groups

    @property
    def columns(self) -> list[str]:
        """Every column that is named."""
        lists = (getattr(self, field) for field in _COLUMN_LISTS)
        named = [self.target, self.group_column, *(name for names in lists for name in names)]
        return [name for name in named if name is not None]

    def _check_task(self) -> None:
        if self.task is not None and self.task not in get_args(Task):
            raise InputError(
                f"The task is one of {listed(get_args(Task))}, not {quoted(self.task)}."
            )
        if self.positive is not None and self.task not in (None, "binary"):
            raise InputError(
                f"A positive class belongs to a binary task, not to {self.task}. Leave one out."
            )
        if self.task == "regression" and self.target in self.categorical:
            raise InputError("A categorical target cannot be used for regression. Choose one.")
        if both := set(self.missing) & set(self.not_missing):
            raise InputError(f"{listed(sorted(both))} cannot be both missing and not. Choose one.")

    def _check_columns(self) -> None:
        uses: dict[str, set[Any]] = {
            "the target": {self.target},
            "the group column": {self.group_column},
            "excluded": set(self.exclude),
            "kept": set(self.keep),
            "included": set(self.include),
            "on a log scale": set(self.log),
            "categorical": set(self.categorical),
        }
        clashes = [
            *combinations(["the target", "excluded", "kept"], 2),
            *((use, "included") for use in ("the target", "excluded", "the group column")),
            *((use, "the group column") for use in ("the target", "kept")),
            *((use, "on a log scale") for use in ("the target", "categorical")),
        ]
        for one, other in clashes:
            if both := sorted(map(str, uses[one] & uses[other])):
                raise InputError(f"{listed(both)} cannot be both {one} and {other}. Choose one.")


def _texts(values: Any) -> list[str]:
    if isinstance(values, Mapping):
        return [f"{name}={text}" for name, these in values.items() for text in _texts(these)]
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [] if values is None else [spell(values)]
    return [spell(value) for value in values]
