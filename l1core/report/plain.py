"""A whole result as plain values, for strict JSON."""

import math
from typing import Any

import numpy as np
import pandas as pd

from l1core import __version__
from l1core.analysis.selection import Selection
from l1core.data.notes import Alert
from l1core.report.records import feature_records
from l1core.report.sentences import headline


def plain_result(selection: Selection) -> dict[str, Any]:
    """Return what `l1core select --json` prints. A number that is not finite becomes None."""
    analysis, target = selection.analysis, selection.analysis.dataset.target
    result = {
        "features": selection.features,
        "kept": selection.kept,
        "l1_bound": selection.l1_bound,
        "origin": selection.origin,
        "score": selection.score,
        "score_name": selection.score_name,
        "measures": selection.validation.measures.to_dict("index"),
        "baselines": {
            name: each.measures.to_dict("index") for name, each in analysis.baselines.items()
        },
        "headline": headline(selection),
        "no_signal": selection.no_signal,
        "rows": selection.rows,
        "candidates": analysis.n_candidates,
        "target": target.name,
        "task": target.task,
        "classes": target.classes,
        "positive": target.positive,
        "threshold": selection.threshold,
        "confusion": selection.validation.confusion().to_numpy() if target.classes else None,
        "groups": analysis.dataset.group_column,
        "table": feature_records(selection),
        "effects": selection.effects,
        "often_chosen": selection.stability.often_chosen,
        **_path(selection),
        "set_aside": selection.set_aside,
        "notes": selection.notes,
        "warnings": [note for note in selection.notes if isinstance(note, Alert)],
        "version": __version__,
    }
    return {key: _plain(value) for key, value in result.items()}


def _path(selection: Selection) -> dict[str, Any]:
    return {
        "bound_range": selection.bound_range,
        "next_in_line": selection.next_in_line,
        "events": selection.analysis.path.events,
        "final_bound": selection.analysis.final_bound,
        "rule_of_thumb": selection.analysis.rule_of_thumb,
        "glmnet_lambda": selection.multiplier,
        "loss": selection.loss,
        "gap": selection.gap,
        "converged": selection.converged,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    elif isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
