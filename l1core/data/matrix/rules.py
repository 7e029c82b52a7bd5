"""How one source column becomes matrix columns, in the training table or in a new one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from l1core.arrays import Floats, Ints
from l1core.data.cleaning import factorize, read_numbers, without_limit
from l1core.data.dates import to_days
from l1core.data.levels import MISSING_LEVEL, POOLED_LEVEL, indicator_slots
from l1core.data.limits import MAX_NUMBER
from l1core.data.magnitudes import written_out
from l1core.data.notes import counted, listed, quoted
from l1core.data.numerals import MISSING_NUMBERS, match_key, read_numeral
from l1core.errors import InputError

_FAR = 10  # Standard deviations.
_USUAL_CODES = (-99, -999, -9999, -99999)


@dataclass(frozen=True, slots=True)
class MatrixColumn:
    """One column of the prepared matrix."""

    source: str
    level: str | None = None
    """The level that it indicates, or None for a number."""
    rows: int | None = None
    """The level's rows in the training table."""
    log: bool = False
    against: str | None = None
    """For the one indicator of a category with two levels, the other level."""


@dataclass(frozen=True, slots=True)
class NumberRule:
    """A number: blank the codes for missing, take the logarithm if asked, fill in the median."""

    name: str
    median: float = 0.0
    """On the log scale, if there is one."""
    missing: tuple[float, ...] = ()
    log_shift: float | None = None
    """The model sees log(x + log_shift): 0, or 1 for a column with zeros. None for no log."""
    log_floor: float = 0.0
    """The smallest training value, which stands in for one that has no logarithm."""
    date_format: str | None = None
    """For a date, which is counted in days since 1970."""

    def columns(self) -> list[MatrixColumn]:
        return [MatrixColumn(self.name, log=self.log_shift is not None)]

    def rescaled(self, values: Floats) -> Floats:
        """Put values on the model's scale."""
        if self.log_shift is None:
            return values
        too_low = values < 0 if self.log_shift else values <= 0
        return np.log(np.where(too_low, self.log_floor, values) + self.log_shift)

    def apply(self, column: pd.Series, notes: list[str], mean: float, sd: float) -> Floats:
        """Return the one matrix column for new rows, not yet standardised."""
        if column.dtype.kind in "iufb" and self.date_format is None:
            values = column.to_numpy(np.float64, na_value=np.nan)
        else:
            values = self._read(column, notes)
        unknown = ~(np.abs(values) <= MAX_NUMBER) | np.isin(values, self.missing)
        far = np.abs(self.rescaled(values) - mean) > _FAR * sd
        # The training table may not have needed the code that these rows use for missing.
        unknown |= np.isin(values, _USUAL_CODES) & (far | (self.log_shift is not None))
        if (far := far & ~unknown).any():
            cells = counted(int(far.sum()), "value")
            notes.append(
                f"{quoted(self.name)} has {cells} over {_FAR} standard deviations from its "
                "training mean. If that is a surprise, check the units."
            )
        if unknown.any():
            cells = counted(int(unknown.sum()), "missing value")
            notes.append(f"In {quoted(self.name)}, the training median stands in for {cells}.")
        return np.where(unknown, self.median, self.rescaled(values))[:, None]

    def _read(self, column: pd.Series, notes: list[str]) -> Floats:
        codes, words = factorize(column)
        if self.date_format is None:
            bare = list(map(without_limit, words))
            # A few new rows cannot show that M means million, but the column is known for numbers.
            values = read_numbers(
                [word if read_numeral(word) else written_out(word) for word in bare]
            )
        else:
            values = to_days(words, "ISO8601" if column.dtype.kind == "M" else self.date_format)
        unread = [words[place] for place in np.flatnonzero(np.isnan(values))]
        if strays := [word for word in unread if word.strip().lower() not in MISSING_NUMBERS]:
            wanted = "numbers" if self.date_format is None else f"dates as {self.date_format}"
            if len(strays) > 1 and len(strays) > 0.5 * len(words):
                raise InputError(
                    f"The model expects {wanted} in {quoted(self.name)}, which holds "
                    f"{listed(strays, 3)}. Write it as in the training table."
                )
            notes.append(f"In {quoted(self.name)}, words count as missing: {listed(strays, 3)}.")
        result: Floats = np.append(values, np.nan)[codes]
        return result


@dataclass(frozen=True, slots=True)
class LevelRule:
    """A category: one indicator a level, or one in all for two. Other values join the pool."""

    name: str
    levels: tuple[str | None, ...] = ()
    """The levels that stand alone; None is missing."""
    rows: tuple[int, ...] = ()
    """The training rows of each."""
    pooled_rows: int = 0
    """The rows of the pool, or 0 if it is too small for an indicator."""
    missing: tuple[str, ...] = ()

    def _indicators(self) -> Ints:
        return indicator_slots(np.array([*self.rows, self.pooled_rows]), np.zeros(1, np.int64))

    def columns(self) -> list[MatrixColumn]:
        names = [
            *(MISSING_LEVEL if level is None else level for level in self.levels),
            POOLED_LEVEL,
        ]
        rows, places = (*self.rows, self.pooled_rows), self._indicators().tolist()
        against = names[0] if len(places) == 1 else None
        return [MatrixColumn(self.name, names[j], rows[j], against=against) for j in places]

    def apply(self, column: pd.Series, notes: list[str]) -> Floats:
        """Return the indicators for new rows, not yet standardised."""
        pool = len(self.levels)
        exact = {level: place for place, level in enumerate(self.levels)}
        loose = {match_key(level): place for level, place in exact.items() if level is not None}
        absent = exact.get(None, exact.get("NA", pool))
        loose |= dict.fromkeys(map(match_key, self.missing), absent)
        loose.setdefault("na", absent)
        if column.dtype.kind in "iuf":
            loose = {"1": loose.get("true", pool), "0": loose.get("false", pool)} | loose
        codes, words = factorize(column)
        places = [exact[w] if w in exact else loose.get(match_key(w), pool) for w in words]
        if unknown := [word for word, place in zip(words, places, strict=True) if place == pool]:
            notes.append(
                f"In {quoted(self.name)}, the model has no weight of their own for these rare or "
                f"new levels: {listed(unknown, 3)}."
            )
        slots = np.array([*places, absent])[codes]
        if absent == pool and (blanks := int((codes < 0).sum())):
            notes.append(
                f"In {quoted(self.name)}, the model has no weight of its own for a missing value: "
                f"{counted(blanks, 'cell')}."
            )
        indicators = slots[:, None] == self._indicators()
        return np.asarray(indicators, dtype=np.float64)


Rule = NumberRule | LevelRule
