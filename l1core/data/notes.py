"""Notes: the decisions made about the data, in plain words."""

from collections.abc import Iterable
from difflib import get_close_matches


class Alert(str):
    """A note that needs the user's attention."""

    __slots__ = ()


def quoted(value: object) -> str:
    """Quote a name or value of the user's on one line, cut short if it is long."""
    text = " ".join(str(value)[:200].split())
    return f"'{text}'" if len(text) <= 80 else f"'{text[:77]}...'"


def some(phrases: Iterable[str], limit: int = 5) -> str:
    """Join the first few phrases and count the rest.

    >>> some("abc"), some("abcde", limit=2)
    ('a, b and c', 'a, b and 3 more')
    """
    parts = list(phrases)
    if len(parts) > limit:
        parts[limit:] = [f"{len(parts) - limit:,} more"]
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)


def listed(values: Iterable[object], limit: int = 5) -> str:
    """Quote the first few names or values and count the rest."""
    return some(map(quoted, values), limit)


def counted(count: int, noun: str) -> str:
    """Write '1 row' or '1,200 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(wanted: object, known: Iterable[object]) -> str:
    """Write a sentence that offers the known names closest to a wrong one."""
    names = {str(name).casefold(): name for name in known}
    close = get_close_matches(str(wanted).casefold(), names, n=3)
    if close:
        return f"Did you mean {' or '.join(quoted(names[name]) for name in close)}?"
    return f"Choose from {listed(names.values(), 8)}."
