"""The bound is one piece of state. These controls all show it, and each can set it."""

import math

import streamlit as st

from l1core.dashboard.results import Results
from l1core.dashboard.visit import Request
from l1core.dashboard.widgets import linked
from l1core.report.charts.path import bound_reach

_UNTRAINED_REACH = 10.0
_LARGEST = 1e12


def slider_end(results: Results) -> float:
    """The largest bound on the slider, and on the charts along the path."""
    request, bound = results.visit.request, _bound(results) or 0.0
    if results.analysis is None:
        return max(request.slider_end, _UNTRAINED_REACH, float(math.ceil(bound)))
    return max(request.slider_end, bound_reach(results.analysis, bound))


def offered_bounds(results: Results) -> list[float]:
    """A few round bounds, spread over the slider."""
    end = bound_reach(results.analysis) if results.analysis else _UNTRAINED_REACH
    unit = 10.0 ** math.floor(math.log10(end))
    ladder = [
        float(f"{rung * unit * scale:g}") for scale in (0.01, 0.1, 1) for rung in (1, 2, 3, 5)
    ]
    return [bound for bound in ladder if bound <= end][-7:]


def show_bound_controls(results: Results) -> None:
    visit, bound, end = results.visit, _bound(results), slider_end(results)
    count = len(results.selection.features) if results.selection else None
    count = count if visit.request.n_features is None else visit.request.n_features
    step = 10.0 ** math.floor(math.log10(end / 100))
    with st.container(gap="xsmall"):
        st.slider(
            "L1 bound",
            0.0,
            end,
            bound or 0.0,
            step,
            format="%.4g",
            help="A budget for the model's weights: their sizes may add up to this much. A small "
            "budget buys only the features that help most, and the rest get exactly zero.",
            **linked("slider", bound or 0.0, lambda z: visit.ask(l1_bound=z, slider_end=end)),
        )
        exact, number = st.columns(2, gap="xsmall", wrap=False)
        exact.number_input(
            "Exact L1 bound",
            0.0,
            _LARGEST,
            bound,
            10 * step,
            format="%g",
            placeholder="auto",
            **linked("exact", bound, lambda z: visit.ask(l1_bound=z)),
        )
        number.number_input(
            "Number of features",
            0,
            value=count,
            placeholder="auto",
            **linked("count", count, lambda k: visit.ask(n_features=k)),
        )
        st.button(
            "Use recommended",
            on_click=visit.ask,
            icon=":material/check:" if visit.request == Request() else ":material/auto_awesome:",
            width="stretch",
        )


def _bound(results: Results) -> float | None:
    return results.selection.l1_bound if results.selection else results.visit.request.l1_bound
