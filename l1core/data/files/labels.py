"""Join a second file of labels to a table, on the names of its samples."""

import re
from dataclasses import replace
from hashlib import sha256

import pandas as pd

from l1core.data.names import made_unique
from l1core.data.notes import Alert, counted, listed, quoted
from l1core.data.numerals import match_key, spell
from l1core.data.table import Table
from l1core.errors import InputError

_EXAMINED_COLUMNS = 30


def with_labels(table: Table, labels: Table) -> Table:
    """Add the columns of `labels`. A sample with no match keeps its row, with no labels."""
    ours = _name_columns(table.frame.iloc[:, : 1 if table.options.transpose else None])
    theirs = _name_columns(labels.frame)
    pairs = [(our, their) for our in ours for their in theirs]
    if not pairs:
        raise InputError("Both the table and the labels file need a column that names the samples.")
    our, their = max(pairs, key=lambda pair: _overlap(ours, theirs, *pair))
    samples, keys = ours[our], theirs[their]
    found = samples.isin(keys.dropna()).to_numpy()
    if not found.any():
        raise InputError(
            f"No sample in the table ({listed(samples.index, 3)}) is named in the labels file "
            f"({listed(keys.index, 3)}). Use the same names in both, and check whether the "
            "features are in rows."
        )
    added = _one_row_a_sample(labels.frame.drop(columns=[their] if their else []), keys)
    added = added.reindex(samples.to_numpy()).set_axis(table.frame.index)
    added.columns = pd.Index(made_unique([*table.frame, *added])[table.frame.shape[1] :])
    on = f"its column {quoted(their)}" if their else "its row names"
    notes = [f"Joined {listed(added.columns)} from {quoted(labels.name)}, on {on}."]
    notes += [type(note)(f"Labels file: {note}") for note in labels.notes]
    if not found.all():
        unmatched = samples.index[~found]
        count = counted(len(unmatched), "sample")
        notes.append(Alert(f"The labels file has no row for {count}: {listed(unmatched)}."))
    if len(spare := keys.index[~keys.isin(samples)]):
        count = counted(len(spare), "row")
        notes.append(f"No sample matches {count} of the labels file: {listed(spare)}.")
    return replace(
        table,
        frame=pd.concat([table.frame, added], axis=1),
        notes=(*table.notes, *notes),
        digest=sha256((table.digest + labels.digest).encode()).hexdigest(),
        labels_name=labels.name,
        label_columns=tuple(added.columns),
    )


def _name_columns(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """The columns that could name samples ('' for row names), as keys indexed by the names."""
    columns = {} if isinstance(frame.index, pd.RangeIndex) else {"": frame.index.to_series()}
    for position, (name, column) in enumerate(frame.iloc[:, :_EXAMINED_COLUMNS].items()):
        if position == 0 or (column.dtype.kind != "f" and column.nunique() > len(frame) / 2):
            columns[str(name)] = column
    return {
        name: pd.Series(column.map(_key, na_action="ignore").to_numpy(), column.map(spell))
        for name, column in columns.items()
    }


def _key(name: object) -> str:
    """R rewrites the column names 'a-1' and '1' as 'a.1' and 'X1'."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"[-. ]", ".", match_key(name)))


def _overlap(
    ours: dict[str, pd.Series], theirs: dict[str, pd.Series], our: str, their: str
) -> tuple[bool, bool, int]:
    """Rank a pair of columns. Row numbers match by accident, so words and equal names go first."""
    shared = set(ours[our].dropna()) & set(theirs[their].dropna())
    most = len(shared) > len(ours[our]) / 2
    worded = any(not key.isdigit() for key in shared)
    named_alike = our.casefold() == their.casefold() and not our.startswith("Unnamed")
    return most and worded, most and named_alike, len(shared)


def _one_row_a_sample(labels: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    if labels.empty:
        raise InputError("The labels file has only sample names. Add a column of labels.")
    labels = labels.set_axis(pd.Index(keys.to_numpy()))
    distinct = (
        keys.notna().to_numpy() & ~labels.assign(**{"": labels.index}).duplicated().to_numpy()
    )
    labels = labels[distinct]
    if labels.index.has_duplicates:
        repeated = keys.index[distinct][labels.index.duplicated()]
        raise InputError(
            f"The labels file has rows that disagree about {listed(repeated)}. Keep one of each."
        )
    return labels
