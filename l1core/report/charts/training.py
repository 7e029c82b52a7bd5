"""Charts of projected gradient at work."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from l1core.analysis.training import TrainingRun, TwoFeaturePicture
from l1core.arrays import Floats, Ints
from l1core.report.charts.canvas import FIXED_MARGIN, MARGIN, Spec, axis, figure, line
from l1core.report.charts.labels import shortened
from l1core.report.charts.palette import ACCENT, NEUTRAL, faded, nth_colour

MOST_EPOCHS_DRAWN = 1_000
_STEPS_DRAWN = 16


def history_chart(runs: Sequence[TrainingRun], measure: str) -> go.Figure:
    """One measure of the runs' histories by epoch, with each optimum as a dashed line."""
    longest, shortest = max(run.epochs for run in runs), min(run.epochs for run in runs)
    goal = "converged" if measure == "gap" else "optimum"
    traces: list[Spec] = []
    for place, run in enumerate(runs):
        epochs, values = _thinned(np.array(run.history[measure], float), MOST_EPOCHS_DRAWN)
        name, colour = _run_name(run, runs), nth_colour(place)
        if measure == "gap":  # A gap of zero has no place on a log scale.
            values = np.maximum(values, run.optimum["gap"] / 100)
        style = {"mode": "lines+markers" if run.epochs < 5 else "lines", "name": name}
        hover = "epoch %{x:,}: %{y:.4g}"
        traces.append(line(epochs, values, colour, hovertemplate=hover, **style))
    is_shared = measure == "gap" or len({run.l1_bound for run in runs}) == 1
    for place, run in enumerate(runs[:1] if is_shared else runs):
        ends, colour = [run.optimum[measure]] * 2, NEUTRAL if is_shared else nth_colour(place)
        dashes = {"dash": "dash", "name": goal, "showlegend": place == 0, "hoverinfo": "y+name"}
        traces.append(line([1, max(longest, 2)], ends, colour, 1.3, **dashes))
    scale = {"type": "log", "dtick": 1} if longest > 5 * shortest else {}
    y = (
        {"type": "log", "exponentformat": "power"}
        if measure == "gap"
        else {"rangemode": "normal" if measure == "loss" else "tozero"}
    )
    height = (280 if measure == "gap" else 210) + 20 * len(runs)
    margin = FIXED_MARGIN | {"l": 44} if len(runs) == 1 else MARGIN  # A longer legend may wrap.
    x = axis("Epoch", showgrid=False, **scale)
    return figure(traces, height, x, y, showlegend=True, margin=margin)


def diamond_chart(picture: TwoFeaturePicture) -> go.Figure:
    """Loss contours, the L1 diamond and the steps. One contour runs through the optimum."""
    spacing = (picture.optimal_loss - picture.losses.min()) ** 0.5 / 2 or 1.0
    # Under a square root, the rings of a bowl are evenly spaced.
    depth = np.sqrt(picture.losses - picture.losses.min()) / spacing
    rings = {
        "type": "contour",
        "x": picture.axes[0],
        "y": picture.axes[1],
        "z": depth.round(3).tolist(),
        "contours": {"coloring": "none", "start": 1, "end": 12, "size": 1},
        "line": {"color": faded(NEUTRAL, 0.6), "width": 1},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    corners = picture.bound * np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])
    fill = {"fill": "toself", "fillcolor": faded(ACCENT, 0.18), "hoverinfo": "skip"}
    diamond = line(corners[0], corners[1], ACCENT, name="bound", **fill)
    x, y = _thinned(picture.iterates, _STEPS_DRAWN)[1].T.tolist()
    steps = line(x, y, nth_colour(1), 1.5, mode="lines+markers", name="steps", marker={"size": 5})
    star = {"symbol": "star", "size": 13, "color": nth_colour(5)}
    x, y = picture.optimum[:, None].tolist()
    best = line(x, y, nth_colour(5), mode="markers", name="optimum", marker=star)
    first, second = (
        axis(shortened(name, 30), range=[ticks[0], ticks[-1]], showgrid=False, constrain="domain")
        for name, ticks in zip(picture.names, picture.axes, strict=True)
    )
    second["scaleanchor"] = "x"
    return figure([rings, diamond, steps, best], 300, first, second, showlegend=True)


def _thinned(values: Floats, most: int) -> tuple[Ints, Floats]:
    """Of a long run, keep the early epochs densely, as most happens in them."""
    epochs = np.arange(1, len(values) + 1)
    if len(values) > most:
        epochs = np.unique(np.geomspace(1, len(values), most).round().astype(np.int64))
    return epochs, values[epochs - 1]


def _run_name(run: TrainingRun, runs: Sequence[TrainingRun]) -> str:
    """Name a run by what sets it apart."""
    parts = []
    if len({other.l1_bound for other in runs}) > 1:
        parts.append(f"bound {run.l1_bound:g}")
    if len({other.learning_rate for other in runs}) > 1:
        parts.append(f"rate {run.learning_rate:g}" if run.learning_rate else "automatic")
    return ", ".join(parts) or "run"
