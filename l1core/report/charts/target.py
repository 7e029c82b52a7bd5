"""The target's distribution."""

import numpy as np
import plotly.graph_objects as go

from l1core.data.target import Target
from l1core.report.charts.canvas import axis, figure, row_axis, rows_height
from l1core.report.charts.labels import shortened, wrapped
from l1core.report.charts.palette import ACCENT, NEUTRAL


def target_chart(target: Target) -> go.Figure:
    """The rows in each class, or a histogram of a number."""
    if not target.classes:
        counts, edges = np.histogram(target.values, bins=min(40, len(np.unique(target.values))))
        bins = {"x": (edges[1:] + edges[:-1]) / 2, "y": counts, "marker": {"color": ACCENT}}
        bars = {"type": "bar", "hovertemplate": "%{y:,} rows near %{x:.3g}<extra></extra>"} | bins
        return figure([bars], 220, axis(wrapped(target.name, 48)), axis("Rows"), bargap=0.05)
    counts = np.bincount(target.values.astype(np.int64))
    labels = [shortened(label) for label in target.classes]
    colours = [NEUTRAL, ACCENT] if target.task == "binary" else ACCENT
    if target.task == "binary":
        labels[1] += " (positive)"
    bars = {
        "type": "bar",
        "orientation": "h",
        "hoverinfo": "skip",
        "x": counts,
        "y": list(range(len(labels))),
        "marker": {"color": colours},
        "text": [f"{count:,} ({count / counts.sum():.0%})" for count in counts],
        "textposition": "outside",
    }
    rows = axis("Rows", range=[0, 1.4 * counts.max()])
    return figure(
        [bars], rows_height(labels), rows, row_axis(labels), bargap=0.35, barcornerradius=3
    )
