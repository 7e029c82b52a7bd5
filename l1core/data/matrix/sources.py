"""Encode the columns that enter the model, and start a rule for each."""

from dataclasses import dataclass, replace

import numpy as np

from l1core.arrays import Floats
from l1core.data import limits
from l1core.data.blocks import blocks, unit_columns
from l1core.data.casting.missing import MissingValues
from l1core.data.casting.roles import Role
from l1core.data.choices import Choices
from l1core.data.columns import Columns, Labels
from l1core.data.dates import fitting_formats, to_days
from l1core.data.levels import min_level_rows
from l1core.data.matrix.encoding import Encoding, Learned, row_medians
from l1core.data.matrix.rules import LevelRule, NumberRule, Rule
from l1core.data.notes import quoted
from l1core.data.numerals import spell
from l1core.errors import InputError


@dataclass(frozen=True, eq=False)
class Sources:
    """The arrays, and the rules as far as they stand before any fitting."""

    encoding: Encoding
    rules: tuple[Rule, ...]
    """A `LevelRule` here lists all levels, in the order of its slots."""

    def fitted_rules(self, learned: Learned) -> tuple[Rule, ...]:
        """Complete the rules with what was learned from all rows."""
        encoding = self.encoding
        known = learned.medians.copy()
        complete = np.flatnonzero(np.isnan(known))
        known[complete] = row_medians(encoding.numbers, complete)
        medians = iter(known.tolist())
        level_rows = iter(np.split(learned.level_rows, encoding.slot_starts[1:]))
        fitted: list[Rule] = []
        for rule in self.rules:
            if isinstance(rule, NumberRule):
                fitted.append(replace(rule, median=next(medians)))
                continue
            *rows, pooled = next(level_rows).tolist()
            levels = tuple(level for level, count in zip(rule.levels, rows, strict=True) if count)
            fitted.append(
                LevelRule(rule.name, levels, tuple(filter(None, rows)), pooled, rule.missing)
            )
        return tuple(fitted)


def encode_sources(
    roles: dict[str, Role], columns: Columns, missing: MissingValues, choices: Choices
) -> Sources:
    """Encode the columns in `roles`, in that order."""
    rules: list[Rule] = []
    categories: list[Labels] = []
    computed: dict[str, Floats] = {}
    for name, role in roles.items():
        labels, codes = columns.labels.get(name), missing.numbers.get(name, ())
        if labels is None:
            rule = NumberRule(name, missing=codes)
            if name in choices.log:
                rule, computed[name] = _logged(rule, columns.numbers[:, columns.places[name]])
            rules.append(rule)
        elif name in choices.log:
            raise InputError(f"{quoted(name)} holds labels, so it cannot be put on a log scale.")
        elif role.kind == "date" and name not in choices.categorical:
            rule, computed[name] = _counted_in_days(name, labels)
            rules.append(rule)
        else:
            categories.append(labels.in_order())
            words = (*missing.words.get(name, ()), *map(spell, codes))
            rules.append(LevelRule(name, (*categories[-1].levels, None), missing=words))
    return Sources(_encoding(rules, categories, computed, columns), tuple(rules))


def _logged(rule: NumberRule, values: Floats) -> tuple[NumberRule, Floats]:
    low = float(np.fmin.reduce(values))
    if low < 0:
        raise InputError(
            f"{quoted(rule.name)} has negative values such as {spell(low)}, so it cannot be put "
            "on a log scale. If they mean missing, say so."
        )
    rule = replace(rule, log_shift=float(low == 0), log_floor=low)
    return rule, rule.rescaled(values)


def _counted_in_days(name: str, labels: Labels) -> tuple[NumberRule, Floats]:
    formats = fitting_formats(labels.levels)
    if len(formats) != 1:
        doubt = "could have the day or the month first" if formats else "has no day to count from"
        raise InputError(
            f"In {quoted(name)}, {quoted(labels.levels[0])} {doubt}. Write dates as 2024-12-31, "
            "or treat the column as a category."
        )
    days = np.append(to_days(labels.levels, formats[0]), np.nan)[labels.codes]
    return NumberRule(name, date_format=formats[0]), days


def _encoding(
    rules: list[Rule], categories: list[Labels], computed: dict[str, Floats], columns: Columns
) -> Encoding:
    is_number = np.array([isinstance(rule, NumberRule) for rule in rules])
    names = [rule.name for rule in rules if isinstance(rule, NumberRule)]
    rows = len(columns.numbers)
    common = (np.count_nonzero(labels.counts >= min_level_rows(rows)) for labels in categories)
    limits.check_matrix(rows, len(names) + int(sum(common)))
    numbers = _number_rows(names, computed, columns)
    incomplete = np.flatnonzero(np.isnan(numbers.min(axis=1)))
    sizes = np.array([len(labels.levels) + 2 for labels in categories], dtype=np.int64)
    starts = np.cumsum(sizes) - sizes
    slots = np.empty((len(categories), rows), dtype=np.int32)
    for place, labels in enumerate(categories):
        slots[place] = np.where(labels.codes < 0, len(labels.levels), labels.codes)
        slots[place] += np.int32(starts[place])
    slot_sources = np.repeat(np.flatnonzero(~is_number), sizes)
    return Encoding(numbers, np.flatnonzero(is_number), incomplete, slots, starts, slot_sources)


def _number_rows(names: list[str], computed: dict[str, Floats], columns: Columns) -> Floats:
    places = [columns.places.get(name, 0) for name in names]
    if places and not computed and places[-1] - places[0] + 1 == len(places):
        return columns.numbers.T[places[0] : places[-1] + 1]  # The usual case needs no copy.
    numbers = np.empty((len(names), len(columns.numbers)))
    if columns.places:
        columns.numbers.T.take(places, axis=0, out=numbers, mode="clip")
    for row, name in enumerate(names):
        if name in computed:
            numbers[row] = computed[name]
    return numbers


def skewed_sources(sources: Sources) -> tuple[str, ...]:
    """The numbers with a long right tail, which a log scale would even out."""
    rules = [rule for rule in sources.rules if isinstance(rule, NumberRule)]
    skewed = np.zeros(len(rules), dtype=bool)
    for span, block in blocks(sources.encoding.numbers.T):
        low = np.fmin.reduce(block, axis=0)
        if (low >= 0).any():
            before = _skewness(block)
            suspects = np.flatnonzero((low >= 0) & (before > 2))
            after = _skewness(np.log(block[:, suspects] + (low[suspects] == 0)))
            skewed[span.start + suspects] = np.abs(after) < before[suspects] / 2
    plain = [rule.log_shift is None and rule.date_format is None for rule in rules]
    return tuple(rules[place].name for place in np.flatnonzero(skewed & np.array(plain, bool)))


def _skewness(block: Floats) -> Floats:
    unit = unit_columns(block)
    filled = len(block) - np.count_nonzero(np.isnan(block), axis=0)
    skewness: Floats = np.einsum("ij,ij,ij->j", unit, unit, unit) * np.sqrt(filled)
    return skewness
