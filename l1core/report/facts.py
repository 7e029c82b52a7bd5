"""Where a list lies along the path, as labelled lines of plain text."""

import math

from l1core.analysis.selection import Selection
from l1core.data.notes import counted, some
from l1core.report.numbers import distinct_figures, figure

_ORIGINS = {"recommended": "recommended", "bound": "as given", "count": "for the count given"}
_MOST_EVENTS = 15


def bound_facts(selection: Selection) -> dict[str, str]:
    """Return each fact under its label, the bound first. This waits for the end of the path."""
    analysis = selection.analysis
    upcoming = selection.next_in_line.itertuples(index=False)
    facts = {
        "L1 bound": f"{figure(selection.l1_bound, 6)} ({_ORIGINS[selection.origin]})",
        "Same list": _range(*selection.bound_range),
        "Order of entry": _events(selection),
        "Next in line": ", ".join(f"{name} (near {figure(at, 2)})" for name, at in upcoming),
        "No change beyond": f"{figure(analysis.final_bound)}, where the fit stops improving",
        "Rule of thumb": _rule_of_thumb(selection),
        "glmnet λ": f"{figure(selection.multiplier, 4)} (on standardised data)",
        "Certificate": f"the loss, {figure(selection.loss, 6)}, is within {selection.gap:.1g} of "
        "the least possible",
    }
    return {label: fact for label, fact in facts.items() if fact}


def _range(low: float, high: float) -> str:
    start, end = distinct_figures(low, high)
    if math.isinf(high):
        return f"at every bound from {start} up"
    return f"only at {start}" if start == end else f"at bounds from {start} to {end}"


def _events(selection: Selection) -> str:
    """Follow the path up to the last event that made this list."""
    events, wanted = selection.analysis.path.events, set(selection.features)
    steps, present = [], set[str]()
    for name, event, bound in events.itertuples(index=False):
        if bound >= selection.l1_bound and (present == wanted or bound > 1.1 * selection.l1_bound):
            break
        present ^= {name}
        steps.append(name if event == "enters" else f"({name} leaves)")
    return some(steps, _MOST_EVENTS) if len(steps) > _MOST_EVENTS else ", ".join(steps)


def _rule_of_thumb(selection: Selection) -> str:
    analysis = selection.analysis
    path, bound = analysis.path, analysis.rule_of_thumb
    rule = f"√{analysis.n_candidates} = {figure(bound)}"
    if bound > analysis.final_bound:
        return f"{rule} lies beyond that"
    count = int(path.n_features[path.bounds.searchsorted(bound, "right") - 1])
    if bound > path.bounds[-1]:
        return f"{rule} lies beyond the bound that gives {counted(count, 'feature')}"
    return f"{rule} gives about {counted(count, 'feature')}"
