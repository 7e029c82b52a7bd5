import hashlib
import io
import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from l1core import InputError, read_table
from l1core.data.notes import Alert
from l1core.data.table import table_from_frame


def read(text, **options):
    return read_table(text.encode(), **options)


def column(cells, **options):
    return read("x;k\n" + "".join(f"{cell};a\n" for cell in cells), **options).frame["x"]


def test_every_real_table_reads_as_its_makers_meant(real_data):
    for name, right in json.loads((real_data / "tables.json").read_bytes()).items():
        frame = read_table(real_data / "tables" / name).frame
        assert frame.shape == (right["rows"], right["columns"]), name
        assert {*right["identifiers"], right["target"]} - {None} <= set(frame), name
        assert all(frame[column].dtype.kind in "if" for column in right["numeric"]), name
        missing = frame.isna().sum()
        assert missing[missing > 0].to_dict() == right["missing"], name


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("1.5,2,3\n4.5,5,7\n2.5,9,1\n", ["0", "1", "2"], 3),
        ("1,5;2,5\n3,25;4,5\n1,75;2,5\n", ["0", "1"], 3),
        ("a,x\nb,y\na,y\nb,x\na,x\n", ["0", "1"], 5),
        ("colour,size\nred,big\nred,small\nblue,big\n", ["colour", "size"], 3),
        ("land,2001,2002,2003\nA,5,3,9\nB,1,7,2\nC,4,4,8\n", ["land", "2001", "2002", "2003"], 3),
        ("gene,17,5,230\ng1,.5,1.5,2.5\ng2,.1,.7,.2\n", ["gene", "17", "5", "230"], 2),
        ("0,1,2\n.5,.1,.9\n.3,.8,.2\n", ["0", "1", "2"], 2),
        ("#,name,hp\n1,a,45\n2,b,60\n3,c,80\n", ["#", "name", "hp"], 3),
        (",x\n1,2.5\n2,3.5\n", ["Unnamed: 0", "x"], 2),
        ("x\nr1,2.5\nr2,3.5\n", ["x"], 2),
        ("My results\nx,y\n1,2.5\n2,3.5\n", ["x", "y"], 2),
        ("Made,today\nBy,us\n\nx,y,z\n1,2,4\n2,3,9\n5,1,1\n7,7,2\n", ["x", "y", "z"], 4),
        ("a,a,a.1, b \n1,2,3,4\n", ["a", "a.2", "a.1", "b"], 1),
        ("dose\n1.5\n2.5\n", ["dose"], 2),
        ("full name\nAnn Lee\nBo Chen\n", ["full", "name"], 2),
        ("tags,y\na|b|c,1\nd|e|f,0\ng|h|i,1\n", ["tags", "y"], 3),
        ('note,y\n"one\ntwo",1\n"a; b",0\n', ["note", "y"], 2),
        ("| a | b |\n|---|---|\n| 1 | x |\n| 2 | y |\n", ["a", "b"], 2),
        ("a,b,c\n+,-,+\n-,-,-\n+,+,+\n", ["a", "b", "c"], 3),
        ("kind,n\nTotal,1\nPart,2\nTotal,5\n", ["kind", "n"], 3),
        ("name,a,b\nAnn Lee,1,2\nBo Chen,2,5\nCy Dunn,4,1\n", ["name", "a", "b"], 3),
        ("=1+1,$x$,<b>x</b>,007\n1,2,3,4\n5,1,2,9\n", ["=1+1", "$x$", "<b>x</b>", "007"], 2),
        ("k;m;x\na;b;1,5\nc;d;2,25\ne;f;3,5\n", ["k", "m", "x"], 3),
        ("x y\n1,5 2,5\n3,25 4,5\n1,75 2,5\n6,5 1,5\n", ["x", "y"], 4),
        ("1,,,,\n2,,,,\n3,5,1,9,2\n4,6,2,2,7\n5,1,8,3,3\n", ["0", "1", "2", "3", "4"], 5),
        ("part,y\nbook 1 end,a\nbook 2 end,b\nbook 3 end,a\nbook 4 end,a\n", ["part", "y"], 4),
        ("tags,y\n1|2,a\n3|4,b\n5|6,a\n", ["tags", "y"], 3),
        ("'dose' 'y'\n1.5 0\n2.5 1\n", ["dose", "y"], 2),
        ("a,b\n1,2\n3,5\n4,1\nFootnotes\n1: in June\n", ["a", "b"], 3),
        ("a b c d\n" + "1 2 3 4\n5 1 2 9\n" * 9 + "The rest was lost\n", ["a", "b", "c", "d"], 18),
        ("a,b,c,d\n" + "1,2,3,x\n5,1,2,y\n" * 9 + "lost,gone,unread,x\n", ["a", "b", "c", "d"], 19),
        ("a b c\n" + '1.5   2\t"x y"\n2.5   3\t"z"\n' * 9, ["a", "b", "c"], 18),
        ("PAR1,y\n1,2\n", ["PAR1", "y"], 1),
    ],
)
def test_the_header_is_found(text, columns, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (columns, rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("a,b\n", "no rows"),
        ('[{"a": 1}, {"a": 2}]', "JSON"),
        ("<!DOCTYPE html>\n<p>a,b</p>", "HTML"),
        (
            "It was a dark night\nand rain fell on the roof of the inn\nas it often does here",
            "Line",
        ),
        ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has more cells"),
        ("a,b\n" + "1,2\n\n" * 1500 + "3,4,5\n", "Line 3,002 has more cells"),
        ("a,b\n" + "1,2\n" * 1500 + "3,4,5,6\n", "Line 1,502 has more cells"),
        ('a,b\n1,x\n2,y\n3,"z\n4,x\n', "line 4 is never closed"),
        ('a,b\n1,x\n2,"y\n3,x\n4,y\n5,x"\n6,y\n', "near line 3 runs on over 2 whole rows"),
        ("a,b,c\n1,2,3,4,5\n5,6,7,9,1\n", "Line 1 names 3 columns"),
        ("a;b\n1,234;5\n12,345;6\n", "Line 2: '1,234' could have decimals or thousands"),
        ("a;b\n950;5\n1.234;6\n", "Line 3: '1.234' could have decimals or thousands"),
    ],
)
def test_what_is_no_table_or_ambiguous_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"separator": "::"}, "one ASCII character"),
        ({"decimal": "x"}, "decimal mark"),
        ({"encoding": "klingon"}, "Unknown encoding"),
        ({"encoding": "ascii"}, "not ascii text"),
        ({"sheet": "Data"}, "no workbook"),
        ({"skip_rows": -1}, "0 or more"),
        ({"skip_rows": 99}, "empty below"),
        ({"skip_footer": 99}, "no rows"),
        ({"header": 3}, "True or False"),
        ({"feature_names": "a"}, "features are in rows"),
    ],
)
def test_a_bad_override_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        read("é,b\n1,2\n", **options)


def test_unreadable_files_are_named(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="Cannot read"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="neither text nor"):
        read_table(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)


def test_each_guess_can_be_overridden():
    assert column(["1,234", "5"], decimal=",").tolist() == [1.234, 5]
    assert column(["1,234", "5"], decimal=".").tolist() == [1234, 5]
    assert read("a,b\n1,2\n", header=False).frame.shape == (2, 2)
    assert list(read("1,2\n3,5\n", header=True).frame) == ["1", "2"]
    assert list(read("a,b\nc,d\n1,2\n", skip_rows=1).frame) == ["c", "d"]
    assert list(read("a:b\n1:2\n", separator=":").frame) == ["a", "b"]
    assert len(read("k,n\na,1\nb,2\nTotal,3\n", skip_footer=0).frame) == 3
    assert list(read_table("é,b\n1,2\n".encode("cp437"), encoding="cp437").frame) == ["é", "b"]


def test_the_guesses_are_reported_and_repeat_the_read():
    text = "Title\n\nk;n\na;1,5\nb;2\nTotal;3,5\n"
    table = read(text, header=True)
    guessed = table.guessed
    assert (guessed.separator, guessed.decimal, guessed.skip_rows) == (";", ",", 2)
    assert (guessed.skip_footer, table.options.header, table.options.separator) == (1, True, None)
    pd.testing.assert_frame_equal(read(text, **asdict(guessed)).frame, table.frame)
    assert any("'Total'" in note for note in table.notes)
    assert not any(isinstance(note, Alert) for note in table.notes)


def test_a_sheet_can_be_chosen():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        pd.DataFrame({"a": [1], "b": [2]}).to_excel(writer, sheet_name="Small", index=False)
        pd.DataFrame({"c": ["007", "8"], "d": [2, 5]}).to_excel(
            writer, sheet_name="Big", index=False
        )
    table = read_table(buffer)
    assert (table.sheets, table.guessed.sheet) == (("Small", "Big"), "Big")
    assert table.frame["c"].tolist() == ["007", "8"]
    assert list(read_table(buffer, sheet="Small").frame) == ["a", "b"]
    with pytest.raises(InputError, match="Did you mean 'Small'"):
        read_table(buffer, sheet="smal")


def test_paths_bytes_and_open_files_agree_and_stay_open(tmp_path):
    content = b"a,b\n1,2\n"
    path = tmp_path / "données.csv"
    path.write_bytes(content)
    with path.open("rb") as file:
        tables = [read_table(source) for source in (path, str(path), file, file, content)]
        assert not file.closed
    assert {table.digest for table in tables} == {hashlib.sha256(content).hexdigest()}
    assert tables[0].name == tables[2].name == "données.csv"
    assert list(read_table(io.StringIO("é,b\n1,2\n")).frame) == ["é", "b"]


def test_stray_words_are_named_and_come_back_for_export():
    table = read("x,k\n" + "1,a\n2,a\n3,a\n" * 4 + "broken,a\n")
    assert table.frame["x"].isna().tolist() == [False] * 12 + [True]
    assert "'broken' in row 13" in next(note for note in table.notes if isinstance(note, Alert))
    assert table.as_read(["x"]).to_csv(index=False).split()[-2:] == ["3", "broken"]


def test_a_stray_word_far_down_a_long_file_leaves_the_numbers_intact():
    table = read("x;y\n" + "1,5;2\n" * 700_000 + "oops;3\n")
    assert table.frame["x"].sum() == 1.5 * 700_000


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "13"],
        ["12345678901234567891", "12345678901234567892"],
        ["0", "1", "2", "3+"] * 5,
        ["None", "Brick", "Stone"],
        ["NA", "EU", "APAC"],
        ["01.02.2020", "15.03.2021"],
        ["1st", "2nd", "3rd"],
        ["TRUE", "FALSE"],
        ["50-", "55-", "60-"],
    ],
)
def test_labels_stay_as_written(cells):
    assert column(cells).tolist() == cells


def test_codes_stay_as_written_in_a_wide_file():
    header, row = ",".join(f"g{j}" for j in range(2500)), ",".join(["1.5", "2"] * 1250)
    frame = read(f"id,{header},class\n007,{row},a\n012,{row},b\n").frame
    assert frame.iloc[1, [0, 1, 2, -1]].tolist() == ["012", 1.5, 2, "b"]


def test_na_among_ordinary_labels_is_missing():
    assert column(["yes", "NA", "no", "?"]).isna().tolist() == [False, True, False, True]


def test_columns_lined_up_with_spaces_keep_the_spaces_in_their_cells():
    text = (
        "  id    schooling  body mass\n   9  12-15 years       60.5\n  11   < 12 years       71.0\n"
    )
    table = read(text)
    assert table.frame.to_dict("list") == {
        "id": [9, 11],
        "schooling": ["12-15 years", "< 12 years"],
        "body mass": [60.5, 71],
    }
    pd.testing.assert_frame_equal(read(text, **asdict(table.guessed)).frame, table.frame)


def test_measurements_stay_numbers_however_many_lie_below_a_limit():
    limits = ["<0.5", "<0.6", "<0.8", "<1"] * 10
    values = [1.5 + step for step in range(12)]
    assert column([*limits, *values]).tolist() == [0.5, 0.6, 0.8, 1] * 10 + values


def test_short_lines_are_pointed_out():
    table = read("a,b,c\n1,2,3\n4,5\n6,7,9\n")
    assert any(isinstance(note, Alert) and "(3)" in note for note in table.notes)


def test_a_dataframe_is_cleaned_and_left_unchanged():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], dtype="Int64"),
            "flag": [True, None, False],
            "grade": pd.Categorical([3, 1, 3]),
            "colour": pd.Categorical(["red", "Red ", "blue"]),
            "mixed": [1, "2.5", None],
            "when": pd.to_datetime(["2024-01-01", None, "2024-03-01"]),
            "lists": [[1], [2], [1]],
            "0": np.float32([1, 2, 3]),
        },
        index=[5, 5, 7],
    )
    before = frame.copy()
    cleaned = table_from_frame(frame).frame
    pd.testing.assert_frame_equal(frame, before)
    assert list(cleaned) == ["0", "flag", "grade", "colour", "mixed", "when", "lists", "0.1"]
    assert "".join(dtype.kind for dtype in cleaned.dtypes) == "fbOOfMOf"
    assert cleaned["colour"].tolist() == ["red", "red", "blue"]
    np.testing.assert_array_equal(cleaned["mixed"], [1, 2.5, np.nan])


@pytest.mark.parametrize(("name", "value"), [("x", 0.5), ("n", 7), ("k", "c")])
def test_one_cell_changes_a_dataframes_digest(name, value):
    frame = pd.DataFrame({"x": np.arange(100_000.0), "n": 1, "k": "a"})
    digest = table_from_frame(frame).digest
    assert table_from_frame(frame.copy()).digest == digest
    frame.loc[54_321, name] = value
    assert table_from_frame(frame).digest != digest


@pytest.mark.parametrize(
    ("footer", "rows"),
    [
        ("Mean,1.5,0.5\nSD,1.1,0.5", 8),
        ("Average,1.5,0.5\nMedian,1.5,0\nMax,3,1", 8),
        ("Max,3,1", 9),
        ("Max,3,1\nTotal,15,5", 9),
    ],
)
def test_rows_of_statistics_are_left_out_but_not_a_person_called_max(footer, rows):
    body = "".join(f"p{i},{i % 4},{i % 2}\n" for i in range(8))
    assert len(read_table(f"name,x,y\n{body}{footer}".encode()).frame) == rows


def test_years_name_columns_of_small_counts():
    body = "".join(f"c{i},{i % 7},{i % 5},{i % 3}\n" for i in range(50))
    frame = read_table(f"country,2019,2020,2021\n{body}".encode()).frame
    assert frame.columns.tolist() == ["country", "2019", "2020", "2021"]


def test_genotypes_that_differ_in_case_alone_stay_apart():
    body = "".join(f"{('AA', 'Aa', 'aa')[i % 3]},{i}\n" for i in range(30))
    assert set(read_table(f"locus,x\n{body}".encode()).frame["locus"]) == {"AA", "Aa", "aa"}
