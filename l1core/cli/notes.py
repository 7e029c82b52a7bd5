"""Notes on standard error, apart from the results."""

import sys
from collections.abc import Iterable

from l1core.cli.layout import paragraph
from l1core.cli.terminal import DIM, YELLOW, Terminal
from l1core.data.notes import Alert


def print_notes(notes: Iterable[str]) -> None:
    """Print the notes that need attention last, where the eye falls."""
    terminal = Terminal(sys.stderr)
    lines = [""] if terminal.is_live and Terminal(sys.stdout).is_live else []
    for note in sorted(notes, key=lambda note: isinstance(note, Alert)):
        label, style = ("Warning", YELLOW) if isinstance(note, Alert) else ("Note", DIM)
        lines += paragraph(terminal, f"{label}: {note}", style, indent="  ")
    terminal.write(lines)
