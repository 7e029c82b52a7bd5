"""The bar that shows work under way, and redraws the page when some of it is done."""

import time
from typing import Any

import streamlit as st

from l1core.dashboard.jobs import Job
from l1core.dashboard.results import Results

POLL_SECONDS = 0.2
LINGER_SECONDS = 2.0
"""Only a browser polls. For any other client, a run stays this long after a job began."""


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
    with row.container():
        _poll(results.awaited)
    row.button("Cancel", on_click=jobs.cancel)
    job = results.awaited[0]
    if st.context.url is None and job.over.wait(job.started + LINGER_SECONDS - time.monotonic()):
        st.rerun()


@st.fragment(run_every=POLL_SECONDS)
def _poll(awaited: list[Job[Any]]) -> None:
    if any(job.over.is_set() for job in awaited):
        st.rerun()
    job = next((job for job in awaited if job.activity), awaited[0])
    text = f"{job.activity or 'Working'}…"
    if job.kind == "run" and job.is_first_of_its_kind:
        text += " The first run after installing has to compile first."
    st.progress(min(max(job.share, 0.0), 1.0), text)
