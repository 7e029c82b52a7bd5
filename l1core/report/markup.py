"""HTML in which everything is text unless it was made here."""

import html
from collections.abc import Iterable, Sequence

import plotly.graph_objects as go

from l1core.report.controls import without_controls


class Markup(str):
    """HTML that is safe as it stands."""

    __slots__ = ()


def tag(name: str, *content: str, look: str = "", style: str = "") -> Markup:
    """Return an element of the CSS class `look`.

    >>> tag("p", "<b>x</b>", tag("i", "y"), look="lead")
    '<p class="lead">&lt;b&gt;x&lt;/b&gt;<i>y</i></p>'
    """
    attributes = {"class": look, "style": style}
    opening = "".join(f' {key}="{html.escape(text)}"' for key, text in attributes.items() if text)
    return Markup(f"<{name}{opening}>{''.join(map(_escaped, content))}</{name}>")


def _escaped(content: str) -> str:
    if isinstance(content, Markup):
        return content
    return html.escape("\n".join(map(without_controls, content.split("\n"))), quote=False)


def table(
    header: Iterable[str], rows: Iterable[Iterable[str]], right: Sequence[int] = ()
) -> Markup:
    """Return a table whose columns in `right` hold numbers."""

    def line(kind: str, cells: Iterable[str]) -> Markup:
        return tag("tr", *(tag(kind, c, look="number" * (j in right)) for j, c in enumerate(cells)))

    body = tag("tbody", *(line("td", row) for row in rows))
    return tag("div", tag("table", tag("thead", line("th", header)), body), look="scroll")


def chart(title: str, figure: go.Figure) -> Markup:
    """Return a figure as data, which the page's script draws."""
    data = figure.to_json(validate=False).replace("<", "\\u003c")
    plot = tag("div", look="plot", style=f"height:{figure.layout.height}px")
    script = Markup(f'<script type="application/json">{data}</script>')
    return tag("figure", tag("figcaption", title), plot, script)
