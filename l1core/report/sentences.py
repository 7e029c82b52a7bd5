"""The answer and the method, in plain text that holds users' names as they were typed."""

from collections.abc import Iterator

from l1core.analysis.selection import Selection
from l1core.data.notes import counted, some
from l1core.data.numerals import spell
from l1core.data.target import Target
from l1core.report.numbers import figure, fixed

_BARE_ANSWERS = {"yes", "true", "false", "positive", "negative", "pos", "neg", "none", "other"}


def outcome(target: Target) -> str:
    """Name what is predicted: the column, or its positive class, or both if that says little."""
    name = f"column {target.name}" if target.name.isdigit() else target.name
    if target.task != "binary":
        return name
    label = str(target.positive)
    speaks = sum(map(str.isalpha, label)) >= 3 and label.casefold() not in _BARE_ANSWERS
    return label if speaks else f"{name} = {label}"


def headline(selection: Selection) -> str:
    """Give the answer in one sentence. It never computes: it quotes the scores that are ready."""
    analysis, count = selection.analysis, len(selection.features)
    total, predicted = analysis.n_candidates, outcome(analysis.dataset.target)
    kept = some(selection.kept, 3)
    if selection.no_signal:
        subject = "the only feature does not predict"
        if total > 1:
            subject = f"none of the {total:,} features predicts"
        beyond = f" beyond {kept}," if kept else ""
        return f"No signal:{beyond} {subject} {predicted} better than chance."
    if not count:
        rest = f", so {predicted} is predicted from {kept} alone" if kept else ""
        return f"No feature is selected at the bound {figure(selection.l1_bound)}{rest}."
    subject = f"{count:,} of {total:,} features"
    if count == total:
        subject = {1: "The only feature", 2: "Both features"}.get(total, f"All {total:,} features")
    subject += f", together with {kept}," if kept else ""
    if not selection.is_ready("validation"):
        return f"{subject} {'is' if count == 1 else 'are'} selected to predict {predicted}."
    return f"{subject} predict{'s' * (count == 1)} {predicted}{_scored(selection)}."


def _scored(selection: Selection) -> str:
    analysis, name, scores = selection.analysis, selection.score_name, [selection.score]
    total = analysis.n_candidates
    if analysis.is_ready("baselines") and len(selection.features) < total:
        scores.append(analysis.baselines["all features"].score)
    # Two decimals would pass a merely excellent score off as a perfect one.
    decimals = 3 if any(0.995 <= score < 1 for score in scores) else 2
    ours, *theirs = (fixed(score, decimals) for score in scores)
    is_chance = selection.score <= (0.5 if analysis.dataset.target.classes else 0)
    phrase = f" no better than chance ({name} {ours})" if is_chance else f" with {name} {ours}"
    return phrase + "".join(f", against {score} with all {total:,}" for score in theirs)


def methods_paragraph(selection: Selection) -> str:
    """Describe how this list was found and judged, in words fit for a paper. It is quick."""
    steps = (_data, _preparation, _fit, _choice, _refit, _validation, _stability)
    return " ".join(sentence for step in steps for sentence in step(selection))


def _data(selection: Selection) -> Iterator[str]:
    protocol, target = selection.analysis.protocol, selection.analysis.dataset.target
    kind = "numeric" if not target.classes else f"{len(target.classes)} classes"
    if target.task == "binary":
        kind = f"{target.positive}, n = {int(target.values.sum()):,}, against {target.classes[0]}"
    subjects = f" from {protocol.groups:,} subjects" if protocol.groups else ""
    yield (
        f"Predictors of {target.name} ({kind}) were selected among "
        f"{counted(protocol.candidates, 'candidate feature')} in {protocol.rows:,} "
        f"observations{subjects}, using l1core {protocol.version}."
    )
    if codes := selection.analysis.dataset.missing_codes:
        yield f"Where {some(map(spell, codes))} appeared as a code, the value counted as missing."
    if left_out := len(selection.analysis.table.frame) - protocol.rows:
        yield f"The analysis left out {counted(left_out, 'observation')} with no value to predict."


def _preparation(selection: Selection) -> Iterator[str]:
    analysis = selection.analysis
    columns, steps = analysis.preparation.columns, []
    if logged := [column.source for column in columns if column.log]:
        steps.append(f"a log scale was used for {some(logged)}")
    if any(column.level is None for column in columns):
        steps.append("any missing numbers were replaced by the median")
    if any(column.level is not None for column in columns):
        steps.append("categories were coded as indicators (rare levels pooled, missing as a level)")
    scaled = "all features" if analysis.dataset.target.classes else "all features and the target"
    text = some([*steps, f"{scaled} were standardised"])
    yield f"{text[0].upper()}{text[1:]}."


def _fit(selection: Selection) -> Iterator[str]:
    model = {
        "binary": "logistic regression",
        "multiclass": "multinomial logistic regression",
        "regression": "least-squares linear regression",
    }[selection.analysis.dataset.target.task]
    free = some(["the intercept", *selection.kept], 10)
    yield (
        f"A {model} was fitted with the L1 norm of its weights bounded by "
        f"{figure(selection.l1_bound, 4)} (the constrained form of the lasso, equivalent to "
        f"λ = {figure(selection.multiplier)}), leaving {free} unconstrained."
    )
    if selection.converged:
        yield (
            "The loss was certified to exceed its minimum by at most "
            f"{selection.analysis.protocol.tolerance:g} times that of the intercept-only model."
        )
    else:
        yield f"The fit did not converge: its loss may exceed the minimum by {selection.gap:.2g}."


def _choice(selection: Selection) -> Iterator[str]:
    protocol, count = selection.analysis.protocol, len(selection.features)
    test = (
        "a permutation test of the largest gradients at zero weights (up to "
        f"{protocol.permutations} permutations, at the {protocol.signal_level:.0%} level)"
    )
    if selection.origin == "bound":
        yield "The bound was set by the analyst."
    elif selection.origin == "count":
        wanted = counted(selection.requested_features or 0, "feature")
        yield f"The bound was searched for to give {wanted}, a number set by the analyst."
    elif selection.no_signal:
        yield f"To be recommended, a list had to pass {test} and to lower the held-out loss."
    else:
        yield (
            f"After {test} had shown signal, the lists along the path of bounds were compared by "
            f"cross-validating their refits, and the bound was chosen to give {protocol.rule}."
        )
    yield f"This selected {counted(count, 'feature') if count else 'no feature'}."


def _refit(selection: Selection) -> Iterator[str]:
    yield (
        "Coefficients and predictions come from a refit on the listed features without the bound "
        f"(ridge penalty {selection.analysis.protocol.ridge:g} on the summed loss); they are not "
        "adjusted for selection, and no p-values are given."
    )


def _validation(selection: Selection) -> Iterator[str]:
    protocol, classes = selection.analysis.protocol, selection.analysis.dataset.target.classes
    repeated = f", repeated {protocol.repeats} times" if protocol.repeats > 1 else ""
    grouped = ", keeping each subject's observations together" if protocol.groups else ""
    relearned = "the selection of a list of the same length"
    if selection.origin == "recommended":
        relearned = "the whole choice of the list (nested cross-validation)"
    yield (
        f"Performance was estimated by stratified {protocol.folds}-fold cross-validation"
        f"{repeated}{grouped} (seed {protocol.seed}), with the preparation, {relearned} and the "
        "refit redone within each training set, and was compared with a tuned ridge model on all "
        "features."
    )
    if classes:
        averaged = "folds" if len(classes) == 2 else "folds and classes (each against the rest)"
        yield f"AUC was averaged over {averaged}."
    else:
        yield "R² was computed from the pooled held-out predictions."
    if (threshold := selection.threshold) is not None:
        why = ", its share of the observations" * (threshold == selection.analysis.threshold)
        yield f"The positive class was predicted above a probability of {figure(threshold)}{why}."


def _stability(selection: Selection) -> Iterator[str]:
    if not selection.features:
        return
    protocol = selection.analysis.protocol
    yield (
        f"Stability was assessed on {protocol.subsamples} complementary half-samples"
        f"{' of subjects' if protocol.groups else ''} at the same list length, a feature being "
        f"called stable if it was chosen with the same sign in at least "
        f"{protocol.stable_share:.0%} of them."
    )
    yield (
        f"Features with an absolute correlation of at least {protocol.stand_in_correlation:g} "
        "with a selected one were considered its stand-ins."
    )
