"""The `l1core select` command that repeats a result."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import fields

from l1core.analysis.selection import Selection
from l1core.analysis.settings import Settings
from l1core.data.examples import EXAMPLES, load_example
from l1core.data.options import SEPARATORS, ReadOptions
from l1core.data.table import Table

_BARE = re.compile(r"[\w./:+-][\w./:+=-]*", re.ASCII)
_ACTIVE_IN_DOUBLE_QUOTES = re.compile(r"[\"$`!“”„\x00-\x1f\x7f-\x9f]|\\(\\|$)|%.*%")
_CONTROLS = re.compile(r"([\x00-\x09\x0b-\x1f\x7f-\x9f]+)")
_SEPARATOR_NAMES = {mark: name for name, mark in SEPARATORS.items()}


def repeat_command(selection: Selection, file: str | None = None, labels: str | None = None) -> str:
    """Return the command that gives this very result, with each override that was made.

    It names the table and its labels file as they were read, without a folder, unless their
    paths are given.
    """
    table = selection.analysis.table
    words = ["l1core", "select", *_source(table, file), *_overrides(selection.analysis.settings)]
    words += _overrides(table.options)
    if table.labels_name is not None:
        words += _option("labels", _path(labels or table.labels_name))
    if selection.origin == "bound":
        words += _option("bound", selection.l1_bound)
    elif selection.origin == "count":
        words += _option("features", selection.requested_features)
    if selection.threshold != selection.analysis.threshold:
        words += _option("threshold", selection.threshold)
    return " ".join(words)


def _source(table: Table, file: str | None) -> list[str]:
    if table.name in EXAMPLES and table.digest == load_example(table.name).table.digest:
        return _option("example", table.name)
    return [_quoted(_path(file or table.name))]


def _path(path: str) -> str:
    """Keep a file's name from being taken for an option or a home folder."""
    return f"./{path}" if path != "-" and path.startswith(("-", "~")) else path


def _overrides(choices: Settings | ReadOptions) -> Iterator[str]:
    """Yield an option for each field that is not at its default. Options bear the fields' names."""
    for field in fields(choices):
        name, value = field.name.replace("_", "-"), getattr(choices, field.name)
        if not field.compare or value == field.default:
            continue
        if value is None or (isinstance(value, bool) and name != "positive"):
            yield f"--{name}" if value else f"--no-{name}"
        elif name == "separator":
            yield from _option(name, _SEPARATOR_NAMES.get(value, value))
        else:
            for each in value if isinstance(value, tuple) else [value]:
                yield from _option(name, each)


def _option(name: str, value: object) -> list[str]:
    text = str(value)
    return [f"--{name}={_quoted(text)}"] if text.startswith("-") else [f"--{name}", _quoted(text)]


def _quoted(word: str) -> str:
    """Quote for a POSIX shell, and where the word allows it in a way that Windows shares."""
    if _BARE.fullmatch(word):
        return word
    if not _ACTIVE_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'
    # A control character would act on the terminal into which the command is pasted.
    parts = (part for part in _CONTROLS.split(word) if part)
    return "".join(_printed(p) if _CONTROLS.match(p) else shlex.quote(p) for p in parts)


def _printed(controls: str) -> str:
    octal = "".join(f"\\{byte:03o}" for byte in controls.encode())
    return f"\"$(printf '{octal}')\""
