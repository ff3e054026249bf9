"""Each refusal names its cause, and no file gets a traceback."""

import contextlib
import io
import re
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import difcore
from difcore import InputError
from difcore.reading import limits
from difcore.reading.formats import load
from difcore.reading.read import draft
from difcore.reading.recipe import Recipe, meanings
from difcore.reading.shapes import arrange
from difcore.reading.source import Source
from pages.loading.columns import propose_columns
from pages.loading.files import propose_key_row, propose_shape
from pages.loading.meanings import propose_meaning
from tests.simulated import read

LONG = {"long": ("id", "item", "x")}
STRING = {"items": (), "string": "s"}


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("", {}, "test.csv is empty"),
        ("\n \n", {}, "test.csv is empty"),
        ("g,Q1\n", {}, "test.csv"),
        ("h,Q1\nF,1", {}, 'no column "g". Choose among "h", "Q1"'),
        ("g,Q1\nF,1", {"items": "Q1:Q9"}, 'no column "Q9"'),
        ("g,Q1\nF,1", {"items": "g,Q1"}, '"g" is chosen as an item'),
        ("g,Q1,Q1,Q2,Q3\nF,1,0,1,1", {}, 'more than one column named "Q1"'),
        ("Title\ng,Q1,Q2\nF,1,0\n\nM,1\nM,0,0", {}, "Line 5 of test.csv has 2 cells"),
        ("g,Q1\n7,F,1\n9,M,0", {"header_row": 1}, "Line 2 of test.csv has 3 cells"),
        ('g,Q1,name\nF,1,"Al\nM,0,Bo\nM,1,Cy\n', {}, "quotation mark"),
        ("g,Q1\nF,1\n\nM,", {}, '"Q1" has an empty cell in row 4 of test.csv. Say what that means: `blank='),
        ("g,Q1\nF,1\nM,0\nM,9", {}, '"Q1" holds "9" in row 4'),
        ("g,Q1\nF,1\nM,0\nM,-1", {}, '"Q1" holds "-1"'),
        ("g,Q1\nF,1\nM,0\nM,3", {}, "but no 2"),
        ("g,Q1\nF,1\nM,0.37\nM,0", {}, '"0.37" in row 3 of test.csv, which fits no even steps'),
        ("g,Q1\nF,A\nM,B", {}, "(`key`)"),
        ("g,Q1\nF,A\nM,9", {"key": {"Q1": "A"}}, "`omitted=9`"),
        ("g,Q1\nF,A\nM,*", {"key": {"Q1": "A"}}, "`omitted='*'`"),
        ("g,Q1\nF,1\nM,2\nM,9", {"key": {"Q1": "1"}}, "`omitted=9`"),
        ("g,Q1\nF,A\nM,B", {"key": {"R1": "A"}}, "same names"),
        ("g,Q1\nF,A\nM,B", {"key": {"Q1": "C"}}, "Most keys match no response"),
        ("g,Q1\nF,1\nM,0", {"key": {"Q1": "A"}}, "scored already"),
        ("g,Q1,Q2\nF,1,1\nM,2,2\nM,3,3", {"key": {"Q1": "2"}}, "has no key"),
        ("g,Q1\nF,A", {"key_in_order": ("A", "B")}, "2 answers for 1 items"),
        ("g,w,Q1\nF,1,1\nM,-2,0", {"weight": "w"}, '"w" holds "-2" in row 3'),
        ("g,w,Q1\nF,,1\nM,2,0", {"weight": "w"}, '"w" is empty in row 2'),
        ('g,w,Q1\nF,987,1\nM,"1,234",0', {"weight": "w"}, "thousands or decimals"),
        ("g,m,Q1\nF,1,1", {"match": "m"}, "`match_reliability`"),
        ("g,m,Q1\nF,high,1", {"match": "m", "match_reliability": 1}, '"high" in row 2'),
        ("g,Q1\nF,1", {"leave_out": {"g": ("X",)}}, 'no value "X"'),
        ("g,Q1\n,1\n,0", {"header_row": 1}, "No examinee is left"),
        ("id,g,item,x\n7,F,Q1,1\n8,M,Q1,1\n7,F,q1,0", LONG, 'Rows 2 and 4 of test.csv both hold item "Q1"'),
        ("id,g,item,x\n7,F,Q1,1\n7,M,Q2,1", LONG, 'Examinee "7" has "F"'),
        ("g,s\nF,10110\nM,110", STRING, "leading zeros"),
        ("g,s\nF,1.0111E+19\nM,1.1E+19", STRING, "lost digits"),
        ("g,s\n" + "F,ABC\n" * 20 + "M,ABCD", STRING, "row 22 of test.csv is longer"),
        ("F10 \nM1\n", {"layout": (("g", 1, 1), ("Q1", 2, 1), ("Q2", 3, 2))}, "Line 2 of test.csv"),
        ("g,Q1\nF,1", {"item_map": (("M", "Q1", "Q1", ""),)}, 'no entries for "F"'),
        ("g,Q1\nF,1", {"encoding": "klingon"}, "encoding"),
        ("g,Q1\nF,1", {"separator": "::"}, "separator"),
    ],
)
def test_message(text, choices, message, read_text):
    with pytest.raises(InputError, match=re.escape(message)):
        read_text(text, **choices)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "sav", "dta", "parquet", "csv"])
@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"$FL2"])
def test_damaged_files(suffix, start):
    with pytest.raises(InputError, match=r"damaged|not plain text"):
        load(Source(f"test.{suffix}", start + bytes(range(256)) * 4), Recipe())


def test_a_workbook_that_unpacks_too_far():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(210_000_000))
    with pytest.raises(InputError, match="unpacks to"):
        load(Source("test.xlsx", file.getvalue()), Recipe())


def test_a_workbook_with_a_stray_cell_in_its_far_corner(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "test.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "g")
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="XFD1048576"):
        load(tmp_path / "test.xlsx", Recipe())


def test_an_error_cell_is_not_an_empty_one(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "test.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["g", "F", "M"])
        sheet.write_column("B1", ["Q1", 1])
        sheet.write_formula("B3", "=NA()", None, "#N/A")
    with pytest.raises(InputError, match="#N/A"):
        read(tmp_path / "test.xlsx", Recipe(items="Q1", group=("g",), **meanings({"": "omitted"})))


@pytest.mark.parametrize("limit", ["FILE_BYTES", "EXAMINEES", "ITEMS", "COLUMNS", "CELLS"])
def test_limits(limit, read_text, monkeypatch):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(InputError, match="the limit is 1"):
        read_text("g,Q1,Q2\nF,1,0\nM,0,1")


ODD = ["", " ", "2", "9", "-1", "1.0", "0,5", "A", "b a", "NA", "Total", "KEY", '"', "é", "1e400", "9" * 20]
CELLS = st.sampled_from(["0", "1"] * 12 + ODD)
CHOICES = st.sampled_from(
    [
        {},
        {"blank": "not-presented", "omitted": [9, "NA"], "scored": "Q*"},
        {"blank": "omitted", "trailing_not_reached": True},
        {"key": ["1", "A", "0"], "blank": "not-reached"},
        {"key_row": "KEY"},
        {"weight": "x"},
        {"match": "x", "match_reliability": 0.5},
        {"long": ("x", "Q1", "Q2"), "items": (), "blank": "not-presented"},
        {"string": "x", "items": (), "blank": "omitted"},
        {"cut": {"g": 1}, "reference": "under 1"},
        {"leave_out": {"x": 1}},
        {"leave_out": {"x": [0, 1]}, "long": ("x", "Q1", "Q2"), "items": ()},
    ]
)


@settings(max_examples=250)
@given(st.lists(st.lists(CELLS, min_size=5, max_size=5), max_size=8), CHOICES, st.sampled_from(",;\tf"))
def test_any_small_file_gives_a_result_or_a_message(rows, choices, separator):
    names = ["g", "x", "Q1", "Q2", "Q3"]
    text = "\n".join(separator.join(row) for row in [names, *rows])
    data = pd.DataFrame(rows, columns=names) if separator == "f" else Source("test.csv", text.encode())
    with contextlib.suppress(InputError):
        analysis = difcore.analyze(data, **{"items": "Q*", "group": "g", "reference": 0, **choices})
        assert len(analysis.items) > 0
    with contextlib.suppress(InputError):
        tables = load(data, Recipe())
        shape = propose_shape(tables[0])
        recipe = Recipe(long=shape.long, string=shape.string, key_row=propose_key_row(tables[0]))
        drafted = draft(tables, Recipe(items=propose_columns(arrange(tables, recipe)).items))
        assert all(propose_meaning(code, drafted.items) for code in drafted.questions.codes)
