"""Charts along the bound: the weights, the length of the list, the loss and held-out results."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import plotly.graph_objects as go

from l1core.analysis.analysis import Analysis
from l1core.analysis.selection import Selection
from l1core.arrays import Floats
from l1core.data.notes import counted
from l1core.report.charts.canvas import (
    CLEAR,
    FIXED_MARGIN,
    GRID,
    Spec,
    axis,
    figure,
    level,
    line,
    upright,
)
from l1core.report.charts.labels import shortened
from l1core.report.charts.palette import ACCENT, NEUTRAL, faded, feature_colour

MOST_LABELS = 16
_STRIPS = 100
_LEAD = 0.035
"""Lines run on past the last bound, by this share of the axis, to meet their labels."""
_FARTHEST = 15.0
"""Standardised weights grow larger only by overfitting, which would crowd out the short lists."""
_TOP = FIXED_MARGIN | {"t": 40}


class Recommended(NamedTuple):
    bound: float
    n_features: int


_recommended: WeakKeyDictionary[Analysis, Recommended] = WeakKeyDictionary()


def recommendation_of(analysis: Analysis) -> Recommended | None:
    """Where the recommendation lies, if it is ready. Asking the analysis costs a fit each time."""
    if analysis not in _recommended and analysis.is_ready("recommendation"):
        selection = analysis.recommendation
        _recommended[analysis] = Recommended(selection.l1_bound, len(selection.features))
    return _recommended.get(analysis)


def bound_reach(analysis: Analysis, bound: float = 0.0) -> float:
    """A round bound up to which the short lists lie, and which is at least `bound`."""
    path = analysis.path
    gain = path.loss[0] - path.loss
    far = path.bounds[np.argmax((path.n_features >= MOST_LABELS) | (gain >= 0.98 * gain[-1]))]
    far = min(far, _FARTHEST)
    if recommended := recommendation_of(analysis):
        far = max(far, 1.5 * recommended.bound)
    far = max(min(far, path.bounds[-1]), min(bound, 1e300)) or 1.0
    unit = 10.0 ** math.floor(math.log10(far))
    return next(step * unit for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15) if step * unit >= far)


def path_chart(selection: Selection, reach: float | None = None) -> go.Figure:
    """Each feature's weight against the bound, up to `reach`. A click gives the bound as `x`."""
    analysis = selection.analysis
    reach = reach or bound_reach(analysis, selection.l1_bound)
    bounds, weights = _up_to(analysis, reach, analysis.path.weights)
    names = analysis.path.features
    sizes = np.abs(weights).max(axis=0)
    drawn = [names[place] for place in np.argsort(-sizes)[: np.count_nonzero(sizes)]]
    listed = [name for name in selection.features if name in drawn]
    named = list(dict.fromkeys([*listed, *drawn]))[:MOST_LABELS]
    others = weights[:, [names.index(name) for name in drawn if name not in named]]
    gaps = np.full((1, others.shape[1]), np.nan)
    x, y = np.tile(np.append(bounds, np.nan), others.shape[1]), np.vstack([others, gaps]).T.ravel()
    traces = [line(x, y, faded(NEUTRAL, 0.35), 1, hoverinfo="skip")]
    low, high = weights.min(initial=0.0), weights.max(initial=0.0)
    pad = 0.05 * (high - low) or 1.0
    span, edge = (low - pad, high + pad), bounds[-1] + _LEAD * reach
    heights = _spread_out({name: weights[-1, names.index(name)] for name in named}, span)
    for name in reversed(named):
        colour, width = feature_colour(analysis, name), 2.5 if name in listed else 1
        x, y = np.append(bounds, edge), np.append(weights[:, names.index(name)], heights[name])
        traces.append(line(x, y, colour, width, hoverinfo="skip"))
    longest = max((min(len(name), 26) for name in named), default=0)
    return figure(
        [*traces, _labels(heights, edge, listed), _strips(analysis, bounds[-1], span)],
        440,
        axis("L1 bound", range=[0, max(edge, reach)], showgrid=False, fixedrange=True),
        axis("Weight", range=list(span), fixedrange=True),
        shapes=[
            *_bound_marks(analysis, reach, current=selection.l1_bound),
            upright(bounds[-1], "", GRID, "solid"),
        ],
        margin=_TOP | {"r": 16 + 7 * longest},
        hovermode="x",
        bargap=0,
    )


def count_chart(analysis: Analysis, reach: float) -> go.Figure:
    """The number of features against the bound."""
    return _along_path(analysis, reach, analysis.path.n_features, "Features", "hv")


def loss_chart(analysis: Analysis, reach: float) -> go.Figure:
    """The training loss against the bound."""
    return _along_path(analysis, reach, analysis.path.loss, "Training loss", "linear")


def held_out_chart(selection: Selection, measure: str | None = None) -> go.Figure:
    """A held-out measure (the score, by default) against the list's length, with the baselines.

    This waits for the analysis's curves and baselines.
    """
    analysis, measure = selection.analysis, measure or selection.score_name
    marks = {"current": len(selection.features)}
    if recommended := recommendation_of(analysis):
        marks["recommended"] = recommended.n_features
    curves = analysis.curves[analysis.curves["n_features"] <= max(20, 2 * max(marks.values()))]
    lengths, values, spread = (
        curves[column].to_numpy(float) for column in ("n_features", measure, f"{measure} spread")
    )
    outline = np.r_[lengths, lengths[::-1]], np.r_[values + spread, (values - spread)[::-1]]
    band = line(*outline, CLEAR, 0, fill="toself", fillcolor=faded(ACCENT, 0.15), hoverinfo="skip")
    bounds = ["" if np.isnan(bound) else f" (bound {bound:.3g})" for bound in curves["bound"]]
    hover = f"%{{x}} features%{{hovertext}}<br>{measure} %{{y:.4g}}<extra></extra>"
    curve = line(
        lengths, values, ACCENT, mode="lines+markers", hovertext=bounds, hovertemplate=hover
    )
    baselines = {
        name: float(each.measures["value"][measure]) for name, each in analysis.baselines.items()
    }
    top = max(baselines.values())
    shapes = [level(y, name, side="bottom" if y == top else "top") for name, y in baselines.items()]
    return figure(
        [band, curve],
        340,
        axis("Features in the list", showgrid=False, zeroline=False),
        axis(f"Held-out {measure}", zeroline=False),
        shapes=[*shapes, *_marks(marks, lengths[-1])],
        margin=_TOP,
    )


def _up_to(analysis: Analysis, reach: float, values: np.ndarray) -> tuple[Floats, np.ndarray]:
    """Cut values along the path at `reach`. Past the end of a complete path, nothing changes."""
    bounds = analysis.path.bounds
    count = int(bounds.searchsorted(reach))
    if count == len(bounds):
        if not analysis.path.is_complete:
            return bounds, values
        return np.append(bounds, reach), np.concatenate([values, values[-1:]])
    share = (reach - bounds[count - 1]) / (bounds[count] - bounds[count - 1])
    last = values[count - 1] + share * (values[count] - values[count - 1])
    return np.append(bounds[:count], reach), np.concatenate(
        [values[:count], [last.astype(values.dtype)]]
    )


def _along_path(
    analysis: Analysis, reach: float, values: np.ndarray, title: str, shape: str
) -> go.Figure:
    """The current bound is not marked, so that moving it does not wait for this to be redrawn."""
    hover = "bound %{x:.3g}: %{y:.4g}<extra></extra>"
    curve = line(*_up_to(analysis, reach, values), ACCENT, hovertemplate=hover)
    curve["line"]["shape"] = shape
    x, y = axis("L1 bound", range=[0, reach], showgrid=False), axis(title, rangemode="tozero")
    return figure([curve], 260, x, y, shapes=_bound_marks(analysis, reach), margin=_TOP)


def _strips(analysis: Analysis, end: float, span: tuple[float, float]) -> Spec:
    """Invisible bars of full height, so that a click or a hover anywhere finds a bound."""
    path = analysis.path
    bounds = [float(f"{end * step / _STRIPS:.3g}") for step in range(1, _STRIPS + 1)]
    texts = []
    for bound, place in zip(bounds, path.bounds.searchsorted(bounds, "right") - 1, strict=True):
        sizes = np.abs(path.weights[place])
        largest = np.argsort(-sizes)[: min(np.count_nonzero(sizes), 6)]
        title = f"<b>Bound {bound:g}: about {counted(int(path.n_features[place]), 'feature')}</b>"
        texts.append("<br>".join([title, *(shortened(path.features[j], 40) for j in largest)]))
    return {
        "type": "bar",
        "x": bounds,
        "y": [span[1] - span[0]] * _STRIPS,
        "base": span[0],
        "width": end / _STRIPS,
        "marker": {"color": CLEAR},
        "hovertext": texts,
        "hovertemplate": "%{hovertext}<extra></extra>",
    }


def _spread_out(ends: dict[str, float], span: tuple[float, float]) -> dict[str, float]:
    """Give each label a height as near its line's end as the other labels allow."""
    names = sorted(ends, key=lambda name: ends[name])
    steps = (span[1] - span[0]) / 21 * np.arange(len(names))
    wanted = np.array([ends[name] for name in names]) - steps
    # Halfway between pushing crowded labels up and pushing them down.
    even = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    heights = np.clip(even, span[0], span[1] - steps.max(initial=0.0)) + steps
    return dict(zip(names, heights.tolist(), strict=True))


def _labels(heights: dict[str, float], x: float, listed: list[str]) -> Spec:
    """The names in the right margin, as one trace: annotations take far longer to draw."""
    return {
        "type": "scatter",
        "mode": "text",
        "x": [x] * len(heights),
        "y": list(heights.values()),
        "text": [f" {shortened(name)}" for name in heights],
        "textposition": "middle right",
        "textfont": {"size": 12, "weight": [700 if name in listed else 400 for name in heights]},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def _bound_marks(analysis: Analysis, reach: float, **bounds: float) -> list[Spec]:
    if recommended := recommendation_of(analysis):
        bounds["recommended"] = recommended.bound
    return _marks({name: bound for name, bound in bounds.items() if bound <= reach}, reach)


def _marks(places: Mapping[str, float], end: float) -> list[Spec]:
    """Mark the current and the recommended place, with labels that stay between 0 and `end`."""

    def mark(x: float, text: str, **style: Any) -> Spec:
        anchor = "left" if x < end / 3 else "right" if x > 2 * end / 3 else "center"
        return upright(x, text, anchor=anchor, **style)

    current, recommended = places.get("current"), places.get("recommended")
    is_both = current == recommended
    marks = [] if recommended is None or is_both else [mark(recommended, "recommended", row=1)]
    if current is not None:
        text = "current, recommended" if is_both else "current"
        marks.append(mark(current, text, colour=ACCENT, dash="solid"))
    return marks
