"""The Data tab: what was read and how, a preview, the target, and each column's role."""

import pandas as pd
import streamlit as st

from l1core.dashboard.elements import bullets, chart, data_grid, plain, section
from l1core.dashboard.results import Results
from l1core.dashboard.tabs.reading import show_reading_options
from l1core.dashboard.tabs.roles import show_roles
from l1core.data.dataset import Dataset
from l1core.data.names import made_unique
from l1core.data.table import Table
from l1core.report.charts.target import target_chart

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 40


def show_data(results: Results) -> None:
    show_preview(results)
    with section(results.table is not None and results.visit.settings is not None):
        if results.table and results.visit.settings:
            show_roles(results, results.table, results.visit.settings)


def show_preview(results: Results) -> None:
    """What there is to check before training."""
    read, dataset = results.table, results.dataset
    with section(read is not None):
        if read:
            _summary(read, dataset, results.description)
    with section(results.is_upload):
        if results.is_upload:
            show_reading_options(results)
    with section(read is not None):
        if read:
            _preview(read, dataset.target.name if dataset else None)


def _summary(read: Table, dataset: Dataset | None, description: str) -> None:
    lines = [*filter(None, [description]), *read.notes, *(dataset.notes if dataset else ())]
    with st.grid(2, min_column_width=340):
        with st.card("What was read"):
            st.markdown(bullets(lines or ["The table needed no repair."]))
        with st.card("The target"), st.empty():
            if dataset:
                chart(target_chart(dataset.target), "The target's distribution")


def _preview(read: Table, target: str | None) -> None:
    rows, columns = read.frame.shape
    names = list(dict.fromkeys(filter(None, [target, *read.frame.columns[:PREVIEW_COLUMNS]])))
    frame = read.frame.iloc[:PREVIEW_ROWS][names]
    if not isinstance(frame.index, pd.RangeIndex):
        frame.insert(0, made_unique([*names, "row"])[-1], frame.index.to_flat_index().astype(str))
    caption = (
        f"The first {len(frame):,} of {rows:,} rows, and {len(names):,} of {columns:,} columns."
    )
    with st.card("Preview", caption=plain(caption)):
        data_grid(frame, "The first rows of the table", 6)
