"""What stands far down a file counts as much as what stands in its first lines."""

import gzip

import pytest

from l1core import read_table
from l1core.data.files.codes import _code_starts
from l1core.data.notes import Alert
from l1core.data.numerals import is_code

PLACES = pytest.mark.parametrize("place", [5, 1500, 2999])


def table_with(line, place, usual="{i},{j},1.5", separator=",", encoding="utf-8"):
    lines = [usual.format(i=10 + i % 90, j=i % 7) for i in range(3000)]
    lines[place] = line
    text = "\n".join(["a,b,c", *lines]).replace(",", separator)
    return read_table(text.encode(encoding))


def alerts(table):
    return [note for note in table.notes if isinstance(note, Alert)]


@PLACES
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " "])
@pytest.mark.parametrize("code", ["00123", '"00123"', "12345678901234567"])
def test_a_code_makes_its_column_labels(place, separator, code):
    frame = table_with(f"{code},1,2.5", place, separator=separator).frame
    assert frame["a"].iloc[[0, place]].tolist() == ["10", code.strip('"')]
    assert frame["b"].dtype.kind + frame["c"].dtype.kind == "if"


@PLACES
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_code_is_found_in_the_last_column_and_text_is_left_as_written(place, encoding):
    frame = table_with('"é, 007",1,08', place, '"é, {j}",{j},{i}', encoding=encoding).frame
    assert frame.iloc[place].tolist() == ["é, 007", 1, "08"]


def test_a_code_is_found_past_the_first_piece_that_is_parsed():
    frame = read_table(gzip.compress(b"a,b\n" + b"12,3\n" * 700_000 + b"012,3\n")).frame
    assert frame["a"].value_counts().to_dict() == {"12": 700_000, "012": 1}


def test_a_code_is_found_far_to_the_right():
    header, row = ",".join(f"g{j}" for j in range(2500)), "1.5," * 2499
    assert read_table(f"{header}\n{row}12\n{row}07\n".encode()).frame["g2499"][1] == "07"


@pytest.mark.parametrize(
    "cell", ["0", "00", "01", "10", "100", "0.05", "1.05", "01.5", "-01", "9" * 15, "9" * 16]
)
def test_the_scan_agrees_with_the_rule_for_one_cell(cell):
    assert _code_starts(f"\n{cell},{cell}".encode(), ",") == [1, len(cell) + 2] * is_code(cell)


@PLACES
@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("line", ["12,3", "12", '"1,2",3'])
def test_a_short_row_is_pointed_out(place, separator, line):
    found = alerts(table_with(line, place, separator=separator))
    assert any(f"fewer cells than the others ({place + 2:,})" in note for note in found)


@PLACES
def test_a_short_row_is_found_among_cells_of_several_lines(place):
    (note,) = alerts(table_with("x,3", place, '"one\ntwo",{j},1.5'))
    assert f"({2 * place + 2:,})" in note


@PLACES
@pytest.mark.parametrize("line", ["12,3,", "12,3,NA", "", "# paused, then resumed"])
def test_gaps_and_comments_are_no_short_rows(place, line):
    assert not alerts(table_with(line, place))


@PLACES
def test_a_trailing_separator_hides_no_short_row(place):
    assert alerts(table_with("12,3", place, "{i},{j},1.5,"))
    assert not alerts(table_with("12,3,4", place, "{i},{j},1.5,"))


@pytest.mark.parametrize("words", [("TRUE", "FALSE"), ("yes", "1.50")])
def test_labels_stay_as_written_where_a_long_run_of_them_could_be_converted(words):
    text = "a,b\n" + f"{words[0]},3\n" * 700_000 + f"{words[1]},3\n" * 700_000
    assert set(read_table(text.encode()).frame["a"]) == set(words)
