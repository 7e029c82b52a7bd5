"""Dates: recognising them, and counting them in days when the user wants one in the model."""

import re

import numpy as np
import pandas as pd

from l1core.arrays import Floats

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d{4}|\d\d)|(?:19|20)\d\d[-/](?:0\d|1[012])"
    rf"|(?:\d\d?[-/ ])?{_MONTH}[-/ ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}|\d{{4}}年\d\d?月(?:\d\d?日)?"
    rf"|{_MONTH}([-/])\d\d?\3\d{{4}}"
    r"|(?:19|20)\d\d[-: ]?(?:q[1-4]|m[01]?\d|w[0-5]\d)|q[1-4][-/ ](?:19|20)\d\d"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_DATE_OR_TIME = re.compile(rf"(?:[a-z]+,? )?(?:{_DAY})(?:,?[ t]{_CLOCK})?|{_CLOCK}", re.IGNORECASE)

FORMATS = (
    "ISO8601",
    *(
        day + clock
        for day in (
            *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y"),
            *("%d.%m.%Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
            "%b-%d-%Y",
        )
        for clock in ("", " %H:%M", " %H:%M:%S")
    ),
)


def are_dates(words: list[str]) -> bool:
    """Whether nearly all of some words, taken evenly from the list, are dates or times."""
    sample = words[:: max(1, len(words) // 30)]
    if all(re.fullmatch(r"1:\d+", word) for word in sample):  # Dilutions.
        return False
    return sum(bool(_DATE_OR_TIME.fullmatch(word)) for word in sample) > 0.8 * len(sample)


def to_days(words: list[str], date_format: str) -> Floats:
    """Count days since 1970; NaN for what is no such date."""
    stamps = pd.to_datetime(
        pd.Index(words, dtype="str"), format=date_format, errors="coerce", utc=True
    )
    days = (stamps - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1)
    return np.asarray(days, dtype=np.float64)


def fitting_formats(words: list[str]) -> list[str]:
    """The formats that read the most of these dates: two if day and month could be swapped."""
    sample = words[:: max(1, len(words) // 2000)]
    read = {form: int(np.isfinite(to_days(sample, form)).sum()) for form in FORMATS}
    most = max(read.values())
    return [form for form in FORMATS if read[form] == most and most > 0.8 * len(sample)]
