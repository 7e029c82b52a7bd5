"""Users' names as chart text. Plotly reads tags and formulas in it, so none gets through."""

import html
import textwrap


def literal(name: object) -> str:
    """Return text that Plotly shows as typed.

    >>> literal("<b>$x$</b>")
    '&lt;b&gt;&#36;x&#36;&lt;/b&gt;'
    """
    return html.escape(str(name), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def shortened(name: object, width: int = 26) -> str:
    """Fit a name on one line. Long names often differ at their ends, so the middle goes.

    >>> shortened("concentration of sample 12", 16)
    'concentr…mple 12'
    """
    return literal(_elided(name, width))


def wrapped(name: object, width: int = 32) -> str:
    """Fit a name on two lines."""
    text = _elided(name, 2 * width)
    lines = textwrap.wrap(text, width)
    if len(lines) > 2:
        lines = [text[:width], text[width:]]
    return "<br>".join(map(literal, lines))


def _elided(name: object, width: int) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-((width - 1) // 2) :]}"
