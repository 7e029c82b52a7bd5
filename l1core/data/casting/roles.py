"""Each column's role, and the reason for it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from l1core.data.casting.copies import find_copies
from l1core.data.casting.leaks import find_leaks, find_parts, goes_with
from l1core.data.casting.screening import SPLIT_FLAG, Kind, Unfit, is_number_code, screen
from l1core.data.choices import Choices
from l1core.data.columns import Columns, Labels
from l1core.data.levels import min_level_rows
from l1core.data.notes import Alert, counted, listed, quoted, some
from l1core.data.target import Target
from l1core.errors import InputError


class Role(NamedTuple):
    """What a column does in the analysis, what it holds, and why."""

    role: Literal["target", "feature", "kept", "group", "copy", "set aside"]
    kind: Kind
    reason: str


@dataclass(frozen=True)
class Casting:
    """Every column's role, in the table's order."""

    roles: dict[str, Role]
    copies: dict[str, tuple[str, ...]]
    notes: list[str]


_NUMBER = Role("feature", "number", "numbers")


def assign_roles(
    order: list[str], columns: Columns, target: Target, group: str | None, choices: Choices
) -> Casting:
    """Decide the roles. Numbers that turn out to be labels are added to `columns.labels`."""
    unfit = screen(columns)
    for name in [name for name, verdict in unfit.items() if verdict is SPLIT_FLAG]:
        if goes_with(columns, name, target):  # No random split does: 'train' is a treatment.
            del unfit[name]
    codes = [name for name in columns.places if name not in unfit and is_number_code(name, columns)]
    for name in (*codes, *choices.categorical):
        if name not in (target.name, *choices.log):
            columns.labels[name] = columns.as_labels(name)
    roles = {name: _first_role(name, columns, unfit.get(name)) for name in order}
    notes = _apply_choices(roles, columns, choices)
    kind: Kind = "number" if target.task == "regression" else "category"
    roles[target.name] = Role("target", kind, "the column to predict")
    if group is not None:
        roles[group] = Role("group", "identifier", "names the subject, whose rows stay together")
    asked = {*choices.keep, *choices.include}
    notes += _set_leaks_aside(roles, columns, target, asked)
    copies = _set_copies_aside(roles, columns, choices)
    notes += _parts_note(roles, columns, target)
    return Casting(roles, copies, _summary(roles, copies, choices) + notes)


def with_role(roles: dict[str, Role], *wanted: str) -> list[str]:
    """The columns that have one of some roles."""
    return [name for name, role in roles.items() if role.role in wanted]


def _first_role(name: str, columns: Columns, unfit: Unfit | None) -> Role:
    if unfit:
        return Role("set aside", *unfit)
    labels = columns.labels.get(name)
    if labels is None:
        return _NUMBER
    if reason := _why_no_indicator(labels):
        return Role("set aside", "category", reason)
    written = ", written as numbers" if name in columns.places else ""
    return Role("feature", "category", counted(len(labels.levels), "level") + written)


def _why_no_indicator(labels: Labels) -> str | None:
    least, counts = min_level_rows(len(labels.codes)), labels.counts
    common = int(np.count_nonzero(counts >= least))
    if common == 0:
        return f"no level has {least} rows, too few to learn from"
    if common == 1 and counts[counts < least].sum() < least:
        return f"nearly constant: fewer than {least} rows differ from the rest"
    return None


def _apply_choices(roles: dict[str, Role], columns: Columns, choices: Choices) -> list[str]:
    notes: list[str] = []
    for name in dict.fromkeys((*choices.keep, *choices.include)):
        role, kind, reason = roles[name]
        is_date = kind == "date" and name not in choices.categorical
        obstacle = reason if kind in ("empty", "constant") else None
        if name in columns.labels and not is_date:
            obstacle = obstacle or _why_no_indicator(columns.labels[name])
        if obstacle and name in choices.keep:
            raise InputError(f"{quoted(name)} cannot be kept in the model ({obstacle}).")
        if obstacle:
            notes.append(Alert(f"{quoted(name)} stays set aside ({obstacle})."))
        elif name in choices.keep:
            roles[name] = Role("kept", kind, "held in the model, outside the budget")
        elif role == "set aside":
            roles[name] = Role("feature", kind, f"brought back ({reason})")
    for name in choices.exclude:
        roles[name] = Role("set aside", roles[name].kind, "excluded by you")
    return notes


def _set_leaks_aside(
    roles: dict[str, Role], columns: Columns, target: Target, asked: set[str]
) -> list[str]:
    candidates = [n for n in with_role(roles, "feature", "kept") if roles[n].kind != "date"]
    leaks = find_leaks(columns, candidates, target)
    for name in leaks.counters.keys() - asked:
        if roles[name].kind != "identifier":
            roles[name] = Role("set aside", "identifier", leaks.counters[name])
    relabelled = [name for name in leaks.relabelled if name not in asked]
    for name in relabelled:
        roles[name] = Role("set aside", roles[name].kind, "the target under other labels")
    notes: list[str] = []
    if relabelled:
        notes.append(Alert(f"Set aside {listed(relabelled)}: the target under other labels."))
    if almost := [name for name in leaks.almost if roles[name].role != "set aside"]:
        note = (
            f"{listed(almost, 3)} {'each ' * (len(almost) > 1)}almost "
            f"determine{'s' * (len(almost) == 1)} {quoted(target.name)}. Exclude a column that is "
            "derived from the target, or known only after it."
        )
        # Among few rows, a column may do so by luck.
        notes.append(Alert(note) if len(target.values) >= 40 else note)
    return notes


def _parts_note(roles: dict[str, Role], columns: Columns, target: Target) -> list[str]:
    parts = find_parts(columns, with_role(roles, "feature", "kept"), target)
    note = Alert(
        f"{quoted(target.name)} is the sum or difference of {listed(parts)}. Exclude them if they "
        "are its parts, or derived from it."
    )
    return [note] if parts else []


def _set_copies_aside(
    roles: dict[str, Role], columns: Columns, choices: Choices
) -> dict[str, tuple[str, ...]]:
    apart = {*choices.include, *choices.log} - set(choices.keep)
    candidates = [name for name in with_role(roles, "feature", "kept") if name not in apart]
    copies = {}
    for same in find_copies(columns, candidates):
        first, *others = sorted(same, key=lambda n: (roles[n].role != "kept", n.casefold(), n))
        if others := [name for name in others if roles[name].role != "kept"]:
            copies[first] = tuple(others)
        for name in others:
            roles[name] = Role("copy", roles[name].kind, f"an exact copy of {quoted(first)}")
    return dict(sorted(copies.items()))


def _summary(
    roles: dict[str, Role], copies: dict[str, tuple[str, ...]], choices: Choices
) -> list[str]:
    notes = []
    if aside := [name for name in with_role(roles, "set aside") if name not in choices.exclude]:
        reasons = (f"{quoted(name)} ({roles[name].reason.split(':')[0]})" for name in aside)
        notes.append(f"Set aside {counted(len(aside), 'column')}: {some(reasons)}.")
    if copies:
        sets = (f"{quoted(first)} stands for {listed(rest, 3)}" for first, rest in copies.items())
        notes.append(f"Exact copies, up to scale and shift, enter once: {some(sets, 3)}.")
    return notes
