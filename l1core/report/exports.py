"""The files that a user takes away, the same from the dashboard and the command line."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from l1core.analysis.model import Model
from l1core.analysis.selection import Selection
from l1core.data.names import made_unique
from l1core.data.table import Table
from l1core.report.command import repeat_command
from l1core.report.records import feature_records, identifier_columns, reduced_table, with_row_names
from l1core.report.spreadsheet import csv_bytes


@dataclass(frozen=True)
class Export:
    """One file. `build` computes whatever evidence the file needs and is not yet ready."""

    file_name: str
    title: str
    description: str
    mime: str
    build: Callable[[Selection], bytes]


def prediction_frame(
    model: Model, table: Table, threshold: float | None = None, notes: list[str] | None = None
) -> pd.DataFrame:
    """Return a new table's identifiers, then `prediction` and each `probability of LABEL`.

    Missing values and new levels that were met are described in `notes`.
    """
    predictions = model.predictions(table, threshold, notes)
    identifiers = table.as_read(identifier_columns(model, table))
    names = made_unique([*predictions, *identifiers])[predictions.shape[1] :]
    return with_row_names(pd.concat([identifiers.set_axis(names, axis=1), predictions], axis=1))


def text_bytes(*lines: str) -> bytes:
    """Return the contents of a plain text file."""
    return "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")


def _features_csv(selection: Selection) -> bytes:
    table = feature_records(selection)
    table["stand_ins"] = [
        "; ".join(f"{name} ({correlation:.3f})" for name, correlation in others.items())
        for others in table["stand_ins"]
    ]
    table["copies"] = ["; ".join(names) for names in table["copies"]]
    return csv_bytes(table)


def _report(selection: Selection) -> bytes:
    from l1core.report.page import html_report  # Plotly loads only when a report is wanted.

    return html_report(selection).encode()


REPORT = Export(
    "report.html",
    "The report",
    "One self-contained page with the charts, the data's notes and a methods paragraph.",
    "text/html",
    _report,
)
FEATURES = Export(
    "features.csv",
    "The list",
    "One row a feature, with its weight, effect, stability and stand-ins.",
    "text/csv",
    _features_csv,
)
NAMES = Export(
    "features.txt",
    "The names",
    "The selected features' names, one a line.",
    "text/plain",
    lambda selection: text_bytes(*selection.features),
)
EFFECTS = Export(
    "effects.csv",
    "The effects",
    "Weights and refitted coefficients for every level and class.",
    "text/csv",
    lambda selection: csv_bytes(selection.effects),
)
TABLE = Export(
    "selected_columns.csv",
    "Your table, cut down",
    "Every row, with the identifiers, the listed columns and the target, as they were read.",
    "text/csv",
    lambda selection: csv_bytes(reduced_table(selection)),
)
MODEL = Export(
    "model.json",
    "The model",
    "The preparation and the coefficients, to score new rows with.",
    "application/json",
    Selection.to_json,
)
COMMAND = Export(
    "command.txt",
    "The command",
    "The command line that repeats this very result.",
    "text/plain",
    lambda selection: text_bytes(repeat_command(selection)),
)
EXPORTS = (REPORT, FEATURES, NAMES, EFFECTS, TABLE, MODEL, COMMAND)


def _zip(selection: Selection) -> bytes:
    return zip_bytes({export.file_name: export.build(selection) for export in EXPORTS})


def zip_bytes(files: dict[str, bytes]) -> bytes:
    """Pack files. The archive holds no clock time, so the same result gives the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=3)
    return packed.getvalue()


ARCHIVE = Export(
    "l1core-results.zip", "Everything", "All of these files in one zip.", "application/zip", _zip
)
