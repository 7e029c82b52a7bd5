import errno
import os
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from l1core import select_features
from l1core.report.exports import ARCHIVE, EXPORTS


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_folder_holds_the_dashboards_files(select):
    assert select("--features", "3", "--out", "new/results").status == 0
    selection = select_features("patients.csv", "outcome", n_features=3, subsamples=4)
    expected = {export.file_name: export.build(selection) for export in EXPORTS}
    assert contents("new/results") == expected | {ARCHIVE.file_name: ARCHIVE.build(selection)}
    with zipfile.ZipFile(Path("new/results", ARCHIVE.file_name)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == expected


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--bound 1.2345678912345 --threshold 0.4 --positive well --seed 3",
        "--features 2 --keep sex --exclude level --log weight --missing age=30 --no-groups",
        "--target level --task regression --categorical age --include id --not-missing -999",
        "--target site --positive west --groups age",
        "--separator comma --decimal . --header --skip-rows 0 --skip-footer 9 --encoding cp1252",
        "--no-header --skip-rows 1 --target 7",
    ],
)
def test_the_command_repeats_the_very_result(l1core, select, options):
    first = select(*options.split(), "--json").json
    program, *words = shlex.split(first["command"])
    assert program == "l1core"
    assert l1core(*words, "--json").json == first


def test_features_in_rows_from_selecting_to_predicting(l1core):
    rng = np.random.default_rng(0)
    genes = pd.DataFrame(rng.normal(size=(50, 40)).round(3)).add_prefix("S").add_prefix("G", axis=0)
    Path("other folder").mkdir()
    genes.rename_axis("gene").to_csv("other folder/genes.csv")
    kinds = np.where(genes.loc["G7"] + rng.normal(0, 0.3, 40) > 0, "tumour", "normal")
    pd.DataFrame({"sample": genes.columns, "class": kinds})[::-1].to_csv("-l.csv", index=False)
    words = ["other folder/genes.csv", "--transpose", "--labels=-l.csv", "--features", "1"]
    assert l1core("select", *words, "--names", "--out", "first").out == "G7\n"
    command = shlex.split(Path("first/command.txt").read_text("utf-8"))
    l1core(*command[1:], "--out", "second")
    assert contents("first") == contents("second")
    called = l1core("predict", "first/model.json", "other folder/genes.csv").out.splitlines()[1:]
    assert [line.split(",")[0] for line in called] == genes.columns.tolist()
    assert np.mean([line.split(",")[1] for line in called] == kinds) > 0.8


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("role", ["table", "labels"])
def test_no_input_is_written_over(l1core, patients, link, role):
    Path("out").mkdir()
    patients.to_csv("out/features.csv", index=False)
    before = contents("out")
    link(Path("alias.csv"), Path("out/features.csv").resolve())
    for name in ("out/features.csv", "alias.csv"):
        words = [name] if role == "table" else ["patients.csv", "--labels", name]
        assert "is an input" in l1core("select", *words, "--out", "out").refusal
    assert contents("out") == before


def test_places_that_cannot_be_written(select):
    assert "is no folder" in select("--out", "patients.csv").refusal
    assert "is no folder" in select("--out", "patients.csv/below").refusal
    assert "Cannot write" in select("--out", "x" * 300).refusal
    Path("out/model.json").mkdir(parents=True)
    assert "is no plain file" in select("--out", "out").refusal


def test_a_tilde_that_names_no_home_is_a_plain_name(select):
    assert select("--features", "1", "--out", "~$results").status == 0
    assert contents("~$results")["features.txt"] == b"dose\n"


def test_bad_input_leaves_no_folder(select):
    assert select("--target", "absent", "--out", "out").refusal
    assert not Path("out").exists()


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_while_writing_leaves_the_old_files(select, monkeypatch, failure):
    select("--features", "1", "--out", "out")
    before, chances = contents("out"), iter(range(3))

    def fsync(descriptor):
        if next(chances, None) is None:
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    shown = select("--features", "2", "--out", "out")
    if isinstance(failure, OSError):
        assert "Cannot write in 'out': No space left" in shown.refusal
    else:
        assert (shown.status, shown.out, shown.err) == (130, "", "")
    assert contents("out") == before
