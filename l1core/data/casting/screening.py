"""Columns that are no features, whatever the target: identifiers, free text, dates, constants."""

from typing import Literal, NamedTuple

import numpy as np

from l1core.data import names
from l1core.data.columns import Columns, Labels
from l1core.data.dates import are_dates
from l1core.data.levels import min_level_rows

Kind = Literal["number", "category", "identifier", "date", "text", "constant", "empty"]

_SPLIT_LEVELS = {"train", "training", "test", "testing", "val", "valid", "validation", "holdout"}
_MAX_CODE_LEVELS = 100
_MAX_INDICATOR_CELLS = 50_000_000


class Unfit(NamedTuple):
    """What kind of column this is, and why it is set aside."""

    kind: Kind
    reason: str


_EMPTY = Unfit("empty", "empty")
_CONSTANT = Unfit("constant", "constant: the same value in every row")
_DATE = Unfit("date", "a date or time")
_SPLIT = Unfit("category", "marks an earlier split into training and test rows")
_NAMED = Unfit("identifier", "an identifier, by its name and its many different values")
_ROW_NUMBER = Unfit("identifier", "a row number: an identifier that counts the rows")


def screen(columns: Columns) -> dict[str, Unfit]:
    """Find the columns to set aside."""
    summary = columns.summary
    verdicts: dict[str, Unfit | None] = {}
    for name, place in columns.places.items():
        if summary.filled[place] == 0:
            verdicts[name] = _EMPTY
        elif summary.low[place] == summary.high[place]:
            verdicts[name] = _CONSTANT
        elif names.says_date(name):
            verdicts[name] = Unfit("date", "a date, by its name")
        elif summary.whole[place]:
            verdicts[name] = _screen_whole_numbers(name, columns)
    verdicts |= {name: _screen_labels(name, labels) for name, labels in columns.labels.items()}
    unfit = {name: verdict for name, verdict in verdicts.items() if verdict}
    if any(names.words(name) == ("date",) for name in unfit):
        clocks = (name for name in columns.places if name.casefold() == "time")
        unfit |= dict.fromkeys(clocks, Unfit("date", "the time of day that goes with the date"))
    return unfit


def is_number_code(name: str, columns: Columns) -> bool:
    """Whether a column's numbers are labels, as those of 'ZIP Code' or 'store_id' are."""
    whole = columns.summary.whole[columns.places[name]]
    return bool(whole) and (names.says_code(name) or names.says_identifier(name))


def _screen_whole_numbers(name: str, columns: Columns) -> Unfit | None:
    place, summary = columns.places[name], columns.summary
    filled, span = int(summary.filled[place]), summary.high[place] - summary.low[place] + 1
    # Measurements collide long before they fill their range; row numbers never do.
    dense = 5 <= filled <= span <= (1.5 * filled if filled >= 30 else filled)
    is_code = is_number_code(name, columns)
    hinted = names.may_say_identifier(name) and len(columns.places) < 1000  # BID is also a gene.
    if names.says_split(name) and span <= 10:
        return _SPLIT
    if not (dense or is_code or hinted):
        return None
    values = columns.numbers[:, place]
    distinct = len(np.unique(values[~np.isnan(values)]))
    if dense and distinct == filled and not names.says_measure(name):
        counts_up = filled >= 10 and np.mean(np.diff(values) > 0) > 0.9
        if summary.low[place] % 100 <= 2 or counts_up or hinted or is_code:
            return _ROW_NUMBER
    if is_code and distinct > min(filled / 2, _MAX_CODE_LEVELS):
        return Unfit("identifier", "a code with many values") if names.says_code(name) else _NAMED
    return _NAMED if hinted and distinct >= 0.95 * filled else None


def _screen_labels(name: str, labels: Labels) -> Unfit | None:
    levels, filled, rows = labels.levels, labels.filled, len(labels.codes)
    if not filled:
        return _EMPTY
    if len(levels) == 1 and filled == rows:
        return _CONSTANT
    if are_dates(levels):
        return _DATE
    if 1 < len(levels) <= 4 and {level.casefold() for level in levels} <= _SPLIT_LEVELS:
        return _SPLIT
    if len(levels) > max(filled / 2, 5) or len(levels) == rows:
        if np.median([level.count(" ") for level in levels[:: 1 + len(levels) // 200]]) >= 4:
            return Unfit("text", "free text")
        if len(levels) >= 0.95 * filled:
            return Unfit("identifier", "an identifier: nearly every row has its own value")
        return Unfit("text", f"text with {len(levels):,} different values, too many for a category")
    common = int((labels.counts >= min_level_rows(rows)).sum())
    if common > _MAX_CODE_LEVELS:
        if names.says_identifier(name):
            return _NAMED
        if common * rows > _MAX_INDICATOR_CELLS:
            return Unfit("text", f"{common:,} levels, too many for a category in so many rows")
    return None
