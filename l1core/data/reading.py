"""Read a table from a file as people really save it."""

from dataclasses import replace

from l1core.data.cleaning import clean_frame
from l1core.data.files.delimited import Parsed, describe_text, read_delimited
from l1core.data.files.labels import with_labels
from l1core.data.files.streams import PathOrFile, Source, open_source
from l1core.data.files.transposing import transposed
from l1core.data.options import ReadOptions
from l1core.data.table import Table
from l1core.errors import InputError


def read_table(
    path_or_file: PathOrFile,
    *,
    transpose: bool = False,
    labels: PathOrFile | Table | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    skip_footer: int | None = None,
    feature_names: str | None = None,
    name: str | None = None,
) -> Table:
    r"""Read delimited text (compressed or not), an Excel or ODS workbook, or Parquet.

    `transpose` says that features are in rows. `labels` is a second table, joined on the sample
    names. `name` replaces the file's own. The rest override guesses: see `ReadOptions`.

    >>> read_table(b"Trial 4\ndose;result\n1,5;good\n?;bad\n").frame
       dose result
    0   1.5   good
    1   NaN    bad
    """
    options = ReadOptions(
        transpose,
        sheet,
        encoding,
        separator,
        decimal,
        header,
        skip_rows,
        skip_footer,
        feature_names,
    )
    with open_source(path_or_file) as source:
        parsed = _parse(source, options)
    frame, used, notes = parsed.frame, parsed.used, list(parsed.notes)
    if frame.empty:
        raise InputError("The file has no rows of data. It needs a header and rows below it.")
    if transpose:
        frame, feature_names, turned = transposed(frame, feature_names, used.decimal or ".")
        used, notes = replace(used, feature_names=feature_names), notes + turned
    frame, strays, spellings, cleaned = clean_frame(frame, used.decimal or ".")
    table = Table(
        frame,
        (*notes, *cleaned),
        name or source.name,
        source.digest,
        options,
        used,
        parsed.sheets,
        strays=strays,
        # In a file, a number is text only by accident, unless it has a sign or a unit.
        spellings={column: words for column, words in spellings.items() if _are_marked(words)},
    )
    return table if labels is None else with_labels(table, _read_labels(labels))


def _are_marked(words: dict[float, str]) -> bool:
    return any(word.strip("0123456789.,+-eE ") for word in words.values())


def _parse(source: Source, options: ReadOptions) -> Parsed:
    # The libraries for workbooks and Parquet load only when such a file comes.
    if source.format == "workbook":
        from l1core.data.files.workbooks import read_workbook

        return read_workbook(source.stream, options)
    if options.sheet is not None:
        raise InputError("A sheet was chosen, but the file is no workbook. Leave the sheet out.")
    if source.format == "parquet":
        from l1core.data.files.parquet import read_parquet

        return read_parquet(source.stream, options)
    parsed = read_delimited(source.stream, options)
    return replace(parsed, notes=(describe_text(parsed.used), *parsed.notes))


def _read_labels(labels: PathOrFile | Table) -> Table:
    try:
        return labels if isinstance(labels, Table) else read_table(labels)
    except InputError as error:
        raise InputError(f"Labels file: {error}") from error
