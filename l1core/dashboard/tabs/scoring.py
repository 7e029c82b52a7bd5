"""Predictions for new rows, from the current list or from a model.json."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from l1core.analysis.model import Model
from l1core.analysis.model_file import load_model
from l1core.analysis.selection import Selection
from l1core.dashboard.elements import bullets, data_grid, pending, plain
from l1core.dashboard.results import Results
from l1core.data.notes import Alert, counted, quoted
from l1core.errors import InputError
from l1core.progress import Progress
from l1core.report.exports import prediction_frame
from l1core.report.numbers import figure
from l1core.report.spreadsheet import csv_bytes

PREVIEW_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Scored:
    model: Model
    predictions: pd.DataFrame
    notes: list[str]


def show_scoring(results: Results) -> None:
    caption = "Columns are matched by name, and others are ignored."
    version = results.visit.uploads_cleared
    with st.card("Score new rows", caption=caption):
        with st.grid(2, min_column_width=280):
            with st.container(gap="xsmall"):
                rows = st.file_uploader("New rows", key=f"new rows-{version}")
                transpose = st.checkbox("The new file has its features in rows")
            with st.container(gap="xsmall"):
                saved = st.file_uploader("Saved model", key=f"model-{version}")
                st.caption("A model.json to use in place of the current list.")
        with st.container():
            source = saved or results.selection
            if rows and source:
                _score(results, rows, transpose, source)
            elif rows:
                st.caption("Train first, or add a model.json.")


def _score(
    results: Results, rows: UploadedFile, transpose: bool, source: UploadedFile | Selection
) -> None:
    origin = (source.analysis, source) if isinstance(source, Selection) else (source.file_id,)
    work = partial(_predict, rows, transpose, source)
    scored = results.fetch("scoring", (*origin, rows.file_id, transpose), work)
    if scored is None:
        pending("The predictions")
    elif isinstance(scored, str):
        st.error(plain(scored), icon=":material/error:")
    else:
        _show_predictions(
            scored, "the current list" if isinstance(source, Selection) else quoted(source.name)
        )


def _predict(
    rows: UploadedFile, transpose: bool, source: UploadedFile | Selection, progress: Progress
) -> Scored | str:
    """Return the predictions, or the refusal, which belongs beside these files."""
    progress(0.0, "Scoring the new rows")
    try:
        model = source.model if isinstance(source, Selection) else load_model(source.getvalue())
        new = model.read(rows, transpose=transpose)
        notes = list(new.notes)
        return Scored(model, prediction_frame(model, new, notes=notes), notes)
    except InputError as error:
        return str(error)


def _show_predictions(scored: Scored, source: str) -> None:
    model, predictions = scored.model, scored.predictions
    text = (
        f"Predicted {quoted(model.target)} for {counted(len(predictions), 'row')}, from the "
        f"{counted(len(model.features), 'feature')} of {source}."
    )
    if model.threshold is not None:
        text += f" The threshold for {quoted(model.classes[1])} is {figure(model.threshold)}."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container().markdown(plain(text))
        st.download_button(
            "Download predictions",
            partial(csv_bytes, predictions),
            "predictions.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
    if alerts := [note for note in scored.notes if isinstance(note, Alert)]:
        st.warning(bullets(alerts), icon=":material/warning:")
    data_grid(predictions.head(PREVIEW_ROWS), "The first predictions", 8)
    if others := [note for note in scored.notes if note not in alerts]:
        st.caption(bullets(others))
