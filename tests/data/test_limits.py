"""Input past a limit is refused before the memory is spent."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from l1core import InputError, read_table
from l1core.data import limits

READ_UNDER_A_MEMORY_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))
from l1core import InputError, read_table
try:
    read_table(sys.argv[1])
except InputError as error:
    print(error)
"""


def packed(start, piece, times):
    """Gzip members may follow one another, so a huge text needs compressing only once."""
    return gzip.compress(start) + gzip.compress(piece) * times


def sheet_with(cells):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(buffer)
    return buffer.getvalue()


def rezipped(content, change):
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name, data in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, data)
    return buffer.getvalue()


def padded_workbook():
    padding = {"xl/padding.xml": bytes(limits.MAX_WORKBOOK_BYTES)}
    return rezipped(sheet_with({"A1": 1}), lambda members: members | padding)


def one_text_in_every_cell():
    row = b"<row>" + b'<c t="s"><v>0</v></c>' * 100 + b"</row>"
    members = {
        "xl/sharedStrings.xml": b"<sst><si><t>" + b"x" * 100_000 + b"</t></si></sst>",
        "xl/worksheets/sheet1.xml": b"<worksheet><sheetData>%s</sheetData></worksheet>"
        % (row * 500),
    }
    return rezipped(sheet_with({"A1": "x"}), lambda old: old | members)


def repeated_ods_cell():
    buffer = io.BytesIO()
    pd.DataFrame({"a": [1]}).to_excel(buffer, engine="odf", index=False)

    def repeat(members):
        xml = members["content.xml"]
        xml = xml.replace(
            b"<table:table-row", b'<table:table-row table:number-rows-repeated="9000"'
        )
        cell = b"<table:table-cell "
        xml = xml.replace(cell, cell + b'table:number-columns-repeated="5000" ')
        return members | {"content.xml": xml}

    return rezipped(buffer.getvalue(), repeat)


def parquet(column):
    buffer = io.BytesIO()
    pq.write_table(pa.table({"a": column}), buffer, store_schema=False)
    return buffer.getvalue()


TOO_LARGE = {
    "rows": (lambda: packed(b"a,b\n", b"1,2\n" * 10**6, 11), "10,000,000 rows"),
    "columns": (lambda: (b"1," * 200_001 + b"1\n") * 3, "200,000 columns"),
    "columns by spaces": (lambda: (b"1 " * 9_000_000 + b"1\n") * 2, "200,000 columns"),
    "cells": (lambda: packed(b"", (b"1," * 999 + b"1\n") * 1000, 301), "300,000,000 cells"),
    "unpacked size": (lambda: packed(b"a,b\n", b"1" * 10**6 + b"\n", 9000), "unpacks to more"),
    "line": (lambda: packed(b"a,b\n", b"1" * 10**7, 3), "Line 2 is longer"),
    "late line": (lambda: packed(b"a,b\n" + b"1,2\n" * 2000, b"1" * 10**7, 190), "is longer"),
    "late cells": (lambda: packed(b"a,b\n" + b"1,2\n" * 2000, b"," * 10**7 + b"\n", 99), "cells"),
    "workbook": (padded_workbook, "unpacks to more"),
    "far cell": (lambda: sheet_with({"A1": 1, "XFD1048576": 1}), "20,000,000 cells"),
    "shared text": (one_text_in_every_cell, "unpacks to more"),
    "ods repeats": (repeated_ods_cell, "20,000,000 cells"),
    "parquet rows": (lambda: parquet(np.zeros(10_000_001, np.int8)), "10,000,000 rows"),
    "parquet text": (
        lambda: parquet(pa.DictionaryArray.from_arrays(np.zeros(10**5, np.int32), ["x" * 10**5])),
        "unpacks to more",
    ),
}


def refusal(path):
    command = [sys.executable, "-c", READ_UNDER_A_MEMORY_CAP, path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
@pytest.mark.parametrize("kind", TOO_LARGE)
def test_input_past_a_limit_is_refused_under_a_memory_cap(kind, tmp_path):
    make, message = TOO_LARGE[kind]
    (tmp_path / "input").write_bytes(make())
    assert message in refusal(tmp_path / "input")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 2 GB"):
        read_table(tmp_path / "huge.csv")


def test_indicators_count_against_the_limit_on_cells(frame, build, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 2000)
    with pytest.raises(InputError, match="one column for each level"):
        build(frame.assign(k=np.resize(list("ABCDEFGHIJ"), 200)))


def test_an_upload_is_read_without_opening_a_file_for_writing():
    uploads = [sheet_with({"A1": "a", "A2": 1}), parquet([1, 2]), packed(b"a\n", b"1\n", 2)]
    script = f"""
import os, sys
from l1core import read_table
def watch(event, details):
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        print("wrote", details[0])
sys.addaudithook(watch)
print([len(read_table(upload).frame) for upload in {uploads!r}])
"""
    done = subprocess.run([sys.executable, "-B"], input=script, capture_output=True, text=True)
    assert done.stdout.strip() == "[1, 2, 2]"
