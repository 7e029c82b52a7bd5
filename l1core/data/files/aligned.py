"""Columns lined up with spaces, where a single space belongs to a name or a label."""

import io
import re
from collections import Counter
from typing import IO

_GAP = re.compile(" {2,}")


def is_aligned(lines: list[str], separator: str) -> bool:
    """Whether gaps of two or more spaces, and nothing else, give rows of one length."""
    lines = [line.strip() for line in lines if line.strip()]
    for mark in {separator, "\t", '"'} - {" "}:
        if sum(mark in line for line in lines) > len(lines) / 2:
            return False
    by_gaps = Counter(len(_GAP.split(line)) for line in lines)
    by_spaces = Counter(len(line.split()) for line in lines)
    width, rows = by_gaps.most_common(1)[0]
    return width > 1 and rows >= 0.9 * len(lines) and rows > max(by_spaces.values())


def with_tabs(text: IO[str]) -> IO[bytes]:
    """The text in UTF-8, with a tab for each gap."""
    text.seek(0)
    result = io.BytesIO()
    result.writelines((_GAP.sub("\t", line.strip()) + "\n").encode() for line in text)
    return result
