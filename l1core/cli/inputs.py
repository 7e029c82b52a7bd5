"""The table that a command line names."""

import sys
from argparse import Namespace
from typing import Any

from l1core.cli.arguments import given
from l1core.data.files.streams import PathOrFile
from l1core.data.options import ReadOptions
from l1core.errors import InputError

STANDARD_INPUT = "-"


def source_of(file: str) -> PathOrFile:
    """Return a path as it is, or for a dash the bytes of standard input."""
    if file != STANDARD_INPUT:
        return file
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is coming on standard input. Pipe a table in, or name a file.")
    return sys.stdin.buffer.read()


def reading_overrides(arguments: Namespace) -> dict[str, Any]:
    """Return the keyword arguments for `read_table` that the user gave."""
    labels = {} if arguments.labels is None else {"labels": arguments.labels}
    return given(arguments, ReadOptions) | labels
