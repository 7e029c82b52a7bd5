import numpy as np
import pandas as pd
import pytest

from l1core import read_table
from l1core.data.matrix.rules import NumberRule
from l1core.data.notes import Alert
from l1core.data.numerals import read_numeral, read_numerals


def table_of(cells):
    return read_table(("k;x\n" + "".join(f"a;{cell}\n" for cell in cells)).encode())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["980k", "1.02M", "8.2M", "1.4B", "9500"], [980e3, 1.02e6, 8.2e6, 1.4e9, 9500]),
        (["9800", "12k", "10.5k"], [9800, 12e3, 10.5e3]),
        (["50k", "65 k"], [50e3, 65e3]),
        (["950", "1.2K", "87"], [950, 1200, 87]),
        (["3.1M", "1.2B"], [3.1e6, 1.2e9]),
        (["$1.5m", "($2bn)", "$300K"], [1.5e6, -2e9, 300e3]),
        (["980k", "1.2m"], [980e3, 1.2e6]),
        (["1,5 M", "980,5 k"], [1.5e6, 980.5e3]),
        (["0.002", "350µ"], [0.002, 350e-6]),
        ([f"{n}.5M" for n in range(12)], [n * 1e6 + 5e5 for n in range(12)]),
    ],
)
def test_a_suffix_multiplies(cells, values):
    table = table_of(cells)
    assert table.frame["x"].tolist() == values
    assert table.unit_of("x") == ""
    assert any("multiply" in note for note in table.notes)
    assert not any(isinstance(note, Alert) for note in table.notes)


@pytest.mark.parametrize(
    "cells", [["0.1M", "0.5M", "1M"], ["5K", "10K"], ["1", "2", "3B"], ["12A", "12B", "14K", "9C"]]
)
def test_a_letter_that_may_mean_something_else_stays_in_its_label(cells):
    assert table_of(cells).frame["x"].tolist() == cells


@pytest.mark.parametrize(("cells", "unit"), [(["298 K", "300"], "K"), (["298m", "300m"], "m")])
def test_a_unit_does_not_multiply(cells, unit):
    table = table_of(cells)
    assert (table.frame["x"].tolist(), table.unit_of("x")) == ([298, 300], unit)


def test_suffixes_are_read_in_rows_too():
    text = b"country,1990,2000,2010\nA,980k,1.02M,1.1M\nB,9500,12k,13k\nC,1,2,4\nD,5,2,9\n"
    frame = read_table(text, transpose=True).frame
    assert frame["A"].tolist() == [980e3, 1.02e6, 1.1e6]
    assert frame["B"].tolist() == [9500, 12e3, 13e3]


def test_one_new_row_is_read_as_its_training_column_was():
    new = table_of(["1.02M"]).frame["x"]
    assert NumberRule("x").apply(new, [], 1e6, 1e6).tolist() == [[1.02e6]]
    assert NumberRule("x").apply(pd.Series(["980k"]), [], 1e6, 1e6).tolist() == [[980e3]]


def test_many_words_read_as_each_does_alone():
    words = ["0,125", "1,125", "(€1.250,5)", " −3e2 ", "-inf", "inf", "5 kg", "", "a\0b", "1\n2"]
    words += ["1'000", "9" * 70, "１２", "7%", "2. Married", "0.125", "3.125"]
    points, commas, units = read_numerals(words)
    alone = [(read_numeral(word) or (np.nan, np.nan))[:2] for word in words]
    np.testing.assert_array_equal(np.column_stack([points, commas]), alone)
    assert (points[:2].tolist()[1], commas[0], units["kg"]) == (1125, 0.125, [6])
