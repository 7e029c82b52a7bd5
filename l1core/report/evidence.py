"""The slow pieces that a whole result needs, computed with progress."""

from l1core.analysis.selection import Selection
from l1core.progress import Progress, silent


def gather_evidence(selection: Selection, progress: Progress = silent) -> None:
    """Make ready the path with its end, the scores, their baselines and the stability."""
    selection.analysis.compute("path", progress)
    selection.compute("validation", progress)
    selection.analysis.compute("baselines", progress)
    selection.compute("stability", progress)
    selection.analysis.compute("final_bound", progress)


def gather_report_evidence(selection: Selection, progress: Progress = silent) -> None:
    """Make ready all of that, and what the report's charts compare the list with."""
    selection.analysis.compute("recommendation", progress)
    selection.analysis.compute("curves", progress)
    gather_evidence(selection, progress)
