"""A progress bar on one line of a terminal. It leaves nothing behind."""

import sys
import threading
import time
from contextlib import AbstractContextManager

from l1core.cli.layout import cells_filled, wrapped
from l1core.cli.terminal import Terminal
from l1core.optim.kernels.compiling import when_compiling

COMPILING = "Compiling the solver. This happens once, and takes up to half a minute."

_BAR_CELLS = 20
_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    """A `Progress` callback that draws on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self.detail = ""
        """What is known so far, shown after the activity as far as it fits."""
        self._terminal = Terminal(sys.stderr)
        self._drawing = threading.Lock()
        self._activity, self._drawn_at, self._filled = "", 0.0, 0

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *error: object) -> None:
        self._draw("")

    def __call__(self, share: float, activity: str) -> None:
        now = time.monotonic()
        if activity != self._activity or now > self._drawn_at + _SECONDS_BETWEEN_DRAWS:
            self._activity, self._drawn_at = activity, now
            bar = ("━" * round(share * _BAR_CELLS)).ljust(_BAR_CELLS, "─")
            self._draw(f"{bar} {share:4.0%}  {activity}{self.detail}")

    def announcing_compilation(self) -> AbstractContextManager[object]:
        return when_compiling(lambda: self._draw(COMPILING))

    def _draw(self, text: str) -> None:
        if not self._terminal.is_live:
            return
        line = next(wrapped(self._terminal.visible(text), self._terminal.width))
        with self._drawing:
            spare = " " * (self._filled - cells_filled(line))
            self._terminal.write([f"\r{line}{spare}"], end="" if line else "\r")
            self._filled = cells_filled(line)
