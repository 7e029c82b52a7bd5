"""The sidebar: the table, the target, the bound and Train."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

from l1core.dashboard.bound_controls import show_bound_controls
from l1core.dashboard.column_choices import offered_columns
from l1core.dashboard.elements import section
from l1core.dashboard.results import Results
from l1core.dashboard.visit import Visit
from l1core.dashboard.widgets import choice, linked, when_changed
from l1core.data.choices import Label
from l1core.data.examples import EXAMPLES
from l1core.data.target import MAX_CLASSES
from l1core.errors import InputError
from l1core.report.charts.palette import ACCENT, nth_colour

_LOGO = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 124 32" fill="{ACCENT}">
<path d="M14 3 27 16 14 29 1 16Z" fill-opacity=".25" stroke="{ACCENT}" stroke-width="2"/>
<circle cx="27" cy="16" r="4" fill="{nth_colour(1)}"/>
<text x="39" y="25" font-family="sans-serif" font-size="25" font-weight="700">l1core</text></svg>"""
_TASKS = {"binary": "Two classes", "multiclass": "Several classes", "regression": "A number"}


def show_sidebar(results: Results) -> None:
    visit = results.visit
    st.logo(_LOGO, size="large")
    with st.container(gap="xsmall"):
        results.read(*_source(visit))
    results.analyse()
    with st.container(gap="xsmall"):
        _target(results)
    show_bound_controls(results)
    st.button(
        "Train",
        on_click=visit.train,
        type="secondary" if results.selection else "primary",
        width="stretch",
    )


def _source(visit: Visit) -> tuple[UploadedFile | None, UploadedFile | None]:
    upload = _uploader(
        "Upload a table",
        f"upload-{visit.uploads_cleared}",
        visit.start_over,
        "CSV or other delimited text (gzipped too), Excel, ODS or Parquet. It is held in memory, "
        "and never saved.",
    )
    labels = None
    with section(upload is not None):
        if upload is not None:
            labels = _layout(visit, upload)
    example = None if upload else visit.example
    choice(
        "Example",
        EXAMPLES,
        example,
        partial(_open_example, visit, upload is not None),
        placeholder="None",
    )
    return upload, labels


def _layout(visit: Visit, upload: UploadedFile) -> UploadedFile | None:
    def turn(transpose: bool) -> None:
        visit.options = replace(visit.options, transpose=transpose, feature_names=None)
        visit.guess_again()

    transpose = visit.options.transpose
    st.checkbox(
        "Features are in rows",
        transpose,
        help="As in gene-expression tables: a row for each feature and a column for each sample.",
        **linked("transpose", transpose, turn),
    )
    with st.expander("Labels in a second file", expanded=transpose, type="compact"):
        why = "A table with a row for each sample. It is joined on the samples' names."
        return _uploader("Labels file", f"labels-{upload.file_id}", visit.guess_again, why)


def _uploader(label: str, key: str, change: Callable[[], None], why: str) -> UploadedFile | None:
    link = when_changed(key, st.session_state.get(key), lambda _: change())
    upload: UploadedFile | None = st.file_uploader(label, help=why, **link)
    return upload


def _open_example(visit: Visit, has_upload: bool, name: str) -> None:
    visit.start_over()
    visit.example = name
    if has_upload:
        visit.uploads_cleared += 1
        if (context := get_script_run_ctx()) and context.uploaded_file_mgr:
            context.uploaded_file_mgr.remove_session_files(context.session_id)


def _target(results: Results) -> None:
    visit, table, settings = results.visit, results.table, results.visit.settings
    name = settings.target if settings else None

    def aim(typed: str) -> None:
        try:
            if table:
                table.require([typed])
                visit.aim_at(typed)
        except InputError as error:
            visit.refusal = str(error)

    names = offered_columns(table, [name]) if table else []
    is_partial = table is not None and len(names) < table.frame.shape[1]
    why = "The column to predict." + " If it is not offered, type its name." * is_partial
    more = {"help": why, "placeholder": "Choose a column", "accept_new_options": is_partial}
    choice("Target", names, name, aim, **more)
    _task(results)


def _task(results: Results) -> None:
    visit, settings = results.visit, results.visit.settings
    known = results.dataset.target if results.dataset else settings
    task = known.task if known else None
    places = st.columns(2 if task == "binary" else 1, gap="xsmall", wrap=False)
    with places[0]:
        choice(
            "Task",
            _TASKS,
            task,
            lambda task: visit.change(task=task, positive=None),
            help="With more classes in the column, “Two classes” sets one against the rest.",
            placeholder="Guess",
            disabled=settings is None,
        )
    if known and task == "binary":
        with places[1]:
            choice(
                "Positive class",
                _labels(results),
                known.positive,
                lambda label: visit.change(positive=label),
                help="The class that directions, odds and scores speak of.",
            )


def _labels(results: Results) -> list[Label]:
    """The target's classes, also when the choice of one of them was refused."""
    if results.dataset:
        return list(results.dataset.target.labels)
    if results.table is None or results.visit.settings is None or not results.refusals:
        return []
    name = results.visit.settings.target
    return results.table.as_read([name])[name].value_counts().index[:MAX_CLASSES].tolist()
