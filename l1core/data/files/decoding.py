"""From bytes to lines of text."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import chardet
import numpy as np

from l1core.data import limits
from l1core.data.files.streams import chunks
from l1core.data.notes import quoted
from l1core.errors import InputError

NO_TABLE = "Save the table as CSV, Excel or Parquet."
_SAMPLE_LINES = 1000
_SAMPLE_CHARACTERS = 250_000
_ENCODING_EVIDENCE = 100_000


def survey(stream: IO[bytes]) -> tuple[int, bytes]:
    """Count the lines, and gather those that tell the encoding: digits drown a detector."""
    line_count, unbroken, unfinished, evidence = 0, 0, False, b""
    for position, chunk in enumerate(chunks(stream)):
        feeds = np.frombuffer(chunk, np.uint8) == ord("\n")  # Faster than bytes.count.
        breaks = int(np.count_nonzero(feeds)) or chunk.count(b"\r")
        line_count, unbroken = line_count + breaks, 0 if breaks else unbroken + len(chunk)
        if unbroken > limits.MAX_LINE_BYTES:
            raise InputError(
                f"Line {line_count + 1:,} is longer than the limit of "
                f"{limits.MAX_LINE_BYTES // 10**6} MB. {NO_TABLE}"
            )
        limits.check_shape(line_count - _SAMPLE_LINES, 0)
        if position == 0 and b"\0" in chunk[:1000]:
            evidence = chunk
        elif len(evidence) < _ENCODING_EVIDENCE and not chunk.isascii():
            evidence += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
        unfinished = not chunk.endswith((b"\n", b"\r"))
    return line_count + unfinished, evidence


def detect_encoding(evidence: bytes) -> str:
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(evidence, prefer_superset=True, encoding_era=era)["encoding"]
    if encoding is None:
        raise InputError(f"The file is neither text nor a known kind of table. {NO_TABLE}")
    return encoding.lower()


@contextmanager
def decoded(stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """Read a stream as text, and leave it open."""
    stream.seek(0)
    try:
        text = io.TextIOWrapper(stream, encoding)
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {quoted(encoding)}. Try utf-8 or cp1252.") from None
    try:
        yield text
    except UnicodeError as error:
        raise InputError(
            f"The file is not {encoding} text throughout. Set its encoding, or save it as UTF-8."
        ) from error
    finally:
        text.detach()


def first_lines(text: IO[str], skip: int) -> list[str]:
    """Return enough lines to guess the layout from, with the skipped ones blank."""
    lines: list[str] = []
    size = 0
    while line := text.readline():
        lines.append(line.lstrip("\ufeff") if len(lines) >= skip else "\n")
        size += len(lines[-1])
        count = len(lines) - skip
        # Titles and comments are short, so a few very long lines are sure to hold data.
        enough = size > _SAMPLE_CHARACTERS and count >= 20 and line[0] not in "#!"
        enough |= size > 4 * _SAMPLE_CHARACTERS and count >= 8
        if enough or count >= _SAMPLE_LINES or size > limits.MAX_LINE_BYTES:
            break
    start = next((line.strip() for line in lines if line.strip()), "")
    if not start:
        raise InputError(f"The file is empty{' below the skipped lines' * bool(skip)}.")
    if re.match(r'[\[{]\s*($|[\[{]|"[^"]*"\s*:)|<[?!]|<(html|table)\b|%PDF', start, re.IGNORECASE):
        raise InputError(f"The file starts like JSON, HTML, XML or PDF, not a table. {NO_TABLE}")
    return lines
