"""The numbers that a methods paragraph states."""

from dataclasses import dataclass

from l1core import __version__
from l1core.analysis.stability import STABLE
from l1core.optim.convergence import DEFAULT_TOL
from l1core.selection import recommendation, signal, stand_ins
from l1core.selection.refit import RIDGE


@dataclass(frozen=True)
class Protocol:
    """How the analysis was run. docs/selection.md explains each step."""

    rows: int
    candidates: int
    """Source columns that could be selected."""
    matrix_columns: int
    groups: int | None
    folds: int
    repeats: int
    subsamples: int
    seed: int
    permutations: int = signal.PERMUTATIONS
    signal_level: float = signal.LEVEL
    rule: str = recommendation.RULE
    """What is recommended, as a phrase."""
    ridge: float = RIDGE
    stable_share: float = STABLE
    stand_in_correlation: float = stand_ins.CORRELATION
    tolerance: float = DEFAULT_TOL
    version: str = __version__
