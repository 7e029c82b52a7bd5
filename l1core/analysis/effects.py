"""Weights and refitted coefficients in the user's terms: by column, level and class."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from l1core.analysis.model import Model
from l1core.arrays import Floats, Ints
from l1core.data.matrix.preparation import Preparation
from l1core.data.matrix.rules import LevelRule, MatrixColumn, Rule
from l1core.optim.fits import Fits
from l1core.optim.scaling import to_original_units

_TYPES: dict[str, Any] = {
    "feature": "str",
    "kept": bool,
    "level": "str",
    "against": "str",
    "class": object,
    "log": bool,
    "weight": float,
    "coefficient": float,
    "per_sd": float,
}


def signed_weights(preparation: Preparation, source: Ints, fits: Fits, sources: Ints) -> Floats:
    """Return (bounds, sources): a source's one weight, or the summed size of its several."""
    table = np.zeros((len(fits.bounds), len(sources)))
    for place, index in enumerate(sources):
        weights = fits.weights[:, :, source[fits.columns] == index]
        rule = preparation.rules[index]
        if weights.shape[1:] == (1, 1) and len(rule.columns()) == 1:
            table[:, place] = weights[:, 0, 0] * (-1 if _is_reversed(rule) else 1)
        else:
            table[:, place] = np.abs(weights).sum(axis=(1, 2))
    return table


def effect_table(model: Model) -> pd.DataFrame:
    """Return one row for each feature, level and class; `Selection.effects` names the columns."""
    preparation = model.preparation
    coefficients, _ = to_original_units(
        model.refit.weights, model.refit.intercept, preparation.scaling, 0.0, model.target_scale
    )
    classes = model.classes if model.task == "multiclass" else model.classes[1:] or (None,)
    rows = []
    for name in (*model.features, *model.kept):
        index = preparation.sources.index(name)
        mine = preparation.source == index
        for output, label in enumerate(classes):
            numbers = model.bounded.weights[output, mine], coefficients[output, mine]
            terms = _terms(preparation.rules[index], *numbers, preparation.scaling.scale[mine])
            rows += [{"kept": name in model.kept, "class": label} | term for term in terms]
    table = pd.DataFrame(
        {key: pd.Series([r[key] for r in rows], dtype=t) for key, t in _TYPES.items()}
    )
    if model.task != "regression":
        with np.errstate(over="ignore"):
            table["odds_ratio"] = np.exp(table["coefficient"])
            table["odds_ratio_per_sd"] = np.exp(table["per_sd"])
    return table


def leading_effects(effects: pd.DataFrame, weights: Floats) -> pd.DataFrame:
    """Keep each feature's largest effect, under the weight of the whole feature."""
    is_single = ~effects["feature"].duplicated(keep=False)
    # Of several classes, the one that the feature points to says more than one it points from.
    size = effects["per_sd"].abs() * (1 + 1e-6 * np.sign(effects["per_sd"]))
    table: pd.DataFrame = effects.loc[size.groupby(effects["feature"], sort=False).idxmax()]
    direction = np.sign(table["weight"].where(is_single, table["coefficient"])).astype(int)
    return table.assign(weight=weights, direction=direction).reset_index(drop=True)


def _is_reversed(rule: Rule) -> bool:
    """Does the one indicator of a category with two levels mark the commoner of them?"""
    if not isinstance(rule, LevelRule) or len(columns := rule.columns()) != 1:
        return False
    return (columns[0].rows or 0) > rule.rows[0]


def _terms(rule: Rule, weights: Floats, coefficients: Floats, sd: Floats) -> list[dict[str, Any]]:
    """Describe a source's matrix columns, each level against the commonest."""
    columns: list[MatrixColumn] = rule.columns()
    if _is_reversed(rule):
        columns = [replace(columns[0], level=columns[0].against, against=columns[0].level)]
        weights, coefficients = -weights, -coefficients
    elif len(columns) > 1:
        commonest = int(np.argmax([column.rows or 0 for column in columns]))
        columns = [replace(column, against=columns[commonest].level) for column in columns]
        coefficients = coefficients - coefficients[commonest]
    return [
        {"feature": column.source, "level": column.level, "against": column.against}
        | {"log": column.log, "weight": weight, "coefficient": effect, "per_sd": effect * scale}
        for column, weight, effect, scale in zip(columns, weights, coefficients, sd, strict=True)
    ]
