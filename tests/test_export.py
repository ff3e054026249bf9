import csv
import io

import numpy as np
import openpyxl
import pandas as pd

from difcore.export import to_csv, to_excel

TEXTS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=A1}", "http://example.invalid", "-1"]
FRAME = pd.DataFrame({"=name": TEXTS, "value": [-0.1 - 0.2, np.inf, np.nan, 1, 2, 3, 4]})


def test_csv_keeps_text_as_text_and_numbers_whole():
    header, *rows = csv.reader(io.StringIO(to_csv(FRAME)))
    assert header == ["'=name", "value"]
    assert [row[0] for row in rows] == [f"'{text}" for text in TEXTS[:4]] + TEXTS[4:]
    assert float(rows[0][1]) == -0.1 - 0.2


def test_excel_holds_no_formula_or_link():
    sheet = openpyxl.load_workbook(io.BytesIO(to_excel({"Items": FRAME})))["Items"]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (text, "s", None) for text in ["=name", *TEXTS]
    ]
    assert [cell.value for cell in sheet["B"][2:5]] == ["inf", None, 1]
