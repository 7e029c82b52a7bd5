"""The `l1core` command. Each subcommand loads only when it runs, so that help is instant."""

import signal
import sys
from collections.abc import Sequence
from importlib import import_module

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
            import_module(f"l1core.cli.{arguments.command}").run(arguments)
    except InputError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("The table does not fit in memory. Use fewer rows or columns.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    return 0


def _refuse(reason: str) -> int:
    terminal = Terminal(sys.stderr)
    terminal.write([f"l1core: error: {terminal.visible(reason)}"])
    return BAD_INPUT
