"""Numbers as a reader wants to see them."""

import math


def figure(value: float, digits: int = 3) -> str:
    """Write a number to a few significant digits, with an exponent only if it is extreme.

    >>> figure(0.012345), figure(12345.6), figure(999.9), figure(2e-9), figure(float("nan"))
    ('0.0123', '12,346', '1,000', '2e-09', 'n/a')
    """
    if not math.isfinite(value):
        return "n/a" if math.isnan(value) else "∞" if value > 0 else "-∞"
    short = f"{value + 0.0:.{digits}g}"
    return f"{value:,.0f}" if 10**digits <= abs(float(short)) < 1e10 else short


def signed(value: float) -> str:
    """Write a figure with its plus or minus."""
    return f"{'+' if value > 0 else ''}{figure(value)}"


def fixed(value: float, decimals: int = 3) -> str:
    """Write a number for a column of like ones, and never as minus zero."""
    return "n/a" if math.isnan(value) else f"{value:z,.{decimals}f}"


def distinct_figures(*values: float) -> list[str]:
    """Write figures with enough digits that different numbers look different.

    >>> distinct_figures(0.4011, 0.4014, 2)
    ['0.4011', '0.4014', '2']
    """
    for digits in range(3, 8):
        texts = [figure(value, digits) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def percent(share: float) -> str:
    """Write a share, or nothing if there is none."""
    return "" if math.isnan(share) else f"{share:.0%}"
