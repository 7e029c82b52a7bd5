"""Charts of predictions for held-out rows."""

import numpy as np
import plotly.graph_objects as go

from l1core.analysis.selection import Selection
from l1core.report.charts.canvas import axis, figure, line, name_axis, row_axis
from l1core.report.charts.features import dots, some_rows
from l1core.report.charts.labels import literal, shortened
from l1core.report.charts.palette import ACCENT, NEUTRAL, faded, nth_colour

_HEIGHT = 340


def roc_chart(selection: Selection) -> go.Figure:
    """The ROC curve with the threshold marked or, of several classes, each against the rest."""
    validation = selection.validation
    traces = [line([0, 1], [0, 1], NEUTRAL, 1, dash="dot", hoverinfo="skip", showlegend=False)]
    hover = "finds %{y:.0%}, with %{x:.0%} false alarms"
    for place, (label, curve) in enumerate(validation.roc().groupby("class", sort=False)):
        rates = curve["false_positive_rate"].to_numpy(), curve["true_positive_rate"].to_numpy()
        traces.append(line(*rates, nth_colour(place), name=shortened(label), hovertemplate=hover))
    if selection.threshold is not None:
        specificity, sensitivity = validation.recall(selection.threshold)
        name = f"threshold {selection.threshold:.3g}"
        mark = dots(np.array([1 - specificity]), np.array([sensitivity]), ACCENT, name=name)
        traces.append(
            mark | {"marker": {"color": nth_colour(1), "size": 11}, "hovertemplate": hover}
        )
    shares = {"range": [-0.02, 1.02], "tickformat": ".0%", "zeroline": False}
    x = axis("False alarms (1 − specificity)", **shares)
    return figure(
        traces, _HEIGHT, x, axis("Found (sensitivity)", **shares), showlegend=len(traces) < 14
    )


def confusion_chart(selection: Selection) -> go.Figure:
    """Rows by actual and predicted class, shaded by their share of the actual class."""
    confusion = selection.validation.confusion(selection.threshold)
    counts, labels = confusion.to_numpy(), [shortened(label, 18) for label in confusion.index]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    cells = {
        "type": "heatmap",
        "z": shares.tolist(),
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "colorscale": [[0, faded(ACCENT, 0.06)], [1, faded(ACCENT, 0.6)]],
        "hovertext": [
            [f"{literal(actual)} called {literal(called)}: {n:,}" for called, n in row.items()]
            for actual, row in confusion.iterrows()
        ],
        "hovertemplate": "%{hovertext} (%{z:.0%})<extra></extra>",
    }
    size = 18 if len(counts) <= 4 else 12
    numbers = [
        {"x": called, "y": actual, "text": f"{n:,}", "showarrow": False, "font": {"size": size}}
        for (actual, called), n in np.ndenumerate(counts if len(counts) <= 12 else counts[:0])
    ]
    x = axis("Predicted", **name_axis(labels, fixedrange=True))
    height = max(_HEIGHT, 18 * len(labels))
    return figure([cells], height, x, axis("Actual", **row_axis(labels)), annotations=numbers)


def predicted_chart(selection: Selection) -> go.Figure:
    """A numeric target's held-out predictions against its actual values."""
    predictions = selection.validation.predictions()
    shown = predictions.iloc[some_rows(len(predictions))]
    actual, predicted = shown["actual"].to_numpy(), shown["prediction"].to_numpy()
    ends = [actual.min(), actual.max()]
    hover = "actual %{x:.4g}, predicted %{y:.4g}<extra></extra>"
    traces = [
        dots(actual, predicted, ACCENT, hovertemplate=hover),
        line(ends, ends, NEUTRAL, 1.5, dash="dot", hoverinfo="skip"),
    ]
    name = shortened(selection.analysis.dataset.target.name, 36)
    return figure(
        traces, 380, axis(f"Actual {name}", zeroline=False), axis("Predicted", zeroline=False)
    )
