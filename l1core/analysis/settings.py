"""Everything that an analysis depends on besides the table."""

from dataclasses import dataclass, field, fields
from typing import Any

from l1core.data.choices import Choices
from l1core.errors import InputError
from l1core.selection.requests import checked_count


@dataclass(frozen=True)
class Settings(Choices):
    """The choices about the data, and how to resample it. Equal settings give equal results.

    The bound is not here: one `Analysis` serves them all.
    """

    seed: int = 0
    subsamples: int | None = None
    """Half-samples for stability, drawn in pairs: by default 100, or 20 past 100,000 rows."""
    n_jobs: int = field(default=-1, compare=False)
    """Threads for folds and subsamples; -1 for one a core."""
    scheduler: str | None = field(default=None, compare=False)
    """The address of a Dask scheduler to run them on instead."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, least in (("seed", 0), ("n_jobs", -1)):
            object.__setattr__(self, name, checked_count(getattr(self, name), name, least))
        if self.subsamples is not None:
            object.__setattr__(self, "subsamples", checked_count(self.subsamples, "subsamples", 2))
        if (self.subsamples or 0) % 2:
            raise InputError("Subsamples come in complementary pairs. Give an even number.")
        if self.n_jobs == 0:
            raise InputError("n_jobs is 0. Give a number of threads, or -1 for one a core.")

    def to_dict(self) -> dict[str, Any]:
        """Return the settings that bear on results, as plain JSON values."""
        plain = {f.name: getattr(self, f.name) for f in fields(self) if f.compare}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in plain.items()}
