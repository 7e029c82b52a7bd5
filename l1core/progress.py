"""The callback through which long work reports progress and is cancelled."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and what is being done. To cancel, raise from it."""


def silent(share: float, activity: str) -> None:
    """Report nothing and never cancel."""
