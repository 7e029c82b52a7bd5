"""The Export tab: the files to take away, and the words and command that describe the result."""

from functools import partial
from typing import Any

import streamlit as st

from l1core.analysis.selection import Selection
from l1core.dashboard.elements import plain
from l1core.dashboard.results import Results
from l1core.report.command import repeat_command
from l1core.report.exports import ARCHIVE, EXPORTS, Export
from l1core.report.sentences import methods_paragraph


def download(export: Export, selection: Selection, label: str = "", **more: Any) -> None:
    """A button that builds its file when it is pressed."""
    st.download_button(
        label or export.file_name,
        partial(export.build, selection),
        export.file_name,
        export.mime,
        on_click="ignore",
        icon=":material/download:",
        **more,
    )


def show_exports(results: Results, selection: Selection) -> None:
    results.has("curves")
    with st.grid(4, min_column_width=200):
        for export in (ARCHIVE, *EXPORTS):
            with st.card(export.title):
                st.container(height="stretch").caption(export.description)
                kind = "primary" if export is ARCHIVE else "secondary"
                download(export, selection, width="stretch", type=kind)
    with st.card("Repeat this result", caption="Run this in the folder that holds the file."):
        st.code(repeat_command(selection), "bash", wrap_lines=True)
    with st.expander("Methods paragraph for a paper"):
        st.markdown(plain(methods_paragraph(selection)))
