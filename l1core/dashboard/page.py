"""The whole page: the sidebar, the answer, and the open tab."""

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.delta_generator import DeltaGenerator

from l1core.dashboard.activity import show_activity
from l1core.dashboard.elements import bullets, section
from l1core.dashboard.header import show_header
from l1core.dashboard.results import Results
from l1core.dashboard.sidebar import show_sidebar
from l1core.dashboard.tabs.compare import show_comparison
from l1core.dashboard.tabs.data import show_data, show_preview
from l1core.dashboard.tabs.export import show_exports
from l1core.dashboard.tabs.scoring import show_scoring
from l1core.dashboard.tabs.selection import show_selection
from l1core.dashboard.tabs.training import show_training
from l1core.dashboard.tabs.validation import show_validation
from l1core.dashboard.visit import current_visit
from l1core.dashboard.widgets import age_callbacks

# Streamlit's web server would pass any upload above 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2**62

_TABS = {
    "Selection": (show_selection, None),
    "Training": (show_training, None),
    "Compare bounds": (show_comparison, None),
    "Validation": (show_validation, None),
    "Data": (None, show_data),
    "Export": (show_exports, show_scoring),
}
"""Each tab's part that needs a list, and its part that does not."""

_STYLE = """<style>
[data-testid="stMainBlockContainer"], [data-testid="stBottomBlockContainer"] {
  padding-inline: clamp(1rem, 3vw, 3rem); max-width: 96rem;
}
[data-testid="stBottomBlockContainer"] { padding-block: 0.5rem; }
[data-testid="stSidebarContent"] { padding-inline: 1rem; }
h3, li, td p { overflow-wrap: anywhere !important; }
td, th { padding: 0.4rem 0.6rem !important; }
td p { min-width: 3.2em; }
@media (width < 1000px) {
  td, th { padding-inline: 0.2rem !important; }
  :is(td, th) p { font-size: 0.85rem !important; }
  td:first-child p { min-width: 7.5em; }
}
[data-testid="stMain"] :is(h3, li, p) code {
  font: inherit; color: inherit; background: none; padding: 0; white-space: pre-wrap;
}
[data-testid="stElementToolbarButton"]:has([aria-label^="Download as CSV"]) { display: none; }
</style>"""
"""Narrower margins, long names that wrap, and code spans (see `plain`) that look like text.

A grid's own download is hidden, since only our CSVs keep a spreadsheet from running a name.
"""


def show_page() -> None:
    st.set_page_config("l1core", "🔷", layout="wide", initial_sidebar_state=320)
    st.html(_STYLE)
    results = Results(current_visit())
    with st.sidebar:
        show_sidebar(results)
    show_header(results)
    refusals = st.empty()
    _show_refusals(results, refusals)
    tabs = st.tabs(list(_TABS), key="tab", on_change="rerun")
    for name, tab in zip(_TABS, tabs, strict=True):
        with tab:
            _show_tab(name, bool(tab.open), results)
    _show_refusals(results, refusals)
    if not results.awaited:  # Otherwise the next run is moments away, and would hide it unread.
        results.visit.refusal = None
    age_callbacks()
    show_activity(results)


def _show_tab(name: str, is_open: bool, results: Results) -> None:
    with_list, regardless = _TABS[name]
    selection = results.selection
    if selection is None and regardless is None and not results.is_training:
        regardless = show_preview
    with section(bool(is_open and selection and with_list)):
        if is_open and selection and with_list:
            with_list(results, selection)
    with section(bool(is_open and regardless)):
        if is_open and regardless:
            regardless(results)


def _show_refusals(results: Results, place: DeltaGenerator) -> None:
    if refusals := [*filter(None, [results.visit.refusal]), *results.refusals]:
        place.error(bullets(refusals), icon=":material/error:")
