"""The Validation tab: how the list does on held-out rows, and how stable it is."""

from functools import partial

import streamlit as st

from l1core.analysis.selection import Selection
from l1core.dashboard.elements import chart, pending, plain, section, text_table
from l1core.dashboard.results import Results
from l1core.dashboard.widgets import linked
from l1core.data.notes import quoted, some
from l1core.report.charts.features import stability_chart
from l1core.report.charts.validation import confusion_chart, predicted_chart, roc_chart
from l1core.report.numbers import figure
from l1core.report.tables import score_table


def show_validation(results: Results, selection: Selection) -> None:
    is_scored = results.list_has("validation", wait=True)
    results.has("baselines", wait=True)
    with st.card("Held-out results"):
        st.caption(_how_scored(selection))
        if is_scored:
            text_table(score_table(selection), "Held-out scores of the list and of two baselines")
        else:
            pending("The scores")
    with section(is_scored):
        if is_scored and selection.analysis.dataset.target.classes:
            _classes(results, selection)
        elif is_scored:
            with st.card(
                "Predicted against actual", caption="Perfect predictions lie on the line."
            ):
                chart(predicted_chart(selection), "Held-out predictions against actual values")
    with section(bool(selection.features)):
        if selection.features:
            _stability(results, selection)
    seed = selection.analysis.settings.seed
    st.number_input(
        "Random seed",
        0,
        value=seed,
        help="It draws the folds and the halves. A sound result changes little with it.",
        width=160,
        **linked("seed", seed, lambda seed: results.visit.change(seed=seed)),
    )


def _how_scored(selection: Selection) -> str:
    protocol, group = selection.analysis.protocol, selection.analysis.dataset.group_column
    repeats = f", in {protocol.repeats} different ways" if protocol.repeats > 1 else ""
    together = f" Rows with the same {quoted(group)} stayed together." if group else ""
    redone = "a list of this length was chosen"
    if selection.origin == "recommended":
        redone = "the recommendation was made"
    return plain(
        f"The rows were split into {protocol.folds} parts{repeats}. Each part was predicted after "
        f"{redone} afresh without it.{together} ± is the spread over the parts."
    )


def _classes(results: Results, selection: Selection) -> None:
    with st.grid(2, min_column_width=340):
        with st.card("ROC curve", caption="The nearer the top left corner, the better."):
            chart(roc_chart(selection), "The ROC curve of held-out rows")
        with st.card("Confusion matrix", caption="Right calls are on the diagonal."):
            chart(confusion_chart(selection), "Held-out rows by actual and predicted class")
    if selection.threshold is not None:
        _threshold(results, selection, selection.threshold)


def _threshold(results: Results, selection: Selection, threshold: float) -> None:
    specificity, sensitivity = selection.validation.recall(threshold)
    negative, positive = map(quoted, selection.analysis.dataset.target.classes)
    why = ", its share of the rows" * (threshold == selection.analysis.threshold)
    change = partial(setattr, results.visit, "threshold")
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.number_input(
            "Threshold",
            0.0,
            1.0,
            threshold,
            0.05,
            "%.3f",
            width=160,
            **linked("threshold", threshold, change),
        )
        st.container().markdown(
            plain(
                f"A row is called {positive} above a probability of {figure(threshold)}{why}. "
                f"That finds {sensitivity:.0%} of {positive} and {specificity:.0%} of {negative}. "
                "Exported predictions use the same threshold."
            )
        )
        st.button("Reset", on_click=change, args=(None,), disabled=bool(why))


def _stability(results: Results, selection: Selection) -> None:
    caption = (
        f"The list was chosen again on {selection.analysis.protocol.subsamples} random halves of "
        "the rows. Features that come back are the ones to trust."
    )
    with st.card("Stability", caption=caption):
        if not results.list_has("stability", wait=True):
            pending("The chart")
            return
        chart(stability_chart(selection), "How often half-samples choose each feature")
        if len(often := selection.stability.often_chosen):
            shares = (f"{name} ({share:.0%})" for name, share in often.itertuples(index=False))
            st.caption(plain(f"Not listed, but often chosen: {some(shares, 10)}."))
