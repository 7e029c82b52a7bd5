"""A table as it was read, with every decision that reading made."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from l1core.data.cleaning import Spellings, Strays, clean_frame, factorize
from l1core.data.limits import check_shape
from l1core.data.notes import quoted, suggestion
from l1core.data.numerals import read_numeral
from l1core.data.options import ReadOptions
from l1core.errors import InputError


@dataclass(frozen=True, eq=False)
class Table:
    """Cleaned columns under unique names. Row names, if there are any, are the frame's index."""

    frame: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]
    name: str
    digest: str
    """SHA-256 of the file's bytes, and of its labels file's; or of a DataFrame's contents."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """The overrides that the user gave."""
    guessed: ReadOptions = field(default_factory=ReadOptions)
    """What was used for each option, given or guessed; None where it does not apply."""
    sheets: tuple[str, ...] = ()
    labels_name: str | None = None
    label_columns: tuple[str, ...] = ()
    """The columns that came from the labels file."""
    strays: Strays = field(default_factory=dict, repr=False)
    spellings: Spellings = field(default_factory=dict, repr=False)

    def unit_of(self, column: str) -> str:
        """The unit that was written after a column's numbers, if any."""
        for value, word in self.spellings.get(column, {}).items():
            numeral = read_numeral(word)
            # The k of 980k went into the value.
            if numeral and numeral.unit and value and value in numeral[:2]:
                return numeral.unit
        return ""

    def require(self, columns: Iterable[str]) -> None:
        """Refuse a name that is no column's, and suggest those close to it."""
        for name in columns:
            if name not in self.frame.columns:
                hint = suggestion(name, self.frame.columns)
                raise InputError(f"There is no column {quoted(name)}. {hint}")

    def as_read(self, columns: Iterable[str]) -> pd.DataFrame:
        """Return some columns for export: whole numbers have no point, and stray words are back."""
        frame = self.frame[list(columns)]
        for name, dtype in frame.dtypes.items():
            if dtype.kind == "f":
                present = frame[name].dropna()
                if (present.abs() < 2**53).all() and (present == present.round()).all():
                    frame[name] = frame[name].astype("Int64")
            if strays := self.strays.get(str(name)):
                cells = frame[name].to_numpy(object, copy=True)
                cells[list(strays)] = list(strays.values())
                frame[name] = cells
        return frame


def table_from_frame(frame: pd.DataFrame, name: str = "DataFrame") -> Table:
    """Clean a DataFrame as if it had been read from a file. The argument is left unchanged."""
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError(f"The table has no {'columns' if len(frame) else 'rows'}.")
    cleaned, strays, spellings, notes = clean_frame(frame)
    digest = _digest(cleaned, strays)
    return Table(cleaned, tuple(notes), name, digest, strays=strays, spellings=spellings)


def _digest(frame: pd.DataFrame, strays: Strays) -> str:
    digest = hashlib.sha256(ascii((frame.shape, frame.columns.tolist(), strays)).encode())
    numeric = np.array([dtype.kind == "f" for dtype in frame.dtypes])
    digest.update(numeric.data)
    digest.update(np.ascontiguousarray(frame.loc[:, numeric].to_numpy(float).T).data)
    whole = np.array([dtype.kind in "iu" for dtype in frame.dtypes])
    digest.update(whole.data)
    digest.update(np.ascontiguousarray(frame.loc[:, whole].to_numpy(np.int64).T).data)
    others = [column for _, column in frame.loc[:, ~(numeric | whole)].items()]
    if not isinstance(frame.index, pd.RangeIndex):
        others.append(frame.index.to_flat_index().to_series())
    for column in others:
        codes, words = factorize(column)
        digest.update(codes.data)
        digest.update(ascii((str(column.dtype), words)).encode())
    return digest.hexdigest()
