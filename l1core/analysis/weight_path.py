"""The path by source column: its weights, and the order in which features come and go."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from l1core.analysis.effects import signed_weights
from l1core.arrays import Floats, Ints
from l1core.data.matrix.preparation import Preparation
from l1core.progress import Progress
from l1core.selection.lists import source_weights
from l1core.selection.search import PathSearch


@dataclass(frozen=True, eq=False)
class WeightPath:
    """The optimum from bound 0 to where the fit stops improving or has over 100 features."""

    bounds: Floats
    features: tuple[str, ...]
    """Every feature that is ever listed, in order of first entry. Kept columns are not here."""
    weights: Floats
    """(bounds, features), as `weight` in `Selection.table`."""
    n_features: Ints
    loss: Floats
    multiplier: Floats
    """The equivalent glmnet λ, for standardised features and target."""
    events: pd.DataFrame
    """`feature`, `event` ('enters' or 'leaves') and its estimated `bound`, in order."""
    is_complete: bool
    """False if it was cut short past 100 features. Larger bounds can still be selected."""

    def bound_of_length(self, length: int) -> float:
        """Return a traced bound amid the first stretch with this many features, or NaN."""
        places = np.flatnonzero(self.n_features == length)
        stretch = places[places - np.arange(len(places)) == places[:1]]
        return float(self.bounds[stretch[len(stretch) // 2]]) if len(stretch) else np.nan

    def next_in_line(self, bound: float, listed: list[str]) -> pd.DataFrame:
        """Return the first entry of each unlisted feature that lies ahead of this bound."""
        passed = self.bounds[self.bounds <= bound][-1]
        ahead = (self.events["event"] == "enters") & (self.events["bound"] >= passed)
        entries: pd.DataFrame = self.events[ahead & ~self.events["feature"].isin(listed)]
        entries = entries.drop_duplicates("feature", ignore_index=True)
        return entries[["feature"]].assign(bound=entries["bound"].clip(lower=bound))


def weight_path(search: PathSearch, preparation: Preparation, progress: Progress) -> WeightPath:
    fits = search.trace(progress)
    sources, strength = source_weights(search.sample, fits)
    listed = strength > 0
    step, place = np.nonzero(listed[1:] != listed[:-1])
    order = np.lexsort((-strength[step + 1, place], step))
    step, place = step[order], place[order]
    names = np.array([preparation.sources[source] for source in sources], dtype=object)
    events = pd.DataFrame(
        {
            "feature": pd.array(names[place], dtype="str"),
            "event": np.where(listed[step + 1, place], "enters", "leaves"),
            "bound": _crossings(fits.bounds, strength, step, place),
        }
    )
    by_entry = pd.unique(place)
    weights = signed_weights(preparation, search.sample.source, fits, sources[by_entry])
    return WeightPath(
        fits.bounds,
        tuple(names[by_entry]),
        weights,
        listed.sum(axis=1),
        fits.loss,
        fits.multiplier,
        events,
        search.is_complete,
    )


def _crossings(bounds: Floats, strength: Floats, step: Ints, place: Ints) -> Floats:
    """Follow each weight's slope to zero, within the step in which it enters or leaves."""
    enters = strength[step, place] == 0
    near = step + enters
    far = np.clip(np.where(enters, near + 1, near - 1), 0, len(bounds) - 1)
    rise = strength[far, place] - strength[near, place]
    reach = (bounds[far] - bounds[near]) * strength[near, place] / np.where(rise > 0, rise, np.nan)
    low, high = bounds[step], bounds[step + 1]
    crossing = np.where(rise > 0, np.clip(bounds[near] - reach, low, high), (low + high) / 2)
    return np.where(step > 0, crossing, 0.0)
