"""From a list to its predictor."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from l1core import __version__
from l1core.analysis.model import Coefficients, Model
from l1core.arrays import Floats, Ints
from l1core.data.matrix.preparation import Preparation
from l1core.selection.refit import refit_list
from l1core.selection.study import Sample

if TYPE_CHECKING:
    from l1core.analysis.selection import Selection


def build_model(selection: "Selection", listed: Ints) -> Model:
    analysis, fit = selection.analysis, selection.fit
    sample, target = analysis.sample, analysis.dataset.target
    preparation = analysis.preparation.restrict([*listed.tolist(), *analysis.dataset.kept])
    refit = refit_list(sample, listed)
    weights = refit.weights[0].copy()
    _gather_shared_levels(weights, refit.columns, sample, preparation, analysis.shared_levels)
    bounded = np.zeros_like(weights)
    _, ours, theirs = np.intersect1d(refit.columns, fit.columns, return_indices=True)
    bounded[:, ours] = fit.weights[0][:, theirs]
    return Model(
        target.name,
        target.task,
        target.classes,
        tuple(selection.features),
        tuple(selection.kept),
        selection.l1_bound,
        selection.threshold,
        sample.target_center,
        sample.target_scale,
        preparation,
        Coefficients(weights, refit.intercept[0]),
        Coefficients(bounded, fit.intercept[0]),
        _provenance(selection),
    )


def _gather_shared_levels(
    weights: Floats, columns: Ints, sample: Sample, preparation: Preparation, shared: dict[int, int]
) -> None:
    """Move a repeated level's whole effect to its first source, in place. No fitted value changes.

    The ridge spreads it over all that have the level, in parts that mean nothing alone.
    """
    rows = np.array([column.rows or 0 for column in preparation.columns])
    X, scale, source = np.asarray(sample.X), preparation.scaling.scale, preparation.source
    has_levels = np.bincount(source)[source] > 1
    holders = np.array([shared.get(column, column) for column in columns.tolist()])
    for holder in set(shared.values()):
        places = np.flatnonzero(holders == holder)
        places = places[np.argsort(has_levels[places], kind="stable")]
        for place in places[1:][has_levels[places[1:]]]:
            commonest = np.argmax(rows * (source == source[place]))
            excess = weights[:, place] - weights[:, commonest] / scale[commonest] * scale[place]
            weights[:, place] -= excess
            sign = np.sign(X[:, columns[place]] @ X[:, columns[places[0]]])
            weights[:, places[0]] += sign * excess


def _provenance(selection: "Selection") -> dict[str, Any]:
    table = selection.analysis.table
    data = {"name": table.name, "digest": table.digest, "rows": selection.rows}
    units = {name: table.unit_of(name) for name in (*selection.features, *selection.kept)}
    written = {"decimal": table.guessed.decimal, "units": units}
    return {
        "version": __version__,
        "data": data | {"labels": table.labels_name, "reading": asdict(table.options)} | written,
        "settings": selection.analysis.settings.to_dict() | {"origin": selection.origin},
    }
