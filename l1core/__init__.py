"""Which few columns of a table matter, and how far to trust that list."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l1core.analysis.analysis import Analysis as Analysis
    from l1core.analysis.model import Model as Model
    from l1core.analysis.model_file import load_model as load_model
    from l1core.analysis.select_features import select_features as select_features
    from l1core.analysis.selection import Selection as Selection
    from l1core.analysis.settings import Settings as Settings
    from l1core.data.reading import read_table as read_table
    from l1core.data.table import Table as Table
    from l1core.errors import InputError as InputError
    from l1core.estimators import L1BallLogisticRegression as L1BallLogisticRegression
    from l1core.estimators import L1BallRegression as L1BallRegression
    from l1core.optim.path import BoundPath as BoundPath
    from l1core.optim.path import l1_ball_path as l1_ball_path
    from l1core.optim.projected_gradient import train_with_monitoring as train_with_monitoring
    from l1core.optim.projection import l1_ball_projection as l1_ball_projection
    from l1core.selector import L1BallSelector as L1BallSelector

__version__ = "0.1.0"

# Names load on first use, so that `l1core --help` does not wait for numba or scikit-learn.
_HOMES = {
    "InputError": "errors",
    "L1BallLogisticRegression": "estimators",
    "L1BallRegression": "estimators",
    "Table": "data.table",
    "read_table": "data.reading",
    "BoundPath": "optim.path",
    "l1_ball_path": "optim.path",
    "l1_ball_projection": "optim.projection",
    "train_with_monitoring": "optim.projected_gradient",
    "Analysis": "analysis.analysis",
    "Model": "analysis.model",
    "load_model": "analysis.model_file",
    "select_features": "analysis.select_features",
    "Selection": "analysis.selection",
    "Settings": "analysis.settings",
    "L1BallSelector": "selector",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'l1core' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"l1core.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
