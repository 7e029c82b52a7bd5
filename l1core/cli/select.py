"""`l1core select`."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from l1core.analysis.analysis import Analysis
from l1core.analysis.selection import Selection
from l1core.analysis.settings import Settings
from l1core.cli.arguments import given
from l1core.cli.inputs import reading_overrides, source_of
from l1core.cli.notes import print_notes
from l1core.cli.outputs import check_outputs, write_files
from l1core.cli.progress_bar import ProgressBar
from l1core.cli.summary import summary_lines
from l1core.cli.terminal import Terminal
from l1core.data.examples import load_example
from l1core.data.notes import listed, quoted
from l1core.data.reading import read_table
from l1core.data.table import Table
from l1core.data.target import guess_target
from l1core.errors import InputError
from l1core.report.command import repeat_command
from l1core.report.evidence import gather_evidence, gather_report_evidence
from l1core.report.exports import ARCHIVE, COMMAND, EXPORTS, text_bytes, zip_bytes
from l1core.report.plain import plain_result
from l1core.selection.requests import check_request

_COLUMN_LISTS = {"keep", "include", "exclude", "categorical", "log"}
_FILE_NAMES = [export.file_name for export in (*EXPORTS, ARCHIVE)]


def run(arguments: Namespace) -> None:
    check_request(arguments.bound, arguments.features)
    folder = None if arguments.out is None else Path(arguments.out)
    if folder is not None:
        check_outputs(folder, _FILE_NAMES, [arguments.file, arguments.labels])
    with ProgressBar() as progress, progress.announcing_compilation():
        selection = _select(arguments, progress)
        progress.detail = f" for {', '.join(selection.features[:30]) or 'the empty list'}"
        command = repeat_command(selection, arguments.file, arguments.labels)
        notes = [*selection.notes, *_offers(selection)]
        if folder is not None:
            notes.append(_export(selection, command, folder, progress))
        if not arguments.names:
            gather_evidence(selection, progress)
    _print(selection, command, arguments)
    print_notes(notes)


def _select(arguments: Namespace, progress: ProgressBar) -> Selection:
    progress(0.0, "Reading the table")
    table, target = _table_and_target(arguments)
    choices: dict[str, Any] = {"target": target} | given(arguments, Settings)
    for option in _COLUMN_LISTS & choices.keys():
        choices[option] = [name for word in choices[option] for name in _names_in(word, table)]
    if arguments.no_groups:
        choices["groups"] = None
    analysis = Analysis(table, Settings(**choices), progress)
    return analysis.select(
        arguments.bound, arguments.features, threshold=arguments.threshold, progress=progress
    )


def _names_in(word: str, table: Table) -> list[str]:
    """Take 'age,sex' for two columns, unless it is the name of one."""
    parts = [part.strip() for part in word.split(",")]
    is_list = word not in table.frame and any(part in table.frame for part in parts)
    return parts if is_list else [word]


def _table_and_target(arguments: Namespace) -> tuple[Table, str]:
    overrides = reading_overrides(arguments)
    if arguments.example is not None:
        if overrides:
            option = next(iter(overrides)).replace("_", "-")
            raise InputError(f"--{option} is for reading a file, not an example. Leave it out.")
        example = load_example(arguments.example)
        return example.table, example.target
    table = read_table(source_of(arguments.file), **overrides)
    if arguments.target is not None:
        return table, arguments.target
    guess = guess_target(table)
    if not guess.settled:
        raise InputError(
            f"Say which column to predict with --target. The likeliest is {quoted(guess.column)}."
        )
    return table, guess.column


def _offers(selection: Selection) -> list[str]:
    """Name the options that answer the notes."""
    dataset, offers = selection.analysis.dataset, []
    if dataset.skewed:
        offers.append(f"Strongly skewed, so that --log may help: {listed(dataset.skewed)}.")
    if dataset.missing_codes:
        offers.append("--not-missing VALUE keeps a code for missing as a number.")
    if dataset.group_column and selection.analysis.settings.group_column is None:
        offers.append("--no-groups treats the rows as independent.")
    return offers


def _export(selection: Selection, command: str, folder: Path, progress: ProgressBar) -> str:
    gather_report_evidence(selection, progress)
    files = {}
    for place, export in enumerate(EXPORTS):
        progress(place / len(EXPORTS), "Making the files")
        # Unlike the dashboard, the command line knows the paths that the command needs.
        is_command = export is COMMAND
        files[export.file_name] = text_bytes(command) if is_command else export.build(selection)
    files[ARCHIVE.file_name] = zip_bytes(files)
    write_files(folder, files)
    return f"Wrote {len(files)} files to {quoted(folder)}. Start with report.html."


def _print(selection: Selection, command: str, arguments: Namespace) -> None:
    terminal = Terminal(sys.stdout)
    if arguments.names:
        terminal.write_data("".join(f"{name}\n" for name in selection.features))
    elif arguments.json:
        result = plain_result(selection) | {"command": command}
        terminal.write([json.dumps(result, indent=2, allow_nan=False)])
    else:
        terminal.write(summary_lines(selection, terminal))
