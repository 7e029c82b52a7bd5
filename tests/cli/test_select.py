import inspect
import io
import re
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from l1core import Settings, read_table, select_features
from l1core.cli import main
from l1core.cli.layout import cells_filled
from l1core.data.examples import EXAMPLES


def test_json_is_the_librarys_answer(select):
    result = select("--json", "--keep", "age").json
    expected = select_features("patients.csv", "outcome", keep=["age"], subsamples=4)
    assert result["features"][:2] == ["dose", "weight"]
    for key in ("features", "kept", "l1_bound", "score", "rows", "set_aside", "notes", "threshold"):
        assert result[key] == getattr(expected, key)
    assert result["glmnet_lambda"] == expected.multiplier
    assert result["baselines"]["all features"]["AUC"]["value"] > 0.9
    assert [row["feature"] for row in result["table"]] == [*expected.features, "age"]
    assert result["table"][-1]["stability"] is None


def test_json_is_strict_where_a_number_is_infinite(select):
    assert select("--json", "--bound", "1e6").json["bound_range"][1] is None


def test_the_summary_shows_the_evidence(select):
    shown = select("--features", "3")
    expected = select_features("patients.csv", "outcome", n_features=3)
    assert re.match(r"3 of 6 features predict ill with AUC 0\.9\d, against 0\.9\d", shown.out)
    assert re.search(r"dose +\+\d\.\d{3} +odds ×[\d.]+ per unit +stable +100%", shown.out)
    assert re.search(r"dose +\d+% +level \(0\.\d\d\)", shown.out)
    assert re.search(rf"This list +{expected.score:.3f} ± ", shown.out)
    assert re.search(r"No features +0\.500.*\n +All features", shown.out)
    assert f"above the threshold {expected.threshold:.3g}" in shown.out
    assert "from {:.3g} to {:.3g}".format(*expected.bound_range) in shown.out
    assert re.search(rf"Next in line +{expected.next_in_line['feature'][0]} \(near", shown.out)
    assert re.search(rf"glmnet λ +{expected.multiplier:.4g}", shown.out)
    assert re.search(r"Order of entry +dose, ", shown.out)
    assert "√6 = 2.45" in shown.out
    assert "Set aside 1 column: 'id'" in shown.err
    assert "Note" not in shown.out
    assert "\x1b" not in shown.out + shown.err
    assert "\r" not in shown.err


@pytest.mark.parametrize(("target", "measure"), [("level", "RMSE"), ("site", "Called north")])
@pytest.mark.parametrize("length", [[], ["--bound", "0"], ["--bound", "1e9"]])
def test_every_task_and_length_has_a_summary(select, target, measure, length):
    shown = select("--target", target, *length)
    assert shown.status == 0
    assert measure in shown.out
    assert not re.search(r"\b(nan|None|inf)\b", shown.out)


def test_noise_gets_a_plain_sentence(l1core):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(50, 4)), columns=list("abcd"))
    noise.to_csv("noise.csv", index=False)
    shown = l1core("select", "noise.csv", "--target", "d")
    assert shown.out.startswith("No signal: none of the 3 features predicts d better than chance.")
    assert shown.err.splitlines()[-1].startswith("Warning: No signal")


def test_names_come_without_the_slow_evidence(select, monkeypatch):
    monkeypatch.setattr("l1core.selection.workers.Workers.map", None)
    assert select("--features", "2", "--names").out == "dose\nweight\n"


def test_help_offers_every_argument_of_the_library(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["select", "--help"])
    text = capsys.readouterr().out
    wanted = {*inspect.signature(read_table).parameters, *(f.name for f in fields(Settings))}
    for name in wanted - {"path_or_file", "name"} | {"bound", "features", "threshold"}:
        assert re.search(rf"--{name.replace('_', '-')}[ ,]", text)
    assert all(name in text for name in EXAMPLES)


@pytest.mark.parametrize("words", [["age", "sex"], ["age,sex"], ["age", "--keep", "sex"]])
def test_several_columns_can_be_named_in_any_usual_way(select, words):
    assert select("--bound", "1", "--json", "--keep", *words).json["kept"] == ["age", "sex"]


def test_the_file_may_follow_the_options(l1core):
    assert l1core("select", "--features", "1", "--names", "patients.csv").out == "dose\n"


def test_standard_input(l1core, monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(Path("patients.csv").read_bytes()), encoding="ascii")
    monkeypatch.setattr(sys, "stdin", piped)
    assert l1core("select", "-", "--features", "1", "--names").out == "dose\n"


def test_an_example_knows_its_target(l1core):
    shown = l1core("select", "--example", "breast_cancer", "--bound", "1", "--names")
    assert shown.out == "worst concave points\nworst radius\nworst perimeter\n"


def test_a_doubtful_target_is_asked_for(l1core, patients):
    patients.drop(columns="outcome").to_csv("other.csv", index=False)
    assert "--target. The likeliest is 'level'" in l1core("select", "other.csv").refusal


def test_a_cluster_gives_the_same_result(select):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1"}
    with distributed.LocalCluster(n_workers=1, dashboard_address=None, **options) as cluster:
        there = select("--json", "--features", "2", "--scheduler", cluster.scheduler_address).json
        assert cluster.scheduler.n_tasks > 4
    assert there == select("--json", "--features", "2").json


def test_odd_names_are_shown_as_text_and_aligned(l1core, patients):
    names = {"dose": "收缩压", "weight": "\x1b[2J=1+1", "age": "$x$ <b>x</b>", "sex": "e\u0301tat"}
    odd = patients.rename(columns=names).replace({"west": "we\x1b]0;x\x07st", "ill": "病"})
    odd.to_csv("odd.csv", index=False)
    shown = l1core("select", "odd.csv", "--bound", "50", "--subsamples", "4")
    assert not re.search("[\x00-\x09\x0b-\x1f]", shown.out + shown.err)
    rows = re.findall(r"^  (.*?)  +[-+]?\d+\.\d{3}  odds", shown.out, re.MULTILINE)
    assert {"收缩压", r"\x1b[2J=1+1", "$x$ <b>x</b>"} <= set(rows)
    starts = {cells_filled(s.split("odds ×")[0]) for s in shown.out.splitlines() if "odds ×" in s}
    assert len(starts) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "required: command"),
        ("selec", "invalid choice"),
        ("select", "FILE --example is required"),
        ("select absent.csv", "no file 'absent.csv'"),
        ("select ~$absent.xlsx", "There is no file"),
        ("select ./~$absent.xlsx", "There is no file"),
        ("select .", "Cannot read"),
        ("select patients.csv --target outcom", "Did you mean 'outcome'"),
        ("select patients.csv --targets outcome", "Cannot use --targets outcome"),
        ("select patients.csv --bound two", "invalid float value"),
        ("select patients.csv --bound -1", "bound"),
        ("select patients.csv --bound nan", "bound"),
        ("select patients.csv --bound 1 --features 2", "not allowed with"),
        ("select patients.csv --features -2", "number of features"),
        ("select patients.csv --threshold 2", "from 0 to 1"),
        ("select patients.csv --target level --threshold 0.5", "two classes"),
        ("select patients.csv --task ranking", "'binary'"),
        ("select patients.csv --positive dead", "no class 'dead'"),
        ("select patients.csv --keep age --exclude age", "cannot be both"),
        ("select patients.csv --keep age,sx", "no column 'sx'"),
        ("select patients.csv --groups site --no-groups", "not allowed with"),
        ("select patients.csv --encoding klingon", "klingon"),
        ("select patients.csv --labels absent.csv", "Labels file"),
        ("select patients.csv --seed -1", "seed"),
        ("select patients.csv --out=", "--out: the name is empty"),
        ("select patients.csv --target=--", "no column '--'"),
        ("select patients.csv --x\x1b[2J\ny", r"--x\x1b[2J\ny"),
        ("select --example iris", "no example 'iris'"),
        ("select --example wine --transpose", "not an example"),
        ("predict patients.csv", "required: FILE"),
    ],
)
def test_bad_input_gets_status_2_and_one_line(l1core, words, cause):
    assert cause in l1core(*filter(None, words.split(" "))).refusal
