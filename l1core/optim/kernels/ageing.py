"""When to rebuild the factor: once the steps that its age adds have cost as much as that would."""

from l1core.optim.kernels.columns import Columns, is_sparse, stored_cells
from l1core.optim.kernels.compiling import kernel
from l1core.optim.kernels.losses import SQUARED, Objective
from l1core.optim.kernels.state import Tally, WorkingSet

_USUAL_STEPS = 3


@kernel
def factor_is_spent(
    X: Columns, objective: Objective, working: WorkingSet, tally: Tally, steps: int
) -> bool:
    """Charge for one more step, after `steps` in this fit, and say whether to rebuild first."""
    size = tally.n_active
    active = stored_cells(X, working.column[:size])
    passes = active + stored_cells(X, working.column[: tally.n_working])
    losses, solves, overhead = 12 * objective.targets.size, size * (size + 100), 3000
    step = passes + losses + solves + overhead
    tally.work += step
    if steps >= _USUAL_STEPS and objective.loss != SQUARED:
        tally.waste += step
    # A rebuild's tiled products run several times faster than a step's passes.
    products = active * (1 + size / (2 if is_sparse(X) else 6))
    return tally.waste > products + size * solves / 12
