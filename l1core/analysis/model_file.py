"""model.json, format 1. docs/model-format.md describes it."""

import json
import math
import os
from typing import Any, get_args

import numpy as np

from l1core.analysis.model import Coefficients, Model
from l1core.data.choices import Task
from l1core.data.files.streams import PathOrFile
from l1core.data.matrix.preparation import Preparation
from l1core.data.notes import quoted
from l1core.errors import InputError
from l1core.paths import user_path

FORMAT = "l1core model"
FORMAT_VERSION = 1
MAX_BYTES = 50_000_000

_KEYS = "format format_version target features kept l1_bound threshold preparation refit bounded"
_PROVENANCE = {"version": str, "data": dict, "settings": dict}


def model_to_json(model: Model) -> bytes:
    """Return the contents of model.json."""
    plain = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "target": {
            "name": model.target,
            "task": model.task,
            "classes": model.classes,
            "center": model.target_center,
            "scale": model.target_scale,
        },
        "features": model.features,
        "kept": model.kept,
        "l1_bound": model.l1_bound,
        "threshold": model.threshold,
        "preparation": model.preparation.to_dict(),
    }
    for key, part in (("refit", model.refit), ("bounded", model.bounded)):
        plain[key] = {"weights": part.weights.tolist(), "intercept": part.intercept.tolist()}
    text = json.dumps(plain | model.provenance, ensure_ascii=False, allow_nan=False, indent=1)
    return f"{text}\n".encode("utf-8", "replace")


def load_model(path_or_file: PathOrFile) -> Model:
    """Load the predictor that `Selection.save` wrote, from a path, an open file or its bytes."""
    content = _read(path_or_file)
    try:
        plain = json.loads(content) if len(content) <= MAX_BYTES else None
        json.dumps(plain, ensure_ascii=False).encode()  # JSON can spell what is not Unicode.
    except (ValueError, RecursionError):
        plain = None
    if not isinstance(plain, dict) or plain.get("format") != FORMAT:
        raise InputError(
            "This is not an l1core model, or it is damaged or cut short. Choose a model.json "
            "that l1core exported."
        )
    version = plain.get("format_version")
    _expect(type(version) is int and version >= 1, "format_version")
    if version != FORMAT_VERSION:
        raise InputError(
            f"The model has format {quoted(version)}, which is newer than this l1core reads "
            f"({FORMAT_VERSION}). Upgrade l1core."
        )
    return _model_from(plain)


def _read(path_or_file: PathOrFile) -> str | bytes:
    if isinstance(path_or_file, bytes):
        return path_or_file
    try:
        if isinstance(path_or_file, str | os.PathLike):
            with user_path(path_or_file).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        if path_or_file.seekable():
            path_or_file.seek(0)
        content: str | bytes = path_or_file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        name = getattr(path_or_file, "name", path_or_file)
        raise InputError(
            f"Cannot read the model {quoted(name)}: {cause}. Check the path."
        ) from error
    return content


def _model_from(plain: dict[str, Any]) -> Model:
    _expect_keys(plain, " ".join([_KEYS, *_PROVENANCE]), "the model")
    for key, kind in _PROVENANCE.items():
        _expect(isinstance(plain[key], kind), key)
    target = _checked_target(plain["target"])
    preparation = Preparation.from_dict(plain["preparation"])
    for key in ("features", "kept"):
        _expect(isinstance(plain[key], list) and all(type(n) is str for n in plain[key]), key)
    _expect(sorted(plain["features"] + plain["kept"]) == sorted(preparation.sources), "features")
    _expect(_is_number(plain["l1_bound"]) and plain["l1_bound"] >= 0, "l1_bound")
    threshold = plain["threshold"]
    is_share = _is_number(threshold) and 0 <= threshold <= 1
    _expect(is_share if target["task"] == "binary" else threshold is None, "threshold")
    shape = (
        len(target["classes"]) if target["task"] == "multiclass" else 1,
        len(preparation.columns),
    )
    return Model(
        target["name"],
        target["task"],
        tuple(target["classes"]),
        tuple(plain["features"]),
        tuple(plain["kept"]),
        float(plain["l1_bound"]),
        threshold,
        float(target["center"]),
        float(target["scale"]),
        preparation,
        _coefficients_from(plain["refit"], *shape, "refit"),
        _coefficients_from(plain["bounded"], *shape, "bounded"),
        {key: plain[key] for key in _PROVENANCE},
    )


def _checked_target(target: Any) -> Any:
    _expect_keys(target, "name task classes center scale", "target")
    _expect(type(target["name"]) is str and target["task"] in get_args(Task), "target")
    _expect(_are_numbers([target["center"], target["scale"]], 2) and target["scale"] > 0, "target")
    classes = target["classes"]
    _expect(isinstance(classes, list), "classes")
    _expect(all(type(label) in (str, bool) or _is_number(label) for label in classes), "classes")
    _expect(len(set(classes)) == len(set(map(str, classes))) == len(classes), "classes")
    expected = {"regression": 0, "binary": 2, "multiclass": 3}[target["task"]]
    _expect(min(len(classes), 3) == expected, "classes")
    _expect(not classes or (target["center"], target["scale"]) == (0, 1), "target")
    return target


def _coefficients_from(plain: Any, outputs: int, width: int, part: str) -> Coefficients:
    _expect_keys(plain, "weights intercept", part)
    weights, intercept = plain["weights"], plain["intercept"]
    _expect(isinstance(weights, list) and len(weights) == outputs, part)
    _expect(all(_are_numbers(row, width) for row in weights), part)
    _expect(_are_numbers(intercept, outputs), part)
    return Coefficients(np.array(weights, dtype=float), np.array(intercept, dtype=float))


def _is_number(value: Any) -> bool:
    return (type(value) is float and math.isfinite(value)) or (
        type(value) is int and abs(value) < 1e308
    )


def _are_numbers(values: Any, count: int) -> bool:
    return isinstance(values, list) and len(values) == count and all(map(_is_number, values))


def _expect_keys(plain: Any, keys: str, part: str) -> None:
    _expect(isinstance(plain, dict), part)
    odd = sorted(set(plain) ^ set(keys.split()))
    _expect(not odd, odd[0] if odd else part)


def _expect(holds: bool, part: str) -> None:
    if not holds:
        raise InputError(f"The model is damaged (see {quoted(part)}). Export it again.")
