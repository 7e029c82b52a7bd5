"""The top of the page: the answer in a sentence and a few figures, or why there is none yet."""

import streamlit as st

from l1core.analysis.selection import Selection
from l1core.analysis.stability import STABLE
from l1core.dashboard.elements import bullets, plain, section
from l1core.dashboard.results import Results
from l1core.data.notes import Alert, counted, quoted
from l1core.data.target import Target
from l1core.report.numbers import figure, fixed
from l1core.report.sentences import headline

_SCORE_HELP = {
    "AUC": "The chance that a row of the class outranks a row outside it: 0.5 is guessing and 1 is "
    "perfect. It is measured on rows that played no part in choosing or fitting the list.",
    "R²": "The share of the target's variation that is explained: 0 is none and 1 is all. It is "
    "measured on rows that played no part in choosing or fitting the list.",
}
_STABLE_HELP = (
    f"Those chosen again, in the same direction, on at least {STABLE:.0%} of random halves of the "
    "rows. The others may owe their place to luck, or have a stand-in."
)
_ORIGINS = {"recommended": "recommended list", "bound": "your bound", "count": "your count"}
_WAITING = "…"


def show_header(results: Results) -> None:
    selection = results.selection
    if selection:
        results.list_has("validation")
        results.has("baselines")
    with st.container(gap=None):
        st.subheader(plain(headline(selection)) if selection else _status(results), anchor=False)
        st.caption(plain(_subject(results)))
    with section(selection is not None or results.is_training):
        if selection or results.is_training:
            _figures(results, selection)
    with st.empty():
        _alerts(results)


def _status(results: Results) -> str:
    if results.refusals:
        return "This table needs your attention" if results.table else "The file cannot be read"
    if results.is_cancelled:
        return "Cancelled"
    if results.table is None:
        return "Reading the table…"
    return (
        "Choosing the features…"
        if results.visit.is_trained
        else "Check the target, then press Train"
    )


def _subject(results: Results) -> str:
    """Say which table and which target the page is about."""
    if results.table is None:
        return "Change how it is read, or upload another." if results.refusals else "One moment."
    rows, columns = results.table.frame.shape
    parts = [results.table.name, f"{counted(rows, 'row')} × {counted(columns, 'column')}"]
    if results.dataset:
        parts.append(_task(results.dataset.target))
    if results.selection:
        parts.append(_ORIGINS[results.selection.origin])
    return " · ".join(parts)


def _task(target: Target) -> str:
    if target.task == "binary":
        negative, positive = map(quoted, target.classes)
        return f"{target.name}: {positive} (positive) against {negative}"
    return f"{target.name}: {f'{len(target.classes)} classes' if target.classes else 'a number'}"


def _figures(results: Results, selection: Selection | None) -> None:
    count = score = stable = bound = _WAITING
    name = selection.score_name if selection else "score"
    if selection:
        count, bound = f"{len(selection.features):,}", figure(selection.l1_bound, 4)
        if results.list_has("validation"):
            score = fixed(selection.score)
        if results.list_has("stability"):
            verdicts = selection.stability.table["verdict"]
            stable = f"{(verdicts == 'stable').sum():,} of {count}"
    with st.grid(4, min_column_width=100):
        st.metric("Features", count)
        st.metric(f"Held-out {name}", score, help=_SCORE_HELP.get(name))
        st.metric("Stable", stable, help=_STABLE_HELP)
        st.metric("Bound", bound)


def _alerts(results: Results) -> None:
    if any(
        job.is_first_of_its_kind and job.slot in ("analysis", "recommendation")
        for job in results.awaited
    ):
        st.info(
            "Starting the solver. The first start after installing compiles it, which takes 20 to "
            "30 seconds. Later starts are quick.",
            icon=":material/hourglass_empty:",
        )
    elif alerts := [note for note in _notes(results) if isinstance(note, Alert)]:
        st.warning(bullets(alerts), icon=":material/warning:")


def _notes(results: Results) -> list[str]:
    """All the notes that there are so far."""
    if results.selection:
        return results.selection.notes
    return [note for part in (results.table, results.dataset) if part for note in part.notes]
