"""How often a list's features come back on halves of the rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from l1core.arrays import Ints
from l1core.optim.fits import Fits
from l1core.selection.stability import Subsamples
from l1core.selection.stand_ins import StandIn
from l1core.selection.study import Sample

STABLE = 0.6
"""A stable feature is chosen, with the same sign, in at least this share of the halves."""
OFTEN = 0.4


@dataclass(frozen=True, eq=False)
class Stability:
    """Shares of the half-samples whose list, of the same length, has a feature."""

    table: pd.DataFrame
    """In the list's order: `feature`, `chosen`, `same_sign` (chosen, and in the same direction),
    `with_stand_ins` (it or a stand-in is chosen) and `verdict` ('stable' or 'fragile')."""
    often_chosen: pd.DataFrame
    """Unlisted features in at least 40% of the halves: `feature` and `chosen`, commonest first."""
    subsamples: int


def stability_of(
    subsamples: Subsamples,
    sample: Sample,
    fit: Fits,
    listed: Ints,
    stand_ins: list[list[StandIn]],
    names: tuple[str, ...],
) -> Stability:
    chosen = subsamples.chosen(len(listed))
    agreement = subsamples.agreement(len(listed), sample.term[fit.columns], fit.weights[0])
    opposed = agreement @ (sample.source[fit.columns, None] == listed) < 0
    replaced = np.zeros_like(opposed)
    for place, others in enumerate(stand_ins):
        replaced[:, place] = chosen[:, [other.source for other in others]].any(axis=1)
    count = max(len(chosen), 1)
    share = chosen.sum(axis=0) / count
    same_sign = (chosen[:, listed] & ~opposed).sum(axis=0) / count
    table = {
        "feature": pd.array([names[source] for source in listed], dtype="str"),
        "chosen": share[listed],
        "same_sign": same_sign,
        "with_stand_ins": (chosen[:, listed] | replaced).sum(axis=0) / count,
        "verdict": np.where(same_sign >= STABLE, "stable", "fragile"),
    }
    often = np.setdiff1d(np.flatnonzero(share >= OFTEN), listed)
    often = often[np.argsort(-share[often], kind="stable")]
    unlisted = {"feature": pd.array([names[s] for s in often], dtype="str"), "chosen": share[often]}
    return Stability(pd.DataFrame(table), pd.DataFrame(unlisted), len(chosen))
