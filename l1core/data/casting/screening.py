"""Columns that are no features, whatever the target: identifiers, free text, dates, constants."""

from typing import Literal, NamedTuple

import numpy as np

from l1core.arrays import Floats
from l1core.data import names
from l1core.data.columns import Columns, Labels
from l1core.data.dates import are_dates
from l1core.data.levels import min_level_rows

Kind = Literal["number", "category", "identifier", "date", "text", "constant", "empty"]

_SPLIT_LEVELS = {"train", "training", "test", "testing", "val", "valid", "validation", "holdout"}
_MAX_CODE_LEVELS = 100
_TELLING_NEIGHBOURS = 15
"""With so many values side by side, a measurement would hardly ever be free of ties."""
_MAX_INDICATOR_CELLS = 50_000_000


class Unfit(NamedTuple):
    """What kind of column this is, and why it is set aside."""

    kind: Kind
    reason: str


_EMPTY = Unfit("empty", "empty")
_CONSTANT = Unfit("constant", "constant: the same value in every row")
_DATE = Unfit("date", "a date or time")
_SPLIT = Unfit("category", "marks an earlier split into training and test rows")
SPLIT_FLAG = Unfit("category", "marks an earlier split of the rows, by its name")
_NAMED = Unfit("identifier", "an identifier, by its name and its many different values")
_ROW_NUMBER = Unfit("identifier", "a row number: an identifier that counts the rows")
_SHUFFLED = Unfit("identifier", "a row number: an identifier of rows that were reordered")


def screen(columns: Columns) -> dict[str, Unfit]:
    """Find the columns to set aside."""
    summary = columns.summary
    verdicts: dict[str, Unfit | None] = {}
    for name, place in columns.places.items():
        if summary.filled[place] == 0:
            verdicts[name] = _EMPTY
        elif summary.low[place] == summary.high[place]:
            verdicts[name] = _CONSTANT
        elif names.says_date(name) and _could_be_dates(name, columns):
            verdicts[name] = Unfit("date", "a date, by its name")
        elif summary.whole[place]:
            verdicts[name] = _screen_whole_numbers(name, columns)
    verdicts |= {name: _screen_labels(name, labels) for name, labels in columns.labels.items()}
    unfit = {name: verdict for name, verdict in verdicts.items() if verdict}
    shuffled = [name for name, verdict in unfit.items() if verdict is _SHUFFLED]
    if len(shuffled) > 1:  # Rows are numbered once, so these are ranks.
        unfit = {name: verdict for name, verdict in unfit.items() if verdict is not _SHUFFLED}
    if any(names.words(name) == ("date",) for name in unfit):
        times = (name for name in columns.places if name.casefold() == "time")
        clocks = (name for name in times if _could_be_clock(columns.present(name)))
        unfit |= dict.fromkeys(clocks, Unfit("date", "the time of day that goes with the date"))
    return unfit


def is_number_code(name: str, columns: Columns) -> bool:
    """Whether a column's numbers are labels, as those of 'ZIP Code' or 'store_id' are."""
    whole = columns.summary.whole[columns.places[name]]
    return bool(whole) and (names.says_code(name) or names.says_identifier(name))


def _could_be_dates(name: str, columns: Columns) -> bool:
    """Years, day counts and 20240131 are all large; under a plain 'Date', day 1, 2, 3 will do."""
    place, summary = columns.places[name], columns.summary
    low, high = summary.low[place], summary.high[place]
    if names.says_only_date(name):
        return bool(high - low > 1)
    return bool(low >= 1000 and (summary.whole[place] or high < 1.5 * low))


def _could_be_clock(values: Floats) -> bool:
    """Whether numbers go round the clock, as hours or as 1330 for half past one."""
    if len(values) and values.max() > 100 and (values % 100 < 60).all():
        values = values // 100
    return set(range(1, 24)) <= set(values.tolist()) <= set(range(25))


def _screen_whole_numbers(name: str, columns: Columns) -> Unfit | None:
    place, summary = columns.places[name], columns.summary
    filled, span = int(summary.filled[place]), summary.high[place] - summary.low[place] + 1
    if names.says_split(name) and span <= 10:
        return _screen_split(columns.as_labels(name))
    is_code = is_number_code(name, columns)
    hinted = names.may_say_identifier(name) and len(columns.places) < 1000  # BID is also a gene.
    if not (is_code or hinted or 5 <= filled <= span <= 20 * filled):
        return None
    values = columns.present(name)
    if not (is_code or hinted or span <= 1.5 * filled or _counts_up(values)):
        return None
    distinct = len(np.unique(values))
    unique = distinct == filled >= 5 and not names.says_measure(name)
    if unique and (verdict := _screen_distinct(values, hinted or is_code)):
        return verdict
    if is_code and distinct > min(filled / 2, _MAX_CODE_LEVELS):
        return Unfit("identifier", "a code with many values") if names.says_code(name) else _NAMED
    if hinted and distinct >= 0.95 * filled and (names.says_serial(name) or _avoid_ties(values)):
        return _NAMED
    return None


def _screen_split(labels: Labels) -> Unfit | None:
    """Most rows are for training, whereas a treatment divides them about evenly."""
    if len(labels.levels) != 2:
        return SPLIT_FLAG
    share = labels.counts[0] / labels.filled  # Levels come in the order of their first rows.
    is_on = labels.levels[0].casefold() in ("1", "true")
    if share >= 0.6 and is_on and np.count_nonzero(np.diff(labels.codes)) == 1:
        return _SPLIT  # A cut in time, which may well go with the target.
    return None if 0.4 < share < 0.6 else SPLIT_FLAG


def _screen_distinct(values: Floats, hinted: bool) -> Unfit | None:
    """Tell row numbers, also with gaps, from measurements that happen to be distinct."""
    rows, low, span = len(values), values.min(), np.ptp(values)
    counts_up = _counts_up(values)
    from_start = low % 100 <= 2 or 0 <= low <= 5 * span / rows
    if span < (1.5 * rows if rows >= 30 else rows):
        if hinted or (counts_up and (from_start or rows >= 100 or low >= 100)):
            return _ROW_NUMBER
        return _SHUFFLED if low % 100 <= 2 else None
    if counts_up and hinted and not _is_grid(values):
        return _NAMED
    return _ROW_NUMBER if counts_up and from_start and _avoid_ties(values) else None


def _counts_up(values: Floats) -> bool:
    rises = np.count_nonzero(np.diff(values) > 0)
    return len(values) >= 10 and bool(rises > 0.9 * (len(values) - 1))


def _is_grid(values: Floats) -> bool:
    """Whether values go in steps larger than 1, as doses of 5, 10, 20 do."""
    gaps = np.diff(np.unique(values))
    return bool(gaps.min() > 1 and not np.any(gaps % gaps.min()))


def _avoid_ties(values: Floats) -> bool:
    """Measurements that lie side by side also collide; identifiers do not."""
    gaps = np.diff(np.sort(values))
    neighbours = np.unique(gaps[gaps > 0], return_counts=True)[1].max()
    ties = np.count_nonzero(gaps == 0)
    return bool(neighbours >= _TELLING_NEIGHBOURS * (1 + ties)) and not _is_grid(values)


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
    if len(levels) == 2 and names.says_split(name):
        return _screen_split(labels)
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
