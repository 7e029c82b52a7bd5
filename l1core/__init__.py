"""Which few columns of a table matter, and how far to trust that list."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from l1core.errors import InputError as InputError

__version__ = "0.1.0"

# Names load on first use, so that `l1core --help` does not wait for numba or scikit-learn.
_HOMES = {
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'l1core' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"l1core.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
