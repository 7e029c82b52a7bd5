"""Results as frames for programs and spreadsheets: plain column names and unrounded numbers."""

import pandas as pd

from l1core.analysis.model import Model
from l1core.analysis.selection import Selection
from l1core.data.casting.screening import screen
from l1core.data.columns import columns_of
from l1core.data.names import made_unique, may_say_identifier, says_identifier
from l1core.data.table import Table

_MOST_COLUMNS_SCREENED = 200


def feature_records(selection: Selection) -> pd.DataFrame:
    """Return `Selection.table` with each feature's stability and its stand-ins' correlations."""
    stability = selection.stability.table.rename(columns={"verdict": "stability"})
    table = selection.table.merge(stability, on="feature", how="left")
    stand_ins = selection.stand_ins
    table["stand_ins"] = pd.Series([stand_ins.get(n, {}) for n in table["feature"]], dtype=object)
    first = ["feature", "kept", "weight", "direction"]
    last = ["stand_ins", "copies"]
    return table[[*first, *table.columns.drop(first + last), *last]]


def reduced_table(selection: Selection) -> pd.DataFrame:
    """Return every row of the user's table, with its identifiers, the list and the target."""
    analysis = selection.analysis
    wanted = {
        *analysis.dataset.identifiers,
        *selection.features,
        *selection.kept,
        analysis.dataset.target.name,
    }
    table = analysis.table
    return with_row_names(table.as_read(name for name in table.frame if name in wanted))


def identifier_columns(model: Model, table: Table) -> list[str]:
    """Find the columns that name the rows of a table that is to be scored."""
    modelled = {*model.features, *model.kept, model.target}
    others = [name for name in table.frame.columns.tolist() if name not in modelled]
    unfit = screen(columns_of(table.frame[others[:_MOST_COLUMNS_SCREENED]]))
    found = {name for name, (kind, _) in unfit.items() if kind == "identifier"}
    # A few rows show no pattern, so there a name has to do.
    found |= {name for name in others[:1] if may_say_identifier(name)}
    group = model.provenance["settings"].get("groups")
    return [name for name in others if name in found or name == group or says_identifier(name)]


def with_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Make the row names, if the file had any, the first column."""
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return frame
    name = made_unique([*frame, str(frame.index.name or "row name")])[-1]
    return frame.set_axis(frame.index.to_flat_index()).reset_index(names=name)
