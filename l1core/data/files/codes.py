"""Keep pandas from reading a code such as 007 as a number, wherever in the file it stands."""

import io
import re
from itertools import pairwise
from typing import IO, Any

import numpy as np
import pandas as pd

_GUARD = "\x01"


class GuardedText(io.RawIOBase):
    """Text as UTF-8, with a control character before each code to make its column one of text."""

    def __init__(self, text: IO[str], separator: str) -> None:
        self._text, self._separator = text, separator
        self._ready = io.BytesIO()
        self._found = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        if count := self._ready.readinto(buffer):
            return count
        content = f"\n{self._text.read(len(buffer))}{self._text.readline()}".encode()
        starts = _code_starts(content, self._separator)
        self._found |= bool(starts)
        pieces = (content[start:end] for start, end in pairwise([1, *starts, None]))
        self._ready = io.BytesIO(_GUARD.encode().join(pieces))
        return self._ready.readinto(buffer)

    def restored(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Take the guards out of what was parsed."""
        for name in frame.columns[(frame.dtypes == "str") & self._found]:
            frame[name] = frame[name].str.replace(_GUARD, "", regex=False)
        return frame


def _code_starts(content: bytes, separator: str) -> list[int]:
    """Find what `is_code` accepts, in arrays: a pattern would take longer than the parsing."""
    letters = np.frombuffer(content + b"\n" * 16, np.uint8)
    before, first = letters[:-16], letters[1:-15]
    run = digit = letters[1:] - np.uint8(ord("0")) < 10
    for length in (1, 2, 4, 8):  # Doubles each time, up to a run of 16 digits.
        run = run[:-length] & run[length:]
    suspect = run | ((first == ord("0")) & digit[1:-14])
    suspect &= (before == ord(separator)) | (before <= ord('"'))  # Or a space or a line's end.
    whole_cell = re.compile(rb'\d+(?![^\s"%s])' % re.escape(separator.encode())).match
    return [at for at in (np.flatnonzero(suspect) + 1).tolist() if whole_cell(content, at)]
