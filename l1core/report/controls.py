"""Characters that do something instead of showing something."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def without_controls(text: str) -> str:
    r"""Spell out line breaks, terminal escapes and marks that reverse the text around them.

    >>> print(without_controls("a\nb\x1b[2J"))
    a\nb\x1b[2J
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
