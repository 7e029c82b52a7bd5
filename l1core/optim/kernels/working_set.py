"""Moving coordinates into, within and out of the working set, and taking its measure."""

from l1core.optim.kernels.compiling import kernel
from l1core.optim.kernels.state import Tally, WorkingSet


@kernel
def append(working: WorkingSet, tally: Tally, column: int, output: int, gradient: float) -> None:
    at = tally.n_working
    for field in range(len(working.table)):
        working.table[field, at] = 0.0
    working.column[at], working.output[at] = column, output
    working.gradient[at] = working.anchor[at] = gradient
    working.since[at] = tally.n_steps
    tally.n_working += 1


@kernel
def swap(working: WorkingSet, a: int, b: int) -> None:
    column, output, table = working.column, working.output, working.table
    column[a], column[b] = column[b], column[a]
    output[a], output[b] = output[b], output[a]
    for field in range(len(table)):
        table[field, a], table[field, b] = table[field, b], table[field, a]


@kernel
def deactivate(working: WorkingSet, tally: Tally, at: int) -> None:
    """Move an active coordinate just past the others, which keep their order."""
    tally.n_active -= 1
    for position in range(at, tally.n_active):
        swap(working, position, position + 1)


@kernel
def l1_norm(working: WorkingSet, tally: Tally) -> float:
    norm = 0.0
    for i in range(tally.n_free, tally.n_working):
        norm += abs(working.weight[i])
    return norm


@kernel
def count_non_zeros(working: WorkingSet, first: int, stop: int) -> int:
    count = 0
    for i in range(first, stop):
        count += working.weight[i] != 0
    return count
