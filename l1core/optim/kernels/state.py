"""Everything that the Newton solver remembers between steps and between bounds."""

from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from l1core.arrays import Bools, Floats, Ints
from l1core.optim.kernels.columns import Columns
from l1core.optim.kernels.losses import Curvature, Objective
from l1core.optim.kernels.vectors import TILE

MEMORY = 6
"""How many recent steps correct the factor's ageing Hessian."""
REFERENCES = 4
"""How many past residuals are kept to estimate the gradient outside the working set."""


class Tally(Protocol):
    """The solver's numbers: one NumPy record, which kernels change in place."""

    n_free: int
    n_active: int
    n_working: int
    room: int
    """How many rows the factor's array can hold."""
    largest_norm: float
    largest_share: float
    loss: float
    ridge: float
    multiplier: float
    reached: float
    """The bound last solved."""
    steepest: float
    """The largest gradient at that bound."""
    fall: float
    """The share by which `steepest` fell on the way there."""
    trace: float
    """The total curvature when the factor was built."""
    softening: float
    """`trace` over the total curvature now."""
    waste: float
    """The work lost to an ageing factor, in multiplications; infinite if it is unusable."""
    first_step: int
    n_steps: int
    """Steps first_step to n_steps, and at most MEMORY of them, are remembered."""
    last_join: int
    """The step at which a coordinate last became active."""
    n_reads: int
    """Columns read one by one since the last reference."""
    work: float
    """Multiplications in this call; zero until the first."""

    def __getitem__(self, name: str) -> Any:
        """Python, unlike compiled code, reaches the fields by name."""

    def __setitem__(self, name: str, value: float) -> None: ...


class WorkingSet(NamedTuple):
    """The (column, output) coordinates in play: the free ones, the other active ones, the rest.

    Active coordinates stand in the order of the factor's rows. Free ones, the intercepts and
    kept columns, have sign 0.
    """

    column: Ints
    output: Ints
    table: Floats
    """Holds each field below as a row, so that a coordinate moves as a whole."""
    weight: Floats
    gradient: Floats
    sign: Floats
    target: Floats
    """Where the step in hand would take the weight."""
    since: Floats
    """The first step for which the gradient's change is known."""
    anchor: Floats
    """The gradient at the last bound."""
    trend: Floats
    """The gradient's change for each unit of bound, on the way there."""
    moves: Floats
    responses: Floats
    """The gradient's change over each of `moves`."""


class Screen(NamedTuple):
    """What is known of the gradient outside the working set."""

    references: Floats
    """(outputs, REFERENCES, rows + features): orthonormal residuals, each with its gradient."""
    outside: Bools
    doubtful: Bools
    doubtful_words: Ints
    """The same flags, eight at a time."""
    every_column: Ints


class Scratch(NamedTuple):
    vectors: Floats
    """Five vectors, as long as there are coordinates."""
    indices: Ints
    """Two such vectors."""
    ends: Ints
    """One more than there are outputs."""
    rows: Floats
    """Two vectors, as long as there are rows."""
    panel: Floats
    products: Floats
    mixing: Floats
    """Three numbers for each remembered step."""


class Hessian(NamedTuple):
    curvature: Curvature
    factor: Floats


class State(NamedTuple):
    X: Columns
    objective: Objective
    residuals: Floats
    working: WorkingSet
    hessian: Hessian
    free_hessian: Hessian
    """The free coordinates' own, which the gap needs afresh."""
    screen: Screen
    scratch: Scratch
    log: Floats
    """The L1 norm, count of non-zeros and loss after each step. If it fills, the solver stops."""
    tally: Tally


_TALLY = np.dtype(list(Tally.__annotations__.items()))


def allocate_factor(rows: int) -> Floats:
    return np.empty(rows * (rows + 1) // 2)


def allocate_state(X: Columns, objective: Objective, n_free: int, room: int) -> State:
    """Make a state with an empty working set. Memory is only spent as it is used."""
    shape = outputs, rows = objective.targets.shape
    features = len(X.norms) - 1
    most = (features + 1) * outputs + 8
    table = np.empty((7 + 2 * MEMORY, most))
    column, output = np.empty((2, most), np.int64)
    fields = [*table[:7], table[7 : 7 + MEMORY], table[7 + MEMORY :]]
    working = WorkingSet(column, output, table, *fields)
    curvatures = np.empty((4, *shape))
    words = np.zeros(features // 8 + 1, np.int64)
    screen = Screen(
        np.zeros((outputs, REFERENCES, rows + features)),
        np.ones((outputs, features), bool),
        words.view(bool),
        words,
        np.arange(features),
    )
    scratch = Scratch(
        np.empty((5, most)),
        np.empty((2, most), np.int64),
        np.empty(outputs + 1, np.int64),
        np.empty((2, rows)),
        np.zeros(TILE * rows),
        np.empty((most, TILE)),
        np.empty((3, MEMORY)),
    )
    tally = np.zeros(1, _TALLY)[0]
    tally["room"], tally["waste"] = room, np.inf
    tally["largest_norm"], tally["largest_share"] = (
        X.norms[:-1].max(initial=0.0),
        objective.shares.max(),
    )
    return State(
        X,
        objective,
        np.empty(shape),
        working,
        Hessian(Curvature(*curvatures[:2]), allocate_factor(room)),
        Hessian(Curvature(*curvatures[2:]), allocate_factor(n_free)),
        screen,
        scratch,
        np.empty((0, 3)),
        cast(Tally, tally),
    )
