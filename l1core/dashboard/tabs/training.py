"""The Training tab: watch projected gradient make its way to the optimum."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from l1core.analysis.selection import Selection
from l1core.analysis.training import TrainingRun, train, two_feature_picture
from l1core.dashboard.bound_controls import offered_bounds
from l1core.dashboard.elements import chart, pending, plain, section
from l1core.dashboard.results import Results
from l1core.dashboard.widgets import linked, numbers
from l1core.data.notes import counted, listed, quoted
from l1core.report.charts.training import diamond_chart, history_chart
from l1core.report.numbers import figure

MOST_OVERLAID = 3
_STEPS = {False: "Automatic", True: "Fixed learning rate"}
_CHARTS = {
    "non_zeros": ("Non-zero weights", "It falls as weights land on zero."),
    "l1_norm": ("L1 norm", "The summed size of the weights."),
    "loss": ("Loss", "How badly the model fits. Lower is better."),
    "gap": ("Gap", "The loss is proven this close to its best."),
}


def show_training(results: Results, selection: Selection) -> None:
    _controls(results, selection)
    runs = _runs(results, selection)
    with st.empty():
        if runs[0]:
            _verdict(runs[0])
        else:
            pending("The run")
    with section(any(runs)):
        if any(runs):
            _charts(results, selection, [run for run in runs if run])


def _controls(results: Results, selection: Selection) -> None:
    visit, steps = results.visit, results.visit.steps

    def change(name: str, value: Any) -> None:
        visit.steps = replace(visit.steps, **{name: value})

    def link(name: str) -> dict[str, Any]:
        return linked(name, getattr(steps, name), partial(change, name))

    with st.container(horizontal=True):
        st.radio(
            "Step",
            list(_STEPS),
            int(steps.is_fixed),
            _STEPS.__getitem__,
            help="Each epoch steps downhill, then shrinks the weights back within the bound. The "
            "automatic step tunes itself and stops at the optimum. The textbook's is fixed: "
            "0.01, for 1,000 epochs.",
            **link("is_fixed"),
        )
        fixed: dict[str, Any] = {"disabled": not steps.is_fixed, "width": 105}
        rate = steps.learning_rate
        st.number_input(
            "Learning rate", 1e-9, 1e6, rate, 0.01, "%g", **fixed, **link("learning_rate")
        )
        st.number_input("Epochs", 1, 10**6, steps.epochs, 1_000, **fixed, **link("epochs"))
        for label, name, offered in (
            ("Overlay bounds", "other_bounds", offered_bounds(results)),
            ("Overlay learning rates", "other_rates", (0.001, 0.01, 0.1, 1.0)),
        ):
            values, set_values = getattr(steps, name), partial(change, name)
            numbers(visit, label, values, offered, set_values, max_selections=MOST_OVERLAID)


def _runs(results: Results, selection: Selection) -> list[TrainingRun | None]:
    """Return the run at the current bound and step, then those that are overlaid."""
    steps, analysis, bound = results.visit.steps, selection.analysis, selection.l1_bound
    rate = steps.learning_rate if steps.is_fixed else None
    plans = [(bound, rate), *((other, rate) for other in steps.other_bounds)]
    plans += [(bound, other) for other in steps.other_rates]
    keys = [(analysis, z, r, steps.epochs if r else None) for z, r in dict.fromkeys(plans)]
    results.visit.jobs.drop(lambda job: job.kind == "run" and job.key not in keys)
    return [results.fetch(f"run: {key[1:]}", key, partial(train, *key)) for key in keys]


def _verdict(run: TrainingRun) -> None:
    epochs, gap = counted(run.epochs, "epoch"), figure(run.history["gap"][-1], 2)
    changes = [f"drops {listed(run.dropped, 30)}"] * bool(run.dropped)
    changes += [f"adds {listed(run.added, 30)}"] * bool(run.added)
    difference = f"The optimum {', and '.join(changes)}." if changes else "The list is the same."
    if run.converged:
        text = f"Reached the optimum in {epochs}, with a gap of {gap}."
        st.success(plain(f"{text} {difference}" if changes else text), icon=":material/check:")
    else:
        text = (
            f"Stopped short of the optimum after {epochs}, with "
            f"{counted(len(run.features), 'feature')} and a gap of {gap}. {difference} The list "
            "that is shown and exported is always the optimum's."
        )
        st.warning(plain(text), icon=":material/warning:")


def _charts(results: Results, selection: Selection, runs: list[TrainingRun]) -> None:
    grid = st.grid(3, min_column_width=250)
    for measure, (title, caption) in _CHARTS.items():
        with grid.card(title, caption=caption):
            chart(history_chart(runs, measure), f"{title} by epoch")
    key = (selection.analysis,)
    picture = results.fetch("picture", key, lambda _: [two_feature_picture(*key)])
    if picture and picture[0]:
        first, second = map(quoted, picture[0].names)
        ending = (
            f"That is a corner, where the weight of {second} is exactly zero."
            if picture[0].is_corner
            else "Here that is an edge, so both keep a weight; a smaller bound leads to a corner."
        )
        with grid.cell(column_span=2), st.card("Why weights land on zero"):
            left, right = st.columns([3, 2])
            with left:
                chart(diamond_chart(picture[0]), "Steps on loss contours, within the L1 diamond")
            right.caption(
                plain(
                    f"A small model of just {first} and {second}, at the bound "
                    f"{figure(picture[0].bound)}. Each ring joins weights of equal loss. The "
                    "diamond holds the weights that the bound allows. The steps go downhill, meet "
                    f"its side, and slide along it to the lowest point. {ending}"
                )
            )
