"""A table with its target chosen and its columns cast: all that an analysis starts from."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from l1core.arrays import Floats, Ints
from l1core.data.casting.groups import find_group_column, group_codes
from l1core.data.casting.missing import blank_missing
from l1core.data.casting.roles import Role, assign_roles, with_role
from l1core.data.choices import Choices
from l1core.data.columns import columns_of, labels_of
from l1core.data.levels import MISSING_LEVEL
from l1core.data.matrix.encoding import Encoding
from l1core.data.matrix.preparation import Preparation
from l1core.data.matrix.rules import NumberRule
from l1core.data.matrix.sources import Sources, encode_sources, skewed_sources
from l1core.data.notes import listed, quoted, some
from l1core.data.table import Table
from l1core.data.target import Target, build_target
from l1core.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The rows that have a target, and the columns that enter the model."""

    rows: Ints
    """The used rows' positions in `Table.frame`. All other arrays have one entry a used row."""
    target: Target
    sources: tuple[str, ...]
    """Candidates and kept columns, in the table's order. A source's index is its position here."""
    kept: tuple[int, ...]
    groups: Ints | None
    group_column: str | None
    copies: dict[str, tuple[str, ...]]
    """A source's exact copies, which do not enter themselves."""
    missing_codes: dict[float, list[str]]
    """The numbers taken for codes of missing, each with its columns."""
    notes: tuple[str, ...]
    """Decisions about the target and the columns. Those of reading are in `Table.notes`."""
    _roles: dict[str, Role] = field(repr=False)
    _sources: Sources = field(repr=False)

    @property
    def prepare(self) -> Encoding:
        """`prepare(train_rows, test_rows) -> (train, test, source, term)`; see `Encoding`."""
        return self._sources.encoding

    @cached_property
    def roles(self) -> pd.DataFrame:
        """One row a column of the table: its `column`, `role`, `kind` and `reason`."""
        rows = [(name, *role) for name, role in self._roles.items()]
        return pd.DataFrame(rows, columns=["column", *Role._fields])

    @cached_property
    def set_aside(self) -> dict[str, str]:
        """Why each column that is neither the target nor a source stays out."""
        names = with_role(self._roles, "set aside", "copy", "group")
        return {name: self._roles[name].reason for name in names}

    @cached_property
    def identifiers(self) -> tuple[str, ...]:
        """The columns that name a row or its subject."""
        return tuple(name for name, role in self._roles.items() if role.kind == "identifier")

    @cached_property
    def skewed(self) -> tuple[str, ...]:
        """The sources for which a log scale is offered and not yet taken."""
        return skewed_sources(self._sources)

    def fit_preparation(self) -> tuple[Preparation, Floats]:
        """Learn the preparation from all used rows, and return it with their matrix."""
        matrix, learned, scaling = self.prepare.fit(np.arange(len(self.rows)))
        return Preparation(self._sources.fitted_rules(learned), scaling), matrix

    def values(self, source: str | int) -> pd.Series:
        """A source on the used rows: numbers in their own units (NaN if missing), or labels."""
        index = self.sources.index(source) if isinstance(source, str) else source
        rule, encoding = self._sources.rules[index], self.prepare
        numbers_before = int(np.searchsorted(encoding.number_sources, index))
        if isinstance(rule, NumberRule):
            values = encoding.numbers[numbers_before]
            if rule.log_shift is not None:
                values = np.exp(values) - rule.log_shift
            return pd.Series(values, name=rule.name)
        levels = np.array([*rule.levels[:-1], MISSING_LEVEL], dtype=object)
        place = index - numbers_before
        codes = encoding.slots[place] - encoding.slot_starts[place]
        return pd.Series(levels[codes], name=rule.name, dtype="str")


def build_dataset(table: Table, choices: Choices) -> Dataset:
    """Apply the user's choices to a table, and decide all that they leave open."""
    table.require(choices.columns)
    columns = columns_of(table.frame)
    for name in table.strays.keys() & {*choices.categorical, choices.group_column}:
        columns.labels[name] = labels_of(table.as_read([name])[name])
    missing = blank_missing(columns, choices)
    target, rows, notes = build_target(table, columns, choices)
    columns = columns.take(rows)
    group = find_group_column(columns, choices)
    groups = None if group is None else group_codes(group, columns)
    if groups is not None:
        notes.append(
            f"{quoted(group)} names {groups.max() + 1:,} subjects with repeated rows. Each one's "
            "rows are held out together, and the column is no feature."
        )
    casting = assign_roles(table.frame.columns.tolist(), columns, target, group, choices)
    roles = {name: casting.roles[name] for name in with_role(casting.roles, "feature", "kept")}
    if not with_role(roles, "feature"):
        raise _no_candidates(casting.roles)
    return Dataset(
        rows,
        target,
        tuple(roles),
        tuple(index for index, role in enumerate(roles.values()) if role.role == "kept"),
        groups,
        group,
        casting.copies,
        missing.found,
        (*notes, *missing.notes, *casting.notes),
        casting.roles,
        encode_sources(roles, columns, missing, choices),
    )


def _no_candidates(roles: dict[str, Role]) -> InputError:
    if len(roles) == 1:
        return InputError(
            f"The table has only one column, {listed(roles)}. Check the file's separator."
        )
    others = (f"{quoted(n)} ({role.reason})" for n, role in roles.items() if role.role != "target")
    return InputError(
        f"No column is left to choose from: {some(others, 3)}. Include one, or add some."
    )
