"""Plain text that says how to read each part of a result."""

from l1core.analysis.selection import Selection
from l1core.data.notes import counted, some
from l1core.report.numbers import figure
from l1core.report.sentences import outcome


def data_line(selection: Selection) -> str:
    """Say what was analysed."""
    analysis = selection.analysis
    target, subjects = analysis.dataset.target, analysis.protocol.groups
    kind = f"{len(target.classes)} classes" if target.classes else "a number"
    if target.task == "binary":
        kind = f"{target.positive} (positive) against {target.classes[0]}"
    rows = counted(selection.rows, "row") + (f" of {subjects:,} subjects" if subjects else "")
    return f"{analysis.table.name}, {rows}. Target {target.name}: {kind}."


def effect_heading(selection: Selection) -> str:
    """Name the outcome beside every sign and odds ratio."""
    return f"Effect on {outcome(selection.analysis.dataset.target)}"


def list_caption(selection: Selection) -> str:
    """Explain the list's columns."""
    parts = ["Weights are standardised, and effects are the refit's, in the data's units."]
    if selection.effects["feature"].duplicated().any():
        parts.append("A weight with no sign is the summed size over levels or classes.")
    if selection.analysis.dataset.target.task == "multiclass":
        parts.append("A class's odds are against the average class.")
    if selection.features:
        parts.append(
            f"Stability is the share of {selection.stability.subsamples} half-samples that choose "
            "the feature with the same sign."
        )
    return " ".join(parts)


def often_chosen(selection: Selection) -> str:
    """Name the unlisted features that half-samples often choose, if there are any."""
    others = selection.stability.often_chosen.itertuples(index=False)
    names = some((f"{name} ({share:.0%})" for name, share in others), 8)
    return names and f"Not listed, but often chosen: {names}."


def score_caption(selection: Selection) -> str:
    """Say where the scores come from."""
    protocol, lengths = selection.analysis.protocol, selection.validation.fold_lengths
    rounds = f"{protocol.repeats} × " if protocol.repeats > 1 else ""
    choice = "its own list of this length"
    if lengths is not None:
        span = " to ".join(map(str, sorted({lengths.min(), lengths.max()})))
        choice = f"its own list and its length ({span})"
    return f"Mean ± standard deviation over {rounds}{protocol.folds} folds. Each chose {choice}."


def threshold_caption(selection: Selection) -> str:
    """Say how a probability becomes a class."""
    if selection.threshold is None:
        return "Each held-out row is called its likeliest class."
    positive = selection.analysis.dataset.target.positive
    why = ", that class's share of the rows" * (selection.threshold == selection.analysis.threshold)
    return (
        f"A held-out row is called {positive} above the threshold "
        f"{figure(selection.threshold)}{why}."
    )
