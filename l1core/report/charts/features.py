"""Charts of the listed features: their weights, their stability, and each against the target."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from l1core.analysis.selection import Selection
from l1core.analysis.stability import STABLE
from l1core.data.target import Target
from l1core.report.charts.canvas import Spec, axis, figure, row_axis, rows_height, upright
from l1core.report.charts.labels import literal, shortened, wrapped
from l1core.report.charts.palette import NEUTRAL, faded, feature_colour, nth_colour
from l1core.report.tables import weight_texts

MOST_BARS = 30
MOST_POINTS = 1_500
MOST_LEVELS = 15
_MOST_JITTERED = 300


def weight_chart(selection: Selection) -> go.Figure:
    """The largest `MOST_BARS` weights, by size, since one over several levels has no sign."""
    table = selection.table[~selection.table["kept"]].head(MOST_BARS)
    names, labels = table["feature"].tolist(), [wrapped(name) for name in table["feature"]]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": table["weight"].abs().tolist(),
        "text": list(map(weight_texts(selection).get, names)),
        "textposition": "outside",
        "cliponaxis": False,
        "y": list(range(len(names))),
        "marker": {"color": [feature_colour(selection.analysis, name) for name in names]},
        "hovertext": list(map(literal, names)),
        "hovertemplate": "%{hovertext}<br>weight %{text}<extra></extra>",
    }
    rest = len(selection.features) - len(names)
    title = "Size of weight" + f" ({rest:,} smaller ones not drawn)" * (rest > 0)
    sizes = axis(title, range=[0, 1.25 * max(table["weight"].abs(), default=1.0)])
    layout = {"bargap": 0.35, "barcornerradius": 3}
    return figure([bars], rows_height(labels), sizes, row_axis(labels), **layout)


def stability_chart(selection: Selection) -> go.Figure:
    """How often half-samples choose each listed feature, and unlisted ones that they often do."""
    listed = selection.stability.table.head(MOST_BARS)
    others = selection.stability.often_chosen.head(10)
    names = [*listed["feature"], *others["feature"]]
    labels = [wrapped(name) for name in listed["feature"]]
    labels += [wrapped(f"{name} (not listed)") for name in others["feature"]]
    colours = [feature_colour(selection.analysis, name) for name in names]
    bars = {
        "type": "bar",
        "orientation": "h",
        "showlegend": False,
        "x": [*listed["same_sign"], *others["chosen"]],
        "y": list(range(len(names))),
        "marker": {"color": colours, "opacity": [1.0] * len(listed) + [0.4] * len(others)},
        "hovertext": list(map(literal, names)),
        "hovertemplate": "%{hovertext}<br>chosen in %{x:.0%}<extra></extra>",
    }
    replaceable = listed[listed["with_stand_ins"] > listed["chosen"]]
    marks = {
        "type": "scatter",
        "mode": "markers",
        "name": "it or a stand-in",
        "x": replaceable["with_stand_ins"].tolist(),
        "y": replaceable.index.tolist(),
        "marker": {"symbol": "diamond", "size": 9, "color": NEUTRAL},
        "hovertemplate": "it or a stand-in: %{x:.0%}<extra></extra>",
    }
    shares = axis("Half-samples that choose it", range=[0, 1.03], tickformat=".0%")
    layout = {"shapes": [upright(STABLE, "stable")], "bargap": 0.35, "barcornerradius": 3}
    height = rows_height(labels)
    return figure([bars, marks], height, shares, row_axis(labels), showlegend=True, **layout)


def feature_chart(selection: Selection, feature: str) -> go.Figure:
    """One feature's values against the target."""
    dataset = selection.analysis.dataset
    values, target = dataset.values(feature), dataset.target
    colour = feature_colour(selection.analysis, feature)
    title = wrapped(feature, 48)
    if values.dtype.kind == "f" and target.classes:
        groups = pd.Series(np.array(target.classes, dtype=object)[target.values.astype(int)])
        order = list(target.classes)[:MOST_LEVELS]
        return _boxes(values, groups, order, colour, title)
    if values.dtype.kind == "f":
        return _cloud(values, target, colour, title)
    levels = values.value_counts().index[:MOST_LEVELS].tolist()
    if target.classes:
        return _class_shares(values, levels, target, colour)
    return _boxes(pd.Series(target.values), values, levels, colour, wrapped(target.name, 48))


def some_rows(n_rows: int, most: int = MOST_POINTS) -> np.ndarray:
    """All the rows or, if they would only hide each other, the same random few each time."""
    return np.sort(np.random.default_rng(0).choice(n_rows, min(n_rows, most), replace=False))


def dots(x: np.ndarray, y: np.ndarray, colour: str, **more: object) -> Spec:
    marker = {"color": faded(colour, 0.45), "size": 6}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **more}


def _boxes(
    numbers: pd.Series, groups: pd.Series, order: Sequence[object], colour: str, title: str
) -> go.Figure:
    """Quartiles of all the rows, over a sample of the rows themselves."""
    traces, labels, jitter = [], [], np.random.default_rng(0)
    for place, group in enumerate(order):
        mine = numbers[(groups == group).to_numpy()].dropna().to_numpy()
        labels.append(f"{shortened(group)}<br>{len(mine):,} rows")
        if not len(mine):
            continue
        shown = mine[some_rows(len(mine), _MOST_JITTERED // len(order))]
        heights = place + jitter.uniform(-0.22, 0.22, len(shown))
        traces.append(dots(shown, heights, colour, hovertemplate="%{x}<extra></extra>"))
        parts = np.quantile(mine, [0, 0.25, 0.5, 0.75, 1])[:, None].tolist()
        box = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), parts, strict=True))
        style = {"line": {"color": NEUTRAL, "width": 2}, "fillcolor": faded(NEUTRAL, 0.12)}
        shape = {"type": "box", "orientation": "h", "y": [place], "width": 0.6, "whiskerwidth": 0}
        traces.append(shape | box | style | {"hoverinfo": "skip"})
    height = max(220, rows_height(labels))
    return figure(traces, height, axis(title, zeroline=False), row_axis(labels))


def _cloud(values: pd.Series, target: Target, colour: str, title: str) -> go.Figure:
    rows = some_rows(len(values))
    hover = "%{x}, %{y}<extra></extra>"
    cloud = dots(values.to_numpy()[rows], target.values[rows], colour, hovertemplate=hover)
    outcome = axis(shortened(target.name, 36), zeroline=False)
    return figure([cloud], 280, axis(title, zeroline=False), outcome)


def _class_shares(values: pd.Series, levels: list[str], target: Target, colour: str) -> go.Figure:
    counts = pd.crosstab(values.to_numpy(), target.values).loc[levels]
    totals = counts.sum(axis=1)
    labels = [f"{shortened(level)}<br>{total:,} rows" for level, total in totals.items()]
    is_binary = target.task == "binary"
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": shortened(target.classes[code]),
            "x": (counts[code] / totals).tolist(),
            "y": list(range(len(levels))),
            "marker": {"color": colour if is_binary else nth_colour(code)},
            "hovertemplate": "%{x:.1%}",
        }
        for code in range(is_binary, len(target.classes))
    ]
    whose = f" with {shortened(target.name)} = {shortened(target.positive)}" if is_binary else ""
    shares = axis(f"Share of rows{whose}", tickformat=".0%")
    layout = {"barmode": "stack", "bargap": 0.35, "showlegend": not is_binary}
    return figure(traces, max(220, rows_height(labels)), shares, row_axis(labels), **layout)
