"""The `l1core` command. Each subcommand loads only when it runs, so that help is instant."""

import gc
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from l1core.cli.arguments import parse_arguments
from l1core.cli.interrupts import on_interrupt
from l1core.cli.terminal import Terminal
from l1core.errors import InputError

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    try:
        # Python's own handler would wait for compiled code, and the compiler swallows its error.
        with on_interrupt(signal.SIG_DFL):
            arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
            _loaded(arguments.command).run(arguments)
    except InputError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("The table does not fit in memory. Use fewer rows or columns.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    return 0


def _loaded(command: str) -> ModuleType:
    # The libraries make no garbage as they load, yet searching them for it costs half a second.
    gc.disable()
    try:
        return import_module(f"l1core.cli.{command}")
    finally:
        gc.freeze()
        gc.enable()


def _refuse(reason: str) -> int:
    terminal = Terminal(sys.stderr)
    terminal.write([f"l1core: error: {terminal.visible(reason)}"])
    return BAD_INPUT
