"""`l1core predict`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from l1core.analysis.model_file import load_model
from l1core.cli.inputs import reading_overrides, source_of
from l1core.cli.notes import print_notes
from l1core.cli.outputs import check_outputs, write_files
from l1core.cli.terminal import Terminal
from l1core.data.notes import counted, quoted
from l1core.report.exports import prediction_frame
from l1core.report.numbers import figure
from l1core.report.spreadsheet import csv_bytes, csv_text


def run(arguments: Namespace) -> None:
    out = None
    if arguments.out is not None:
        out = Path(os.path.realpath(arguments.out))
        check_outputs(out.parent, [out.name], [arguments.model, arguments.file, arguments.labels])
    model = load_model(arguments.model)
    table = model.read(source_of(arguments.file), **reading_overrides(arguments))
    notes = list(table.notes)
    predictions = prediction_frame(model, table, arguments.threshold, notes)
    if model.threshold is not None:
        threshold = model.threshold if arguments.threshold is None else arguments.threshold
        positive = f"{quoted(model.target)} is predicted to be {quoted(model.classes[1])}"
        notes.append(f"{positive} above a probability of {figure(threshold)}.")
    if out is None:
        Terminal(sys.stdout).write_data(csv_text(predictions), marked=True)
    else:
        write_files(out.parent, {out.name: csv_bytes(predictions)})
        notes.append(f"Wrote {counted(len(predictions), 'prediction')} to {quoted(arguments.out)}.")
    print_notes(notes)
