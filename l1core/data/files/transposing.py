"""Turn a table that has its features in rows, as gene-expression files do."""

from itertools import takewhile

import numpy as np
import pandas as pd

from l1core.data import names
from l1core.data.cleaning import column_names, read_numbers
from l1core.data.limits import check_shape
from l1core.data.notes import counted, listed, quoted, suggestion
from l1core.data.numerals import spell
from l1core.errors import InputError


def transposed(
    frame: pd.DataFrame, feature_names: str | None, decimal: str
) -> tuple[pd.DataFrame, str | None, list[str]]:
    """Return one row a sample, the column that named the features, and notes."""
    check_shape(frame.shape[1], len(frame))
    frame = frame.set_axis(column_names(frame.columns)[0], axis=1)
    text = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind not in "iuf"]
    annotations = [name for name in text if not _has_numbers(frame[name], decimal)]
    if len(annotations) == frame.shape[1]:  # Genotypes, say: only the first column is no sample.
        annotations = annotations[:1]
    if feature_names is None:
        feature_names = _guess_feature_names(frame, annotations)
    elif feature_names not in frame.columns:
        hint = suggestion(feature_names, frame.columns)
        raise InputError(f"There is no column {quoted(feature_names)}. {hint}")
    features = frame.index if feature_names is None else frame[feature_names]
    dropped = [name for name in annotations if name != feature_names]
    samples = frame.drop(columns=[*dropped, *filter(None, [feature_names])])
    if samples.empty:
        raise InputError("No column holds a sample. Are the features really in rows?")
    turned = _turn(samples, decimal).set_axis(
        [spell(name) if pd.notna(name) else "" for name in features.tolist()], axis=1
    )
    turned = pd.concat([pd.DataFrame({"sample": samples.columns}), turned], axis=1)
    by = f", named by {quoted(feature_names)}" if feature_names else ""
    notes = [f"Read {counted(len(frame), 'row')} as features{by}, and the columns as samples."]
    if dropped:
        notes.append(f"Left out {counted(len(dropped), 'column')} of text: {listed(dropped, 3)}.")
    return turned, feature_names, notes


def _has_numbers(column: pd.Series, decimal: str) -> bool:
    words = [spell(cell) for cell in column.dropna().iloc[:200]]
    return bool(np.isfinite(read_numbers(words, decimal)).sum() > 0.2 * len(words))


def _guess_feature_names(frame: pd.DataFrame, annotations: list[str]) -> str | None:
    """The row names; or the text column with most different values, short ones preferred."""
    if not isinstance(frame.index, pd.RangeIndex):
        return None

    def merit(name: str) -> tuple[int, float]:
        return frame[name].nunique(), -frame[name].astype("str").str.len().sum()

    # Text among the samples, such as a detection call for each, is no name.
    leading = [name for name in frame.columns[:10] if name in annotations]
    leading = list(takewhile(set(annotations).__contains__, frame.columns)) or leading
    best, first = max(leading, key=merit, default=None), str(frame.columns[0])
    if best is not None and frame[best].nunique() > len(frame) / 2:
        return best
    column = frame[first]
    distinct = column.dtype.kind != "f" and column.is_unique
    return first if distinct or names.says_identifier(first) or first in annotations else None


def _turn(samples: pd.DataFrame, decimal: str) -> pd.DataFrame:
    """Transpose. Only the rows that hold words, such as a row of classes, stay text."""
    if all(dtype.kind in "iuf" for dtype in samples.dtypes):
        return pd.DataFrame(samples.to_numpy(float).T)
    numbers = np.empty(samples.shape)
    for position, (_, column) in enumerate(samples.items()):
        is_text = column.dtype.kind not in "iuf"
        words = [spell(cell) for cell in column.tolist()] if is_text else []
        numbers[:, position] = read_numbers(words, decimal) if is_text else column
    worded = np.flatnonzero((np.isnan(numbers) & samples.notna().to_numpy()).any(axis=1))
    turned = pd.DataFrame(numbers.T).drop(columns=worded)
    text = pd.DataFrame(samples.iloc[worded].to_numpy(object).T, columns=worded, dtype=object)
    return pd.concat([turned, text], axis=1).sort_index(axis=1)
