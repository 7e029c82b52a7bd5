"""The frame, axes and reference lines that all the charts share."""

from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from l1core.report.charts.palette import NEUTRAL, faded

Spec = dict[str, Any]
"""A trace, an axis, a shape or an annotation, as Plotly's JSON has it."""

CONFIG: Spec = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["zoomIn2d", "resetScale2d", "toImage"]],
    "toImageButtonOptions": {"scale": 3},
}
"""Give this to whatever draws a figure. It leaves out the button that uploads the chart."""

MARGIN = {"l": 8, "r": 12, "t": 24, "b": 8, "pad": 4}
FIXED_MARGIN = MARGIN | {"l": 62, "b": 50, "autoexpand": False}
"""For charts of numbers that follow the bound: fitting the margins would draw them twice."""
CLEAR = "rgba(0,0,0,0)"
GRID = faded(NEUTRAL, 0.18)

_AXIS: Spec = {
    "automargin": True,
    "ticks": "",
    "gridcolor": GRID,
    "zerolinecolor": faded(NEUTRAL, 0.55),
}
_LEGEND: Spec = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR}


def figure(traces: Sequence[Spec], height: int, x: Spec, y: Spec, **layout: Any) -> go.Figure:
    """Put traces on the shared frame."""
    frame = {
        "template": {"layout": {}},
        "height": height,
        "margin": MARGIN,
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"size": 13},
        "hoverlabel": {"align": "left", "bgcolor": "#262B33", "font": {"color": "#FFFFFF"}},
        "showlegend": False,
        "legend": _LEGEND,
        "xaxis": _AXIS | x,
        "yaxis": _AXIS | y,
    }
    # Validation takes several times as long as all the rest, so it is left to the tests.
    return go.Figure({"data": list(traces), "layout": frame | layout}, _validate=False)


def axis(title: str, **options: Any) -> Spec:
    return {"title": {"text": title, "standoff": 12, "font": {"size": 13}}, **options}


def name_axis(labels: Sequence[str], **options: Any) -> Spec:
    """An axis for places 0, 1, ..., so that names which look like numbers or alike stay apart."""
    places = {"tickvals": list(range(len(labels))), "ticktext": list(labels), "tickmode": "array"}
    return {**places, "showgrid": False, "zeroline": False, **options}


def row_axis(labels: Sequence[str]) -> Spec:
    """A `name_axis` that reads downwards."""
    return name_axis(labels, range=[len(labels) - 0.4, -0.6], fixedrange=True)


def rows_height(labels: Sequence[str]) -> int:
    """The height of a chart with a row for each label."""
    least = 36 if any("<br>" in label for label in labels) else 26
    return 90 + max(len(labels) * least, min(len(labels) * 46, 220))


def line(x: Iterable[Any], y: Iterable[Any], colour: str, width: float = 2, /, **more: Any) -> Spec:
    style = {"color": colour, "width": width, "dash": more.pop("dash", "solid")}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **more}


def upright(
    x: float,
    text: str,
    colour: str = NEUTRAL,
    dash: str = "dot",
    row: int = 0,
    anchor: str = "center",
) -> Spec:
    """A vertical reference line. Its label is above the plot, in `row` 0 or 1."""
    label = {"text": text, "textposition": "end", "textangle": 0}
    label |= {"xanchor": anchor, "yanchor": "bottom"}
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": colour, "width": 1.5, "dash": dash},
        "label": label | {"padding": 2 + 15 * row, "font": {"size": 12, "color": colour}},
    }


def level(y: float, text: str, colour: str = NEUTRAL, side: str = "bottom") -> Spec:
    """A horizontal reference line. `side` is the edge of its label that rests on it."""
    label = {"text": text, "textposition": "end", "yanchor": side}
    return {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": y,
        "y1": y,
        "line": {"color": colour, "width": 1.5, "dash": "dash"},
        "label": label | {"font": {"size": 12, "color": colour}},
    }
