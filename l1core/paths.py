"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """Expand a leading ~. Unlike pathlib's way, this leaves a name such as ~$book.xlsx alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
