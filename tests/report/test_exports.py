import csv
import io
import os
import subprocess

import numpy as np
import pandas as pd
import pytest

from l1core import read_table, select_features
from l1core.cli.arguments import parse_arguments
from l1core.data.examples import load_example
from l1core.report import exports
from l1core.report.command import repeat_command
from l1core.report.spreadsheet import csv_bytes


def cells(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("guard", "texts"),
    [
        ("'", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "-ve", "＝1"]),
        ("\t", ["007", "SEPT2", "MARCH1", "2310009E13", "1-4", "4111111111111111"]),
        ("", ["a*b*c", "$x$", "<b>x</b>", "年龄", 'a "b", c', "a\nb", "-", "-1.5", "0", "0.5"]),
    ],
)
def test_text_stays_text_in_a_spreadsheet(guard, texts):
    guarded = [guard + text for text in texts]
    for dtype in ("str", object, "category"):
        frame = pd.DataFrame([texts], columns=texts, dtype=dtype)
        assert cells(csv_bytes(frame)) == [guarded, guarded]


def test_numbers_stay_exact_numbers():
    frame = pd.DataFrame({"x": [-0.1 - 0.2, np.nan], "id": pd.array([2**60, None], dtype="Int64")})
    assert cells(csv_bytes(frame))[1:] == [[repr(-0.1 - 0.2), f"\t{2**60}"], ["", ""]]


@pytest.fixture(scope="module")
def selection():
    rng, lines = np.random.default_rng(0), ["id;dose;noise;twin;near;年龄;y"]
    for row in range(60):
        dose, age = rng.integers(1, 99), rng.integers(20, 80)
        shown = {3: "", 4: "lost", 5: -999, 6: -999}.get(row, dose)
        y = "" if row == 7 else f"{dose + rng.normal():.2f}".replace(".", ",")
        noise, near = rng.integers(999), dose + rng.integers(60)
        lines.append(f"{row:03};{shown};{noise};{2 * noise};{near};{age};{y}")
    table = read_table("\n".join(lines).encode(), name="trial.csv")
    return select_features(table, "y", n_features=1, keep="年龄", subsamples=4)


def test_the_list_as_csv_and_as_names(selection):
    listed, kept = pd.read_csv(io.BytesIO(exports.FEATURES.build(selection))).to_dict("records")
    assert (listed["feature"], listed["stability"], kept["feature"]) == ("dose", "stable", "年龄")
    assert listed["weight"] == pytest.approx(selection.l1_bound)
    assert listed["coefficient"] == pytest.approx(1, abs=0.1)
    assert listed["stand_ins"] == f"near ({selection.stand_ins['dose']['near']:.3f})"
    assert (listed["kept"], kept["kept"]) == (False, True)
    assert exports.NAMES.build(selection) == b"dose\n"


def test_the_cut_down_table_has_every_row_as_it_was_read(selection):
    header, *rows = cells(exports.TABLE.build(selection))
    assert header == ["id", "dose", "年龄", "y"]
    assert [row[0] for row in rows] == [f"\t{row:03}" for row in range(60)]
    assert [row[1] for row in rows[3:6]] == ["", "lost", "-999"]
    assert rows[0][1].isdigit()
    assert rows[7][3] == ""


def test_the_cut_down_table_reads_back(selection):
    again = read_table(exports.TABLE.build(selection))
    expected = exports.prediction_frame(selection.model, selection.analysis.table)
    pd.testing.assert_frame_equal(exports.prediction_frame(selection.model, again), expected)


def test_row_names_and_a_clashing_identifier_are_carried_along(selection):
    table = read_table("prediction,dose,年龄\nr1,first,1,30\nr2,second,2,40\n".encode())
    frame = exports.prediction_frame(selection.model, table)
    assert frame.iloc[:, :2].to_numpy().tolist() == [["r1", "first"], ["r2", "second"]]
    assert frame["prediction"].tolist() == selection.predict(table).tolist()


@pytest.mark.parametrize("target", ["diagnosis", "mean area"])
def test_every_file_can_be_made_of_an_empty_list(target):
    empty = select_features(load_example("breast_cancer").table, target, l1_bound=0)
    files = {export: export.build(empty) for export in exports.EXPORTS}
    assert files[exports.NAMES] == b""
    assert len(cells(files[exports.FEATURES])) == 1
    assert b"No feature is selected" in files[exports.REPORT]
    assert files[exports.COMMAND].startswith(b"l1core select --example breast_cancer --target")


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_names_pass_through_a_shell_unchanged(tmp_path):
    names = ["=1+1", "a*b*c", "$x$", "<b>x</b>", "007", "it's", 'say "hi"', "-x", "--json", "年龄"]
    names += ["`touch hit`", "$(touch hit)", "a;b", "a\\", "a\\b", "a\\\\b", "~", "#1", "5%", "x!"]
    names += ["a\x1b[201~b", "a\tb", "{a,b}", "a, b", "--", "-1"]
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, len(names) + 1)), columns=[*names, "x"])
    frame["-y"] = rng.choice(["two\nlines", "other"], 40)
    table = read_table(frame.to_csv(index=False).encode(), name="-my table.csv")
    choices = {"exclude": names, "positive": "two\nlines", "l1_bound": 0.1}
    command = repeat_command(select_features(table, "-y", **choices))
    assert "\x1b" not in command
    script = f"l1core() {{ printf '%s\\0' \"$@\"; }}\n{command}".encode()
    words = subprocess.run(["sh"], input=script, capture_output=True, check=True, cwd=tmp_path)
    parsed = parse_arguments(words.stdout.decode().split("\0")[:-1])
    assert (parsed.file, parsed.target) == ("./-my table.csv", "-y")
    assert (parsed.exclude, parsed.positive, parsed.bound) == tuple(choices.values())
    assert not any(tmp_path.iterdir())
