"""How much memory a zipped workbook would take, measured before it is loaded.

A sheet is loaded as a full rectangle, so a tiny file with one cell in a far corner, a row
repeated a million times, or one long text shared by every cell could exhaust memory.
"""

import re
import zipfile
from collections import Counter
from typing import IO

from l1core.data import limits
from l1core.errors import InputError

_TAG = rb"<(?:\w+:)?"
_XLSX_CELL = _TAG + rb"""c [^<>]*?\br=["']%s["'][^<>]*(?<!/)>"""
_XLSX_COLUMN = re.compile(_XLSX_CELL % rb"([A-Za-z]+)\d+")
_XLSX_ROW = re.compile(_XLSX_CELL % rb"[A-Za-z]+(\d{1,12})\d*")
_SHARED_TEXT = re.compile(_TAG + rb"si\b")
_SHARED_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*""" + _TAG + rb"v>(\d{1,12})")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


def check_workbook(content: IO[bytes]) -> None:
    """Refuse a workbook that unpacks to too much. The old .xls format is small by design."""
    content.seek(0)
    if content.read(2) != b"PK":
        return
    with zipfile.ZipFile(content) as archive:
        _check_bytes(sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.bin" in archive.namelist():
            raise InputError("Binary workbooks (.xlsb) are not read. Save it as .xlsx or CSV.")
        shared = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
        lengths = [len(text) for n in shared for text in _SHARED_TEXT.split(_read(archive, n))[1:]]
        for member in archive.infolist():
            xml = _read(archive, member.filename)
            if member.filename == "content.xml":
                _check_ods(xml)
            elif b"sheetData" in xml:
                _check_xlsx_sheet(xml, lengths)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    # Asking for the declared size keeps a member that lies about it from unpacking further.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


def _check_bytes(size: int) -> None:
    limits.check_size(size, limits.MAX_WORKBOOK_BYTES, "The workbook unpacks to")


def _check_cells(cells: int) -> None:
    if cells > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet spans more than the limit of {limits.MAX_SHEET_CELLS:,} cells. Delete stray "
            "cells far from the table, or save it as CSV or Parquet."
        )


def _check_xlsx_sheet(xml: bytes, shared_lengths: list[int]) -> None:
    letters = max(set(_XLSX_COLUMN.findall(xml)), key=lambda s: (len(s), s.upper()), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))
    _check_cells(width * max(map(int, set(_XLSX_ROW.findall(xml))), default=0))
    if max(shared_lengths, default=0) * xml.count(b"v>") > limits.MAX_WORKBOOK_BYTES:
        uses = Counter(map(int, _SHARED_USE.findall(xml)))
        _check_bytes(sum(length * uses[index] for index, length in enumerate(shared_lengths)))


def _check_ods(xml: bytes) -> None:
    """All sheets of an ODS file are loaded at once, with their repeats written out."""
    earlier = rows = columns = height = width = size = 0
    row_repeat, copies, text_start = 1, 0, 0
    for tag in _ODS_TAG.finditer(xml):
        size += copies * (tag.start() - text_start)
        kind, attributes, copies = tag[1], tag[2] or b"", 0
        repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
        if kind == b"table":
            earlier, rows, height, width = earlier + height * width, 0, 0, 0
        elif kind == b"table-row":
            rows, row_repeat, columns = rows + repeat, repeat, 0
        else:
            columns += repeat
            if b"value" in attributes:
                height, width = rows, max(width, columns)
                copies, text_start = repeat * row_repeat, tag.end()
    _check_cells(earlier + height * width)
    _check_bytes(size + copies * max(0, xml.find(b"</table:", text_start) - text_start))
