"""Results as frames for people to read. None computes slow evidence: each shows what is ready."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from l1core.analysis.selection import Selection
from l1core.data.matrix.rules import NumberRule
from l1core.report.numbers import figure, fixed, signed

_Effect = dict[Hashable, Any]
"""A row of `Selection.effects` or `Selection.table`."""


def list_table(selection: Selection) -> pd.DataFrame:
    """Return one row a feature, the selected ones and then the kept ones.

    The columns are Feature, Direction, Weight (a number), Effect, Stability ('stable', 'fragile',
    'kept', or '' until it is ready), Chosen and Or a stand-in (shares of the half-samples, or
    NaN), and Stand-ins.
    """
    rows, stand_ins = selection.table.to_dict("records"), selection.stand_ins
    stability = _stability(selection)
    return pd.DataFrame(
        {
            "Feature": selection.table["feature"],
            "Direction": [_direction(selection, row) for row in rows],
            "Weight": selection.table["weight"],
            "Effect": [_effect_by_class(selection, row) for row in rows],
            "Stability": stability["verdict"].fillna("").mask(selection.table["kept"], "kept"),
            "Chosen": stability["same_sign"],
            "Or a stand-in": stability["with_stand_ins"],
            "Stand-ins": [
                _stand_ins(stand_ins.get(row["feature"], {}), row["copies"]) for row in rows
            ],
        }
    )


def level_table(selection: Selection) -> pd.DataFrame:
    """Return Feature, Weight and Effect for each level and class of features that have several."""
    effects = selection.effects
    several = effects[effects["feature"].duplicated(keep=False)].reset_index(drop=True)
    texts = [_effect_by_class(selection, row) for row in several.to_dict("records")]
    return pd.DataFrame(
        {"Feature": several["feature"], "Weight": several["weight"], "Effect": texts}
    )


def weight_texts(selection: Selection) -> dict[str, str]:
    """Write each feature's weight: with its sign, unless it is the summed size of several."""
    counts = selection.effects["feature"].value_counts()
    return {
        name: f"{'+' * (weight > 0 and int(counts[name]) == 1)}{fixed(weight)}"
        for name, weight in zip(selection.table["feature"], selection.table["weight"], strict=True)
    }


def effect_lines(selection: Selection, most: int) -> dict[str, list[str]]:
    """Put each feature's effects in words: one for each level and class, or only the largest."""
    effects = selection.effects[selection.effects["level"] != selection.effects["against"]]
    lines = {}
    for name, own in effects.groupby("feature", sort=False):
        room = most if len(own) <= most else most - 1
        shown = own[own["per_sd"].abs().rank(method="first", ascending=False) <= room]
        rest = [f"and {len(own) - room} smaller ones"] if len(own) > room else []
        texts = [_effect_by_class(selection, row) for row in shown.to_dict("records")]
        lines[str(name)] = texts + rest
    return lines


def score_table(selection: Selection) -> pd.DataFrame:
    """Return Model and a column a measure, as 'value ± spread', for the list and its baselines."""
    analysis, models = selection.analysis, {}
    if selection.is_ready("validation"):
        models["This list"] = selection.validation
    if analysis.is_ready("baselines"):
        nothing = "Kept columns only" if selection.kept else "No features"
        models[nothing] = analysis.baselines["no features"]
        models["All features (ridge)"] = analysis.baselines["all features"]
    rows = [
        {"Model": model}
        | {
            _capitalised(str(name)): _with_spread(name, value, spread)
            for name, value, spread in validation.measures.itertuples()
        }
        for model, validation in models.items()
    ]
    return pd.DataFrame(rows)


def comparison_table(selections: Sequence[Selection]) -> pd.DataFrame:
    """Set lists side by side, one row each, in the order of their bounds.

    The columns are Bound, Features (the count), AUC or R² (NaN until it is ready), Gained and
    Lost (against the row above; all of the first row's features are gained), and List.
    """
    rows, before = [], list[str]()
    for selection in sorted(selections, key=lambda selection: selection.l1_bound):
        features = selection.features
        rows.append(
            {
                "Bound": selection.l1_bound,
                "Features": len(features),
                selection.score_name: (
                    selection.score if selection.is_ready("validation") else math.nan
                ),
                "Gained": ", ".join(name for name in features if name not in before),
                "Lost": ", ".join(name for name in before if name not in features),
                "List": ", ".join(features),
            }
        )
        before = features
    return pd.DataFrame(rows)


def _stability(selection: Selection) -> pd.DataFrame:
    """Return the stability table with the rows of `Selection.table`, empty where unknown."""
    if selection.is_ready("stability"):
        return selection.stability.table.reindex(selection.table.index)
    unknown = {"verdict": None, "same_sign": math.nan, "with_stand_ins": math.nan}
    return pd.DataFrame(unknown, index=selection.table.index)


def _direction(selection: Selection, row: _Effect) -> str:
    word = {1: "raises", 0: "", -1: "lowers"}[row["direction"]]
    if not pd.isna(row["level"]):
        word = f"{row['level']} {word}"
    is_multiclass = selection.analysis.dataset.target.task == "multiclass"
    return f"{word} {_class_name(row['class'])}" if is_multiclass else word


def _class_name(label: object) -> str:
    return str(label) if any(map(str.isalpha, str(label))) else f"class {label}"


def _effect(selection: Selection, row: _Effect) -> str:
    """Put a coefficient of the refit in words, such as 'odds ×1.31 per 0.01 units'."""
    if row["level"] == row["against"]:
        return f"{row['level']} is the reference"
    if not pd.isna(row["level"]):
        if abs(row["per_sd"]) < 1e-9 and (holder := _holder_of_level(selection, row)):
            return f"{row['level']} is counted under {holder}"
        step, per = 1.0, f"for {row['level']} vs {row['against']}"
    elif row["log"]:
        step, per = math.log(2), "per doubling"
    else:
        step = _round_step(selection.analysis.dataset.values(row["feature"]))
        unit = "day" if _is_date(selection, row["feature"]) else "unit"
        per = f"per {unit}" if step == 1 else f"per {figure(step)} {unit}s"
    change = row["coefficient"] * step
    if selection.analysis.dataset.target.task == "regression":
        return f"{signed(change)} {per}"
    with np.errstate(over="ignore"):
        return f"odds ×{figure(float(np.exp(change)))} {per}"


def _effect_by_class(selection: Selection, row: _Effect) -> str:
    is_multiclass = selection.analysis.dataset.target.task == "multiclass"
    return f"{_class_name(row['class'])}: " * is_multiclass + _effect(selection, row)


def _holder_of_level(selection: Selection, row: _Effect) -> str | None:
    """Name the feature that carries the effect of a level which marks the very same rows."""
    columns, shared = selection.analysis.preparation.columns, selection.analysis.shared_levels
    group_of = {
        (columns[place].source, columns[place].level): shared.get(place, place)
        for place in {*shared, *shared.values()}
    }
    if (group := group_of.get((row["feature"], row["level"]))) is None:
        return None
    alike = {feature for (feature, _), its_group in group_of.items() if its_group == group}
    sources = selection.model.preparation.sources
    sizes = np.bincount(selection.model.preparation.source)
    # As the refit does: a feature with one column takes the effect, or else the first.
    holder = min(
        alike & {*sources}, key=lambda name: (sizes[sources.index(name)] > 1, sources.index(name))
    )
    return None if holder == row["feature"] else holder


def _is_date(selection: Selection, feature: str) -> bool:
    preparation = selection.model.preparation
    rule = preparation.rules[preparation.sources.index(feature)]
    return isinstance(rule, NumberRule) and rule.date_format is not None


def _round_step(values: pd.Series) -> float:
    """Return a power of ten by which the values commonly differ, as one unit may be far off."""
    present = values.dropna().to_numpy(float)
    step = 10.0 ** math.floor(math.log10(2 * present.std() or 1))
    return max(step, 1.0) if (present == present.round()).all() else step


def _stand_ins(correlations: dict[str, float], copies: tuple[str, ...]) -> str:
    near = [f"{name} ({fixed(correlation, 2)})" for name, correlation in correlations.items()]
    return ", ".join([*(f"{name} (copy)" for name in copies), *near])


def _with_spread(measure: str, value: float, spread: float) -> str:
    if measure == "RMSE":  # The only measure in the target's units, and so of any size.
        return f"{figure(value)} ± {figure(spread, 2)}"
    return f"{fixed(value)} ± {fixed(spread)}"


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:]
