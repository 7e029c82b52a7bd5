"""Reading rows to be scored in the light of how the training table was written."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from l1core.data.files.layout import AmbiguousDecimalError
from l1core.data.files.streams import PathOrFile
from l1core.data.notes import quoted
from l1core.data.reading import read_table
from l1core.data.table import Table, table_from_frame
from l1core.errors import InputError


def read_new_rows(
    source: PathOrFile, training: dict[str, Any], needed: Sequence[str], overrides: dict[str, Any]
) -> Table:
    """`training` is model.json's record of the data, in which nothing can be relied on."""
    try:
        table = read_table(source, **overrides)
    except AmbiguousDecimalError:
        if training.get("decimal") not in (".", ","):
            raise
        overrides = overrides | {"decimal": training["decimal"]}
        table = read_table(source, **overrides)
    reading = training.get("reading")
    may_turn = (
        isinstance(reading, dict) and reading.get("transpose") and not table.options.transpose
    )
    if may_turn and needed and not table.frame.columns.isin(needed).any():
        overrides = overrides | {"transpose": True}
        return read_table(source, **overrides)
    return table


def check_units(rows: pd.DataFrame | Table, training: dict[str, Any]) -> None:
    """Refuse numbers that are written with another unit than the model learned."""
    units = training.get("units")
    if not units or not isinstance(units, dict):
        return
    table = rows if isinstance(rows, Table) else table_from_frame(rows)
    for name, unit in units.items():
        if (found := table.unit_of(name)) and found.casefold() != str(unit).casefold():
            learned = f"in {quoted(unit)}" if unit else "with no unit"
            raise InputError(
                f"{quoted(name)} is in {quoted(found)}, but the model learned it {learned}. "
                "Convert it."
            )
