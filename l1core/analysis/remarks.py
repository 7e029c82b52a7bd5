"""What the user should know about one list."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from l1core.data.notes import Alert, counted, quoted
from l1core.selection.lists import LONGEST

if TYPE_CHECKING:
    from l1core.analysis.selection import Selection


def remarks_on(selection: "Selection") -> Iterator[str]:
    target, length = selection.analysis.dataset.target, len(selection.features)
    if selection.no_signal:
        beyond = ", beyond the kept ones," if selection.kept else ""
        yield Alert(
            f"No signal: no column{beyond} predicts {quoted(target.name)} better than chance "
            "would, so the list is empty."
        )
    if selection.requested_features not in (None, length):
        yield Alert(
            f"No bound gives exactly {counted(selection.requested_features or 0, 'feature')}. "
            f"The nearest list has {length:,}."
        )
    if (
        selection.origin == "recommended"
        and 0.9 * LONGEST < length < selection.analysis.n_candidates
    ):
        yield (
            f"Many features each add a little, and the recommendation looks no further than "
            f"{LONGEST}. A longer list may predict better."
        )
    if not selection.converged:
        yield Alert(
            f"The fit stopped up to {selection.gap:.2g} above the least possible loss, so the "
            "list may be wrong. Use a smaller bound."
        )
    if selection.is_perfect_fit:
        cause = "The classes separate" if target.classes else "The target is fitted"
        yield Alert(
            f"{cause} perfectly on these rows at this bound, so other lists may do just as well. "
            "A smaller bound shows which features matter most."
        )
    elif selection.multiplier == 0 and selection.l1_bound > 0:
        yield "The bound does not bind: the fit is the same as with no bound."
