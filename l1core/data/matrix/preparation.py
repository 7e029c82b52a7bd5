"""What was learned from the training rows, to be applied to new ones."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from l1core.arrays import Floats, Ints
from l1core.data.cleaning import clean_frame, column_names
from l1core.data.dates import FORMATS
from l1core.data.matrix.rules import LevelRule, MatrixColumn, NumberRule, Rule
from l1core.data.notes import counted, listed, quoted
from l1core.data.numerals import label_key
from l1core.data.table import Table
from l1core.errors import InputError
from l1core.optim.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Preparation:
    """One rule a source, and the scaling of the matrix that they make."""

    rules: tuple[Rule, ...]
    scaling: Scaling

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The names of the columns that new rows must have."""
        return tuple(rule.name for rule in self.rules)

    @cached_property
    def columns(self) -> tuple[MatrixColumn, ...]:
        """What each matrix column is. Those of one source stand together, in source order."""
        return tuple(column for rule in self.rules for column in rule.columns())

    @cached_property
    def source(self) -> Ints:
        """Each matrix column's position in `sources`."""
        places = {name: place for place, name in enumerate(self.sources)}
        return np.array([places[column.source] for column in self.columns], dtype=np.int64)

    def restrict(self, sources: Iterable[str | int]) -> "Preparation":
        """Keep some sources, given by name or position. Their matrix columns keep their order."""
        wanted = sorted({self.sources.index(s) if isinstance(s, str) else s for s in sources})
        kept = np.isin(self.source, wanted)
        scaling = Scaling(self.scaling.center[kept], self.scaling.scale[kept])
        return Preparation(tuple(self.rules[place] for place in wanted), scaling)

    def transform(self, data: pd.DataFrame | Table, notes: list[str] | None = None) -> Floats:
        """Return the standardised matrix of new rows, whose columns are matched by name.

        What had to be filled in or pooled is added to `notes`.
        """
        if isinstance(data, Table):
            found = self._matched(data.frame.columns.tolist())
            frame = data.as_read(found)
        else:
            data = data.set_axis(column_names(data.columns)[0], axis=1)
            found = self._matched(data.columns.tolist())
            cleaned, strays, _, _ = clean_frame(data[found])
            frame = Table(cleaned, (), "", "", strays=strays).as_read(found)
        matrix = np.empty((len(frame), len(self.columns)), order="F")
        start = 0
        notes = [] if notes is None else notes
        for rule, name in zip(self.rules, found, strict=True):
            if isinstance(rule, NumberRule):
                usual = self.scaling.center[start], self.scaling.scale[start]
                part = rule.apply(frame[name], notes, *usual)
            else:
                part = rule.apply(frame[name], notes)
            matrix[:, start : start + part.shape[1]] = part
            start += part.shape[1]
        return self.scaling.apply(matrix)

    def _matched(self, present: list[str]) -> list[str]:
        """Find each source by its name, or else by a name that differs in case or spacing only."""
        found = dict(zip(present, present, strict=True))
        if absent := [name for name in self.sources if name not in found]:
            needed = set(self.sources)
            loose = {label_key(name): name for name in present if name not in needed}
            found |= {n: loose.pop(label_key(n)) for n in absent if label_key(n) in loose}
        if absent := [name for name in absent if name not in found]:
            raise InputError(
                f"The new table lacks {counted(len(absent), 'column')} that the model needs: "
                f"{listed(absent, 20)}. Its columns are {listed(present)}."
            )
        return [found[name] for name in self.sources]

    def to_dict(self) -> dict[str, Any]:
        """Return plain JSON values."""
        sources = [
            {"kind": "number" if isinstance(rule, NumberRule) else "category"}
            | {key: list(v) if isinstance(v, tuple) else v for key, v in asdict(rule).items()}
            for rule in self.rules
        ]
        center, scale = self.scaling.center.tolist(), self.scaling.scale.tolist()
        return {"sources": sources, "center": center, "scale": scale}

    @classmethod
    def from_dict(cls, plain: Any) -> "Preparation":
        """Rebuild what `to_dict` returned, and refuse anything else."""
        _expect(
            isinstance(plain, dict) and set(plain) == {"sources", "center", "scale"}, "its keys"
        )
        _expect(isinstance(plain["sources"], list), "its sources")
        rules = tuple(map(_rule_from, plain["sources"]))
        _expect(len({rule.name for rule in rules}) == len(rules), "a repeated source")
        width = sum(len(rule.columns()) for rule in rules)
        for key in ("center", "scale"):
            _expect(_list_of(plain[key], _is_number) and len(plain[key]) == width, quoted(key))
        _expect(all(scale > 0 for scale in plain["scale"]), "'scale'")
        center, scale = (np.array(plain[key], dtype=np.float64) for key in ("center", "scale"))
        return cls(rules, Scaling(center, scale))


def _expect(holds: bool, part: str) -> None:
    if not holds:
        raise InputError(f"The model's preparation is damaged (see {part}). Export it again.")


def _is_number(value: Any) -> bool:
    return math.isfinite(value) if type(value) is float else _is_count(value, -(10**18))


def _is_count(value: Any, least: int = 1) -> bool:
    return type(value) is int and least <= value < 10**18


def _list_of(values: Any, check: Any) -> bool:
    return isinstance(values, list) and all(map(check, values))


def _rule_from(plain: Any) -> Rule:
    _expect(isinstance(plain, dict) and isinstance(plain.get("name"), str), "a source's name")
    is_number = plain.get("kind") == "number"
    kind: type[Rule] = NumberRule if is_number else LevelRule
    keys = [field.name for field in fields(kind)]
    sound = set(plain) == {"kind", *keys}
    sound = sound and (_is_sound_number(plain) if is_number else _is_sound_category(plain))
    _expect(sound, quoted(plain["name"]))
    values: list[Any] = [tuple(plain[k]) if isinstance(plain[k], list) else plain[k] for k in keys]
    return kind(*values)


def _is_sound_number(plain: dict[str, Any]) -> bool:
    shift, floor = plain["log_shift"], plain["log_floor"]
    return (
        _is_number(plain["median"])
        and _list_of(plain["missing"], _is_number)
        and _is_number(floor)
        and (shift is None or (_is_number(shift) and shift in (0, 1) and floor + shift > 0))
        and plain["date_format"] in (None, *FORMATS)
    )


def _is_sound_category(plain: dict[str, Any]) -> bool:
    return (
        plain["kind"] == "category"
        and _list_of(plain["levels"], lambda level: level is None or isinstance(level, str))
        and _list_of(plain["rows"], _is_count)
        and len(plain["rows"]) == len(plain["levels"]) == len(set(plain["levels"]))
        and _is_count(plain["pooled_rows"], 0)
        and _list_of(plain["missing"], lambda word: isinstance(word, str))
    )
