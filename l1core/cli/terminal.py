"""Writing to standard output and error, whatever they lead to and whatever their encoding."""

import codecs
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from l1core.errors import InputError
from l1core.report.controls import without_controls

BOLD, DIM, GREEN, YELLOW = "1", "2", "32", "33"

_PLAIN_SIGNS = {
    "±": "+/-",
    "×": "x",
    "²": "2",
    "λ": "lambda",
    "√": "sqrt ",
    "∞": "infinity",
    "─": "-",
    "━": "#",
}
_NARROWEST, _WIDEST = 40, 120


class Terminal:
    """One of the standard streams. Only a real terminal gets colour."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self._encoding = getattr(stream, "encoding", None) or "utf-8"
        self.is_live = stream is not None and stream.isatty()
        # Windows' older console prints colour codes as they are; Windows Terminal obeys them.
        obeys = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
        self._has_colour = self.is_live and obeys and not os.environ.get("NO_COLOR")

    @property
    def width(self) -> int:
        """The cells that a line may fill."""
        if self._stream is None or not self.is_live:
            return _WIDEST
        columns = os.get_terminal_size(self._stream.fileno()).columns or 80
        return min(max(columns, _NARROWEST), _WIDEST) - 1

    def visible(self, text: str) -> str:
        """Return text on one line, with what would act on a terminal or not encode spelled out."""
        return "".join(map(self._encodable, without_controls(text)))

    def styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._has_colour and style and text else text

    def write(self, lines: Iterable[str], end: str = "\n") -> None:
        """Write lines that are already visible."""
        self._send("".join(f"{line}{end}" for line in lines))

    def write_data(self, text: str, *, marked: bool = False) -> None:
        """Write text for a program or a file to take: exactly, and in UTF-8 under any locale.

        If `marked`, text that is not ASCII begins with the mark by which Excel knows UTF-8.
        """
        if self.is_live:
            self.write(map(self.visible, text.split("\n")[:-1]))
        elif hasattr(self._stream, "buffer"):
            mark = codecs.BOM_UTF8 if marked and not text.isascii() else b""
            self._send(mark + text.encode("utf-8", "backslashreplace"))
        else:
            self._send(text)

    def _encodable(self, character: str) -> str:
        try:
            character.encode(self._encoding)
        except UnicodeEncodeError:
            return _PLAIN_SIGNS.get(character) or ascii(character)[1:-1]
        return character

    def _send(self, content: str | bytes) -> None:
        if (stream := self._stream) is None:
            return
        try:
            if isinstance(content, str):
                stream.write(content)
            else:
                stream.buffer.write(content)
            stream.flush()
        except OSError as error:
            # Python flushes again as it exits, and would complain aloud.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            if stream is sys.stderr:
                return
            if isinstance(error, BrokenPipeError):
                raise
            raise InputError(
                f"Cannot write the output: {error.strerror}. Send it elsewhere."
            ) from error
