"""The Selection tab: the list, its weights, and any one feature against the target."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from l1core.analysis.selection import Selection
from l1core.dashboard.elements import chart, data_grid, plain, section, text_table
from l1core.dashboard.results import Results
from l1core.dashboard.tabs.export import download
from l1core.dashboard.widgets import choice
from l1core.data.notes import Alert, some
from l1core.report.charts.features import feature_chart, weight_chart
from l1core.report.exports import EFFECTS, FEATURES
from l1core.report.numbers import distinct_figures, percent
from l1core.report.tables import level_table, list_table, weight_texts

MOST_ROWS = 30
"""A longer list is whole only in the sortable table, which draws any length quickly."""

_MOST_LEVELS = 8
_BADGES = {"stable": "blue", "fragile": "orange", "kept": "gray"}
_KEY = (
    "**Weight** is the feature's share of the bound; over several levels or classes it has no "
    "sign. **Effect** is in the data's own units, with the rest of the list held fixed: it shows "
    "association, not cause. **Stability** is how many random halves of the rows choose the "
    "feature again. **Stand-ins** are so alike that they could take its place."
)


def show_selection(results: Results, selection: Selection) -> None:
    listed = list_table(selection)
    with st.empty():
        if listed.empty:
            st.markdown("The list is empty. Raise the bound to see which features come first.")
        else:
            _list(selection, listed.head(MOST_ROWS))
    with st.container(horizontal=True, vertical_alignment="center"):
        neighbours = st.container()
        with st.popover("All the numbers", disabled=listed.empty):
            data_grid(_numbers(selection, listed), "The list with its unrounded numbers", width=660)
        download(FEATURES, selection, "Download selected features")
    with section(not listed.empty):
        if not listed.empty:
            _details(results, selection, listed)
            st.caption(_KEY)
    neighbours.caption(plain(" ".join(_neighbours(results, selection))))


def _list(selection: Selection, listed: pd.DataFrame) -> None:
    weights = weight_texts(selection)
    others = selection.table[["copies", "stand_ins"]].head(len(listed)).itertuples(index=False)
    cells = {
        "Feature": listed["Feature"].map(plain),
        "Direction": listed["Direction"].map(plain),
        "Weight": listed["Feature"].map(weights),
        "Effect": listed["Effect"].map(plain),
        "Stability": list(map(_badge, listed["Stability"], listed["Chosen"])),
        "Stand-ins": [
            plain(some([*copies, *alike], 2)) or ":gray[none]" for copies, alike in others
        ],
    }
    text_table(pd.DataFrame(cells), "The selected features")


def _badge(verdict: str, share: float) -> str:
    return f":{_BADGES[verdict]}-badge[{verdict}] {percent(share)}" if verdict else "…"


def _numbers(selection: Selection, listed: pd.DataFrame) -> pd.DataFrame:
    titles = {
        "coefficient": "Coefficient",
        "per_sd": "Per standard deviation",
        "odds_ratio": "Odds ratio",
        "odds_ratio_per_sd": "Odds ratio per SD",
    }
    refit = selection.table.filter(list(titles)).rename(columns=titles)
    return pd.concat([listed.iloc[:, :3], refit, listed.iloc[:, 4:]], axis=1)


def _details(results: Results, selection: Selection, listed: pd.DataFrame) -> None:
    visit, names = results.visit, listed["Feature"].tolist()
    feature = visit.feature if visit.feature and visit.feature in names else names[0]
    with st.grid(2, min_column_width=360):
        with st.card("Weights", caption="How the bound is shared out."):
            chart(weight_chart(selection), "The weight of each selected feature")
        with st.card("A closer look"):
            choose = partial(setattr, visit, "feature")
            choice("Feature", names, feature, choose, label_visibility="collapsed")
            chart(feature_chart(selection, feature), "The chosen feature against the target")
            with st.empty():
                if (row := listed.iloc[names.index(feature)])["Stand-ins"]:
                    st.caption(plain(_replacements(row)))
            levels = level_table(selection)
            levels = levels[levels["Feature"] == feature]
            with section(not levels.empty):
                if not levels.empty:
                    _levels(levels)


def _levels(levels: pd.DataFrame) -> None:
    shown = levels.sort_values("Weight", key=lambda weights: -weights.abs(), kind="stable")
    shown = shown.head(_MOST_LEVELS)
    weights = [f"{weight:+.3f}" if weight else "0" for weight in shown["Weight"]]
    cells = pd.DataFrame({"Effect": shown["Effect"].map(plain), "Weight": weights})
    text_table(cells, "The feature's levels or classes")
    if rest := len(levels) - len(shown):
        st.caption(f"{EFFECTS.file_name}, in the Export tab, has {rest:,} more.")


def _replacements(row: pd.Series) -> str:
    either = percent(row["Or a stand-in"])
    often = f" It or one of them is chosen in {either} of the halves." if either else ""
    return f"Stand-ins, with their correlation: {row['Stand-ins']}.{often}"


def _neighbours(results: Results, selection: Selection) -> list[str]:
    """Say over which bounds the list holds, what comes next, and any remark that is no alert."""
    key, sentences = (selection.analysis, selection.l1_bound), []
    if len(selection.table) > MOST_ROWS:
        sentences.append(f"These are the first {MOST_ROWS}; “All the numbers” has the rest.")
    span = results.fetch("range", key, lambda _: selection.bound_range)
    if span and selection.features:
        low, high = distinct_figures(*span)
        end = "upwards" if math.isinf(span[1]) else f"to {high}"
        sentences.append(f"The list is the same at bounds from {low} {end}.")
    if len(waiting := selection.next_in_line.head(3)):
        sentences.append(f"Next in line: {some(waiting['feature'])}.")
    remarks = [note for note in selection.notes if note not in selection.analysis.notes]
    return [*sentences, *(note for note in remarks if not isinstance(note, Alert))]
