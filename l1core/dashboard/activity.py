"""The bar that shows work under way, and redraws the page when some of it is done."""

import time
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from l1core.dashboard.jobs import Job
from l1core.dashboard.results import Results

POLL_SECONDS = 0.25
LINGER_SECONDS = 2.0
"""So long after an essential job began, a run stays to see it finish, which beats polling."""


def show_activity(results: Results) -> None:
    """This comes last in a run, when all else is on the screen."""
    jobs = results.visit.jobs
    if not results.awaited and not results.is_cancelled:
        return
    row = st.bottom.container(horizontal=True, vertical_alignment="center", key="activity")
    if not results.awaited:
        row.container().markdown("Cancelled. Part of the page is left uncomputed.")
        row.button("Resume", on_click=jobs.resume, icon=":material/play_arrow:")
        return
    bar = row.container().empty()
    row.button("Cancel", on_click=jobs.cancel)
    until = max((job.started + LINGER_SECONDS for job in results.essential), default=0.0)
    while time.monotonic() < until:
        _report(results.awaited, bar)
        results.essential[0].over.wait(0.1)
    with bar:
        _poll(results.awaited)


@st.fragment(run_every=POLL_SECONDS)
def _poll(awaited: list[Job[Any]]) -> None:
    _report(awaited, st.empty())


def _report(awaited: list[Job[Any]], bar: DeltaGenerator) -> None:
    if any(job.over.is_set() for job in awaited):
        st.rerun()
    job = next((job for job in awaited if job.activity), awaited[0])
    text = f"{job.activity or 'Working'}…"
    if job.slot.startswith("run") and job.is_first_of_its_kind:
        text += " The first run after installing has to compile first."
    bar.progress(min(max(job.share, 0.0), 1.0), text)
