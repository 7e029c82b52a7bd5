"""The Compare bounds tab: the whole path, held-out results along it, and lists side by side."""

from functools import partial

import pandas as pd
import streamlit as st

from l1core.analysis.selection import Selection
from l1core.dashboard.bound_controls import offered_bounds, slider_end
from l1core.dashboard.elements import chart, data_grid, pending, plain, text_table
from l1core.dashboard.results import Results
from l1core.dashboard.widgets import callback, numbers
from l1core.dashboard.work import select_and_score
from l1core.report.charts.path import (
    count_chart,
    held_out_chart,
    loss_chart,
    path_chart,
    recommendation_of,
)
from l1core.report.numbers import figure, fixed
from l1core.report.spreadsheet import csv_bytes
from l1core.report.tables import comparison_table

MOST_PINS = 8


def show_comparison(results: Results, selection: Selection) -> None:
    has_curves = results.has("curves", wait=True) and results.has("baselines", wait=True)
    analysis, reach = selection.analysis, _path(results, selection)
    with st.card("Side by side", caption="Pin a few bounds to see what each keeps."):
        _side_by_side(results, selection)
    with st.grid(2, min_column_width=340):
        with st.card("Held-out results", caption="The band is the spread over folds."):
            if has_curves:
                _held_out(selection)
            else:
                pending("The held-out curve")
        with st.card("Landmarks", caption="Other bounds worth knowing, and who enters when."):
            _landmarks(results, selection)
        with st.card("Number of features"):
            chart(count_chart(analysis, reach), "The number of features against the bound")
        with st.card("Training loss"):
            chart(loss_chart(analysis, reach), "The training loss against the bound")


def _path(results: Results, selection: Selection) -> float:
    """Draw the weights, and return the bound up to which they are drawn."""
    end = slider_end(results)

    def move() -> None:
        if points := st.session_state.get("path", {}).get("selection", {}).get("points"):
            results.visit.ask(l1_bound=float(points[0]["x"]), slider_end=end)

    caption = "Features enter as the bound loosens. Click anywhere on the chart to move the bound."
    why = "A feature with several levels or classes is drawn at their summed size, with no sign."
    with st.card("The path of weights", caption=caption, help=why):
        place = st.container()
        is_whole = st.toggle("Show the whole path", key="whole path", persist_state="session")
        reach = max(end, float(selection.analysis.path.bounds[-1]) * is_whole)
        with place:
            clicks = {
                "key": "path",
                "on_select": callback("path", move),
                "selection_mode": "points",
            }
            chart(path_chart(selection, reach), "Weights against the bound", **clicks)
    return reach


def _held_out(selection: Selection) -> None:
    measures = selection.analysis.baselines["no features"].measures.index.tolist()
    measure = st.segmented_control(
        "Measure", measures, default=measures[0], required=True, label_visibility="collapsed"
    )
    chart(held_out_chart(selection, measure), "Held-out results against the length of the list")


def _side_by_side(results: Results, selection: Selection) -> None:
    visit, offered, current = results.visit, offered_bounds(results), selection.l1_bound
    pins = tuple(offered[1:6:4]) if visit.pins is None else visit.pins
    pin = partial(setattr, visit, "pins")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        numbers(visit, "Bounds to compare", pins, offered, pin, max_selections=MOST_PINS)
        st.button(
            "Pin current bound",
            on_click=pin,
            args=(tuple(sorted({*pins, current})),),
            icon=":material/push_pin:",
            disabled=current in pins or current == 0 or len(pins) >= MOST_PINS,
        )
    key = selection.analysis, pins
    pinned = results.fetch("pins", key, partial(select_and_score, *key))
    if pinned is None:
        pending("The comparison")
        return
    compared = [selection, *(other for other in pinned if other.l1_bound != current)]
    compared.sort(key=lambda each: each.l1_bound)
    results.list_has("validation", wait=True)
    frame = comparison_table(compared)
    row.download_button(
        "Download comparison",
        csv_bytes(frame),
        "comparison.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
    names = [figure(each.l1_bound, 6) + " (current)" * (each is selection) for each in compared]
    cells = frame.assign(Bound=names).drop(columns="List")
    cells[selection.score_name] = cells[selection.score_name].map(fixed).replace("n/a", "…")
    text_table(cells.map(plain), "Lists at the pinned bounds")
    if len(weights := _weights(compared, names)):
        config = dict.fromkeys(weights.columns[1:], st.column_config.NumberColumn(format="%.3f"))
        data_grid(weights, "Each feature's weight at the pinned bounds", 10, column_config=config)


def _weights(compared: list[Selection], names: list[str]) -> pd.DataFrame:
    """One row a feature and one column a bound, empty where the list lacks the feature."""
    columns = {
        f"Weight at {name}": each.table[~each.table["kept"]].set_index("feature")["weight"]
        for name, each in zip(names, compared, strict=True)
    }
    return pd.concat(columns, axis=1, sort=False).rename_axis("Feature").reset_index()


def _landmarks(results: Results, selection: Selection) -> None:
    analysis = selection.analysis
    recommended = recommendation_of(analysis)
    marks = {
        "Recommended bound": recommended.bound if recommended else None,
        "Rule of thumb, √features": analysis.rule_of_thumb,
        "The fit stops improving at": analysis.final_bound if results.has("final_bound") else None,
        "The current bound as glmnet's λ": selection.multiplier,
    }
    shown = {name: "…" if value is None else figure(value) for name, value in marks.items()}
    st.table(shown, border="horizontal", alt="Landmarks along the bound")
    events = analysis.path.events.rename(columns=str.capitalize)
    config = {"Bound": st.column_config.NumberColumn("Near bound", format="%.3g")}
    data_grid(events, "The order in which features enter and leave", 6, column_config=config)
