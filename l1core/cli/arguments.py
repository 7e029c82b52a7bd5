"""The commands and their options. Options bear the names of the library's arguments."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from functools import partial
from typing import Any, NoReturn

from l1core import __version__
from l1core.cli.terminal import Terminal
from l1core.errors import InputError
from l1core.paths import user_path

_EXAMPLES = """\
examples:
  l1core select --example breast_cancer
  l1core select patients.csv --target outcome --out results
  l1core predict results/model.json new_patients.csv
  l1core app

'l1core COMMAND --help' lists a command's options.
"""
_SELECT_EXAMPLES = """\
examples:
  l1core select patients.csv --target outcome
  l1core select patients.csv --target outcome --features 5 --keep age sex
  l1core select patients.csv --target outcome --bound 2 --json
  l1core select genes.tsv --transpose --labels samples.csv --out results

Join a value that starts with a dash to its option: --missing=-ve.
"""
_PREDICT_EXAMPLES = """\
examples:
  l1core predict results/model.json new_patients.csv
  l1core predict results/model.json new_patients.csv --threshold 0.5 --out calls.csv
"""
_APP_EXAMPLES = """\
Any other option goes to 'streamlit run'.

examples:
  l1core app
  l1core app --server.port 8600 --server.headless true
"""
_FILE_HELP = "a table: CSV or other text, Excel, ODS or Parquet; - for standard input"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, max_help_position=28)
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")

    def print_help(self, file: object = None) -> None:
        Terminal(sys.stdout).write(self.format_help().splitlines())


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Return the command and its options. Those that were left out are None."""
    parser = _Parser(
        prog="l1core",
        description="Find which few columns of a table matter, and how far to trust that list.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"l1core {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", required=True)

    def command(name: str, purpose: str, examples: str, usage: str) -> _Parser:
        usage, about = f"%(prog)s {usage}[options]", f"{purpose.capitalize()}."
        added = commands.add_parser(
            name, help=purpose, usage=usage, description=about, epilog=examples
        )
        added.register("type", None, _unshielded)
        return added

    purpose = "find the columns that predict a target"
    _add_select(command("select", purpose, _SELECT_EXAMPLES, "FILE --target COLUMN "))
    purpose = "score new rows with an exported model"
    _add_predict(command("predict", purpose, _PREDICT_EXAMPLES, "MODEL.json FILE "))
    command("app", "open the dashboard", _APP_EXAMPLES, "")
    arguments, others = parser.parse_known_args(list(map(_shielded, argv)))
    if arguments.command == "app":
        arguments.streamlit_arguments = others
    elif others:
        commands.choices[arguments.command].error(f"cannot use {' '.join(others)}")
    return arguments


def given(arguments: argparse.Namespace, choices: Any) -> dict[str, Any]:
    """Return the options that were given for the fields of a dataclass."""
    values = {field.name: getattr(arguments, field.name) for field in fields(choices)}
    return {name: value for name, value in values.items() if value is not None}


def _shielded(word: str) -> str:
    """Keep older versions of argparse from dropping the value in `--missing=--`."""
    return f"{word}\0" if word.startswith("--") and word.partition("=")[2] == "--" else word


def _unshielded(value: str) -> str:
    return value.removesuffix("\0")


def _text(argument: str) -> str:
    """Recover a name that was typed in UTF-8 under a locale that cannot decode it."""
    argument = _unshielded(argument)
    with suppress(UnicodeError):
        return argument.encode("utf-8", "surrogateescape").decode()
    return argument


def _path(argument: str) -> str:
    if not argument:
        raise argparse.ArgumentTypeError("the name is empty")
    path = _unshielded(argument)
    return str(user_path(path)) if path.startswith("~") else path


def _add_select(parser: _Parser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", metavar="FILE", nargs="?", type=_path, help=_FILE_HELP)
    examples = "in place of FILE: breast_cancer, wine, diabetes or wide"
    source.add_argument("--example", metavar="NAME", help=examples)

    add = parser.add_argument_group("the target").add_argument
    about = "the column to predict; needed unless its name gives it away"
    add("--target", metavar="COLUMN", type=_text, help=about)
    add("--task", metavar="TASK", help="binary, multiclass or regression (default: guessed)")
    about = "the class to predict, against the rest (default: 1, true or yes, or the rarer)"
    add("--positive", metavar="LABEL", type=_text, help=about)
    _add_threshold(add, "the class's share of the rows")

    length = parser.add_argument_group("the list's length (default: the recommended one)")
    add = length.add_mutually_exclusive_group().add_argument
    add("--bound", metavar="Z", type=float, help="the L1 bound on the standardised weights")
    add("--features", metavar="K", type=int, help="exactly this many features")

    output = parser.add_argument_group("output")
    about = "also write the list, a report, the model and more into this folder"
    output.add_argument("--out", metavar="DIR", type=_path, help=about)
    add = output.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print the result as one JSON object")
    about = "print only the names, without waiting for scores and stability"
    add("--names", action="store_true", help=about)

    _add_columns(parser)
    _add_reading(parser)
    _add_resampling(parser)


def _add_columns(parser: _Parser) -> None:
    group = parser.add_argument_group("the columns")
    add = partial(group.add_argument, nargs="+", action="extend", type=_text, metavar="NAME")
    add("--keep", help="hold these in the model, outside the budget")
    add("--include", help="make these candidates though they would be set aside")
    add("--exclude", help="leave these out")
    add("--categorical", help="treat the numbers in these as labels")
    add("--log", help="put these on a log scale")
    add("--missing", metavar="VALUE", help="what means missing: 999 anywhere, or pdays=999")
    add("--not-missing", metavar="VALUE", help="real numbers that look like codes for missing")
    groups = group.add_mutually_exclusive_group()
    about = "the subject, whose rows are held out together (default: guessed)"
    groups.add_argument("--groups", metavar="COLUMN", type=_text, help=about)
    groups.add_argument("--no-groups", action="store_true", help="treat all rows as independent")


def _add_reading(parser: _Parser) -> None:
    add = parser.add_argument_group("reading the file (default: guessed)").add_argument
    about = "features are in rows, and samples in columns"
    add("--transpose", action="store_const", const=True, help=about)
    about = "with --transpose, the column that names the features"
    add("--feature-names", metavar="COLUMN", type=_text, help=about)
    add("--labels", metavar="FILE", type=_path, help="a second table, joined on the samples' names")
    add("--sheet", metavar="NAME", type=_text, help="a workbook's sheet")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or gbk")
    add("--separator", metavar="MARK", help="comma, semicolon, tab, pipe, space or a character")
    add("--decimal", metavar="MARK", help="the decimal mark, . or ,")
    about = "whether the first line names the columns"
    add("--header", action=argparse.BooleanOptionalAction, help=about)
    add("--skip-rows", metavar="N", type=int, help="lines above the table")
    add("--skip-footer", metavar="N", type=int, help="rows of totals or remarks below it")


def _add_resampling(parser: _Parser) -> None:
    add = parser.add_argument_group("folds and subsamples").add_argument
    add("--seed", metavar="N", type=int, help="the random seed (default: 0)")
    add("--subsamples", metavar="N", type=int, help="half-samples for stability (default: 100)")
    add("--n-jobs", metavar="N", type=int, help="threads (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="run them on this Dask cluster")


def _add_predict(parser: _Parser) -> None:
    parser.add_argument("model", metavar="MODEL.json", type=_path, help="an exported model")
    parser.add_argument("file", metavar="FILE", type=_path, help=_FILE_HELP)
    _add_threshold(parser.add_argument, "the model's")
    about = "write the predictions to this file, ready for Excel, instead of printing them"
    parser.add_argument("--out", metavar="FILE", type=_path, help=about)
    _add_reading(parser)


def _add_threshold(add: Any, default: str) -> None:
    about = f"the probability above which the positive class is predicted (default: {default})"
    add("--threshold", metavar="P", type=float, help=about)
