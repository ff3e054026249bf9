"""Files that a library reads otherwise than one would think. LibreOffice wrote those in libreoffice/."""

import decimal
import io
import uuid
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import PIL.Image
import pyarrow as pa
import pyreadstat
import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from pyarrow import parquet

from difcore import InputError, analyze
from difcore.reading import limits
from difcore.reading.recipe import Recipe
from difcore.reading.source import Source
from pages.review.content.delivery import read_content
from pages.review.example import example_review
from pages.text.plain import html_safe, markdown_safe, plotly_safe
from tests.simulated import read

LIBREOFFICE = Path(__file__).with_name("libreoffice")
PLAIN = Recipe(items="Q*", group=("g",))


def content(file, encoding=None):
    delivery = read_content(example_review().tests[0], [Source.of(file)], encoding)
    return {(piece.item, piece.part): piece.value for piece in delivery.pieces}, delivery.notes


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_merged_groups_beside_dates_out_of_range(suffix):
    responses = read(LIBREOFFICE / f"merged.{suffix}", PLAIN)
    assert responses.groupings["g"].sizes == {"F": 2, "M": 3}
    assert responses.scores.tolist() == [[1, 0, 1, 0, 1], [0, 1, 1, 0, 0]]


@pytest.mark.parametrize(("suffix", "fraction"), [("xlsx", ()), ("ods", ("3/4",))])
def test_item_text_is_as_the_spreadsheet_shows_it(suffix, fraction):
    found, notes = content(LIBREOFFICE / f"content.{suffix}")
    assert found["Q1", "text"] == "Is 10² in H₂O e^(q+1)?"
    assert found["Q1", "options"] == ("25%", "2.50", "$1,234.50", "12.5%")
    assert found["Q2", "options"] == ("7 cm", "0.00001", "-3", *fraction)
    assert (found["Q2", "passage"], found["Q2", "text"]) == ("Read this first.", "One\ntwo")
    assert [note.facts["cells"] for note in notes] == ([] if fraction else [["G3"]])


def test_item_text_in_the_old_format_is_refused():
    found, (note,) = content(LIBREOFFICE / "content.xls")
    assert (found, note.kind) == ({}, "old_workbook")


def test_columns_of_any_type_in_parquet(tmp_path):
    odd = {
        "nested": [{"Q1": 1, "b": [2]}, {"Q1": 3, "b": []}],
        "list": [[1], None],
        "uuid": pa.array([uuid.UUID(int=2**127 + at).bytes for at in range(2)], pa.uuid()),
        "bytes": [b"\xff", b"\xfe\x00"],
        "time": pa.array([2**62, None], pa.timestamp("ms", "UTC")),
        "date": pa.array([2**30, 0], pa.date32()),
        "map": pa.array([[("a", 1)], []], pa.map_(pa.string(), pa.int8())),
        "half": np.array([1, 0.5], np.float16),
    }
    scores = {"g": ["F", "M"], "Q1": [decimal.Decimal("1.00"), decimal.Decimal("0.00")]}
    parquet.write_table(pa.table(odd | scores), path := tmp_path / "test.parquet")
    assert read(path, PLAIN).scores.tolist() == [[1, 0]]


def test_a_date_out_of_range_in_spss(tmp_path):
    frame, path = pd.DataFrame({"g": [1, 2], "Q1": [0, 1], "born": [1e18, 0]}), str(tmp_path / "test.sav")
    pyreadstat.write_sav(frame, path, variable_format={"born": "DATE11"})
    assert read(path, PLAIN).examinees == 2


def test_the_encoding_of_spss(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"g": ["xx", "yy"], "Q1": [0, 1]}), str(path := tmp_path / "test.sav"))
    source = Source("test.sav", path.read_bytes().replace(b"xx", "жж".encode("cp1251")))
    assert read(source, Recipe(items="Q1", group=("g",), encoding="cp1251")).groupings["g"].labels == (
        "yy",
        "жж",
    )


@pytest.mark.parametrize("own", ["cp1251", "utf-8"])
def test_the_encoding_holds_for_side_files_unless_they_are_unicode(own, tmp_path):
    data = Source("test.csv", "g,Ж1,Ж2\nF,А,Б\nM,Б,А".encode("cp1251"))
    (tmp_path / "key.csv").write_text("item,key\nЖ1,А\nЖ2,А", own)
    found = analyze(data, group="g", reference="F", key=tmp_path / "key.csv", encoding="cp1251")
    assert found.items.item.tolist() == ["Ж1", "Ж2"]
    assert content(Source("a.csv", "item,text\nQ1,Что?".encode(own)), "cp1251")[0] == {("Q1", "text"): "Что?"}


@pytest.mark.parametrize(("white", "dtype"), [(1, "f4"), (255, "f4"), (65_535, "u2"), (255, "i4")])
def test_deep_greys_keep_their_shades(white, dtype):
    PIL.Image.fromarray((np.array([[0, 0.6, 1]]) * white).astype(dtype)).save(file := io.BytesIO(), "tiff")
    image = content(Source("Q1.tif", file.getvalue()))[0]["Q1", "image"]
    assert np.asarray(PIL.Image.open(io.BytesIO(image.data)))[0, :, 0] == pytest.approx([0, 153, 255], abs=1)


def test_too_large_is_not_called_damaged(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "test.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "g")
        sheet.write("CZ1048576", 1)
    with pytest.raises(InputError, match="to CZ1048576, and the limit is 20,000,000"):
        read(tmp_path / "test.xlsx", PLAIN)
    monkeypatch.setattr(limits, "PARQUET_ROWS", 1)
    pd.DataFrame({"g": [1, 2]}).to_parquet(tmp_path / "test.parquet")
    with pytest.raises(InputError, match=r"2 rows in test\.parquet, and the limit is 1"):
        read(tmp_path / "test.parquet", PLAIN)


@pytest.mark.parametrize(
    ("start", "cause"), [(b"%PDF-1.7\n", "is a PDF"), (b"SQLite format 3\0", "saved review")]
)
def test_other_kinds_of_file_are_named(start, cause):
    with pytest.raises(InputError, match=cause):
        read(Source("results", start + b"a,b\n"), PLAIN)


def test_a_direction_override_reaches_no_sentence(read_text):
    responses = read_text("g,Q\u202e1\nF\u202e,1\nM,0")
    assert (responses.items, responses.groupings["g"].labels) == (("Q1",), ("F", "M"))
    assert {safe("a\u202eb") for safe in (html_safe, markdown_safe, plotly_safe)} == {"ab"}


def test_looks_that_change_the_meaning_are_kept_or_named(tmp_path):
    book = openpyxl.Workbook()
    raised = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    for row in (["item", "text"], ["Q1", raised], ["Q2", "not"], ["Q3", "p"], ["Q4", "2"]):
        book.active.append(row)
    for cell, font in {
        "B3": {"strike": True},
        "B4": {"name": "Symbol"},
        "B5": {"vertAlign": "subscript"},
    }.items():
        book.active[cell].font = Font(**font)
    book.save(tmp_path / "items.xlsx")
    found, (note,) = content(tmp_path / "items.xlsx")
    assert (found, note.facts["cells"]) == ({("Q1", "text"): "10²", ("Q4", "text"): "₂"}, ["B3", "B4"])
