"""Colours that colour-blind readers can tell apart, on white and on near-black alike."""

from l1core.analysis.analysis import Analysis

COLOURS = ("#2A7FC1", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8A6FD1", "#A39B2E")
"""After Okabe and Ito, with their yellow and black replaced by colours that show on both."""
ACCENT = COLOURS[0]
NEUTRAL = "#848B96"


def nth_colour(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def feature_colour(analysis: Analysis, feature: str) -> str:
    """A feature's colour in every chart, whatever the bound. It goes by order of entry."""
    entered = analysis.path.features
    return nth_colour(entered.index(feature)) if feature in entered else NEUTRAL


def faded(colour: str, opacity: float) -> str:
    """Make a colour translucent.

    >>> faded("#FF8000", 0.5)
    'rgba(255,128,0,0.5)'
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
