import re
import shlex
from pathlib import Path

import pytest

from l1core.cli import main
from l1core.report.exports import ARCHIVE, EXPORTS

MANUAL = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")


def help_of(capsys, *command):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--help"])
    return capsys.readouterr().out


@pytest.fixture
def example_files(patients):
    patients.drop(columns="outcome")[:5].to_csv("new_patients.csv", index=False)
    genes = patients.set_index("id")[["age", "dose", "weight", "level"]].T
    genes.rename_axis("gene").to_csv("genes.tsv", sep="\t")
    patients[["id", "outcome"]].to_csv("samples.csv", index=False)


def test_the_examples_of_the_manual_and_the_help_run(l1core, capsys, example_files):
    helps = [help_of(capsys, *command) for command in ([], ["select"], ["predict"])]
    texts = [*re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL), *helps]
    lines = re.findall(r"^ *l1core ((?:select|predict) .*)", "\n".join(texts), re.MULTILINE)
    assert len(lines) > 10
    for line in dict.fromkeys(lines):
        shown = l1core(*shlex.split(line, comments=True))
        assert shown.status == 0, (line, shown.err)


def test_the_manual_names_every_option_file_and_key(capsys, select):
    options = re.findall(r"--[a-z-]+", help_of(capsys, "select") + help_of(capsys, "predict"))
    files = [export.file_name for export in (*EXPORTS, ARCHIVE)]
    for name in (*options, *files, *select("--json", "--bound", "1").json):
        assert re.search(rf"`{name}[` ]", MANUAL), name
