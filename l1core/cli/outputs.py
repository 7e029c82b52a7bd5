"""Files written all together or not at all, and never over an input."""

import os
import signal
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from l1core.analysis.writing import write_whole
from l1core.cli.inputs import STANDARD_INPUT
from l1core.cli.interrupts import on_interrupt
from l1core.data.notes import quoted
from l1core.errors import InputError


def check_outputs(folder: Path, names: Iterable[str], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, a place that cannot or must not be written."""
    read = [status for name in inputs if name and (status := _status(name))]
    try:
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{quoted(nearest)} is no folder. Give --out another name.")
        tempfile.TemporaryFile(dir=nearest).close()
        for path in (folder / name for name in names if (folder / name).exists()):
            if any(os.path.samestat(path.stat(), status) for status in read):
                raise InputError(f"{quoted(path)} is an input. Give --out another name.")
            if not path.is_file():
                raise InputError(f"{quoted(path)} is no plain file. Give --out another name.")
    except OSError as error:
        raise _unwritable(folder, error) from error


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    """Write every file aside before moving any in, so that a full disk mixes no old with new."""
    try:
        with on_interrupt(signal.default_int_handler):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".l1core-", dir=folder) as drafts:
                for name, content in files.items():
                    write_whole(Path(drafts, name), content)
                with on_interrupt(signal.SIG_IGN):
                    for name in files:
                        Path(drafts, name).replace(folder / name)
    except InputError as error:
        raise _unwritable(folder, error.__cause__) from error
    except OSError as error:
        raise _unwritable(folder, error) from error


def _status(name: str) -> os.stat_result | None:
    """Identify an input by more than its name, which links and letter case can disguise."""
    with suppress(OSError, AttributeError):
        if name == STANDARD_INPUT:
            return os.fstat(sys.stdin.fileno())
        return Path(name).stat()
    return None


def _unwritable(folder: Path, cause: BaseException | None) -> InputError:
    reason = getattr(cause, "strerror", cause)
    return InputError(f"Cannot write in {quoted(folder)}: {reason}. Give --out another place.")
