"""The Selection tab: the list, its weights, and any one feature against the target."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from l1core.analysis.selection import Selection
from l1core.dashboard.elements import chart, choice, fresh_key, plain, table
from l1core.dashboard.results import Results
from l1core.dashboard.tabs.export import download
from l1core.data.notes import Alert, some
from l1core.report.charts.features import feature_chart, weight_chart
from l1core.report.exports import FEATURES
from l1core.report.numbers import figure
from l1core.report.sentences import outcome
from l1core.report.tables import level_table, list_table

_WEIGHT = st.column_config.NumberColumn(
    format="%.3f",
    width=70,
    help="The feature's share of the bound, for one standard deviation. With several levels or "
    "classes it is their summed size, and has no sign.",
)
_COLUMNS = {
    "Direction": st.column_config.TextColumn(help="What more of it, or this level, does."),
    "Weight": _WEIGHT,
    "Effect": st.column_config.TextColumn(
        help="In the data's own units, with the other listed features held fixed. It comes from "
        "a refit without the bound, and shows association, not cause."
    ),
    "Stability": st.column_config.TextColumn(width=70),
    "Chosen": st.column_config.ProgressColumn(
        format="percent",
        min_value=0,
        max_value=1,
        width=110,
        help="How many random halves of the rows choose it again, in the same direction.",
    ),
    "Or a stand-in": None,
    "Stand-ins": st.column_config.TextColumn(
        help="Columns so alike that they could take its place, with their correlation."
    ),
}


def show_selection(results: Results, selection: Selection) -> None:
    results.list_has("stability")
    listed = list_table(selection)
    if listed.empty:
        st.markdown("The list is empty. Raise the bound to see which features would come first.")
    else:
        _list(results, listed)
    with st.container(horizontal=True, vertical_alignment="center"):
        neighbours = st.container()
        download(FEATURES, selection, "Download selected features")
    if not listed.empty:
        _details(results, selection, listed)
    neighbours.caption(plain(" ".join(_neighbours(results, selection))))


def _list(results: Results, listed: pd.DataFrame) -> None:
    names, visit = listed["Feature"].tolist(), results.visit

    def clicked(state: st.typing.DataframeState) -> str | None:
        cells = [row for row, _ in state["selection"]["cells"] if row < len(names)]
        return names[cells[0]] if cells else None

    def choose() -> None:
        visit.feature = clicked(st.session_state[key]) or visit.feature

    key = fresh_key("list", lambda state: clicked(state) not in (None, visit.feature))
    table(
        listed,
        "The selected features",
        column_config=_COLUMNS,
        key=key,
        on_select=choose,
        selection_mode="single-cell",
    )


def _details(results: Results, selection: Selection, listed: pd.DataFrame) -> None:
    visit, names = results.visit, listed["Feature"].tolist()
    feature = visit.feature if visit.feature and visit.feature in names else names[0]
    predicted = plain(outcome(selection.analysis.dataset.target))
    with st.grid(2, min_column_width=360):
        with st.card("Weights", caption=f"How much each feature counts towards {predicted}."):
            chart(weight_chart(selection), "The weight of each selected feature")
        with st.card("A closer look", caption="Choose a feature here, or click it in the list."):
            choose = partial(setattr, visit, "feature")
            choice("Feature", names, feature, choose, label_visibility="collapsed")
            chart(feature_chart(selection, feature), "The chosen feature against the target")
            if stand_ins := listed["Stand-ins"][names.index(feature)]:
                st.caption(plain(f"Could be replaced by {stand_ins}."))
            levels = level_table(selection)
            if len(levels := levels[levels["Feature"] == feature]):
                config = {"Feature": None, "Weight": _WEIGHT}
                table(levels, "The feature's levels or classes", 6, column_config=config)


def _neighbours(results: Results, selection: Selection) -> list[str]:
    """Say over which bounds the list holds, what comes next, and any remark that is no alert."""
    key = selection.analysis, selection.l1_bound
    sentences = []
    if span := results.fetch("range", key, lambda _: selection.bound_range, essential=False):
        end = "upwards" if math.isinf(span[1]) else f"to {figure(span[1])}"
        if selection.features:
            sentences.append(f"The list is the same at bounds from {figure(span[0])} {end}.")
    if len(waiting := selection.next_in_line.head(3)):
        sentences.append(f"Next in line: {some(waiting['feature'])}.")
    remarks = [note for note in selection.notes if note not in selection.analysis.notes]
    return [*sentences, *(note for note in remarks if not isinstance(note, Alert))]
