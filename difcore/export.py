"""Tables as CSV and Excel files in which users' text stays text."""

import io
import re
from collections.abc import Mapping

import pandas as pd

# A spreadsheet runs a cell that starts so. A plain number, such as a group coded -1, is harmless.
FORMULA = re.compile(r"(?![+-]?\d+(\.\d+)?$)\s*[=+\-@]|[\t\r]")


def to_csv(frame: pd.DataFrame) -> str:
    """The table at full precision, with an apostrophe before any text that a spreadsheet would run."""
    guarded = frame.copy(deep=False)
    for name in frame.select_dtypes(exclude=["number", "bool"]).columns:
        if risky := {value: safe for value in frame[name].unique() if (safe := _guard(value)) is not value}:
            guarded[name] = frame[name].replace(risky)
    return guarded.rename(columns=_guard).to_csv(index=False, lineterminator="\n")


def stacked(sheets: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Several sheets as one table, after a column that names each."""
    whole = pd.concat(sheets, names=["table"]).reset_index(level=0, allow_duplicates=True)
    return whole if len(sheets) > 1 else whole.iloc[:, 1:]


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(file, options) as book:
        bold = book.add_format({"bold": True})
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            for column, title in enumerate(frame.columns):
                sheet.write_string(0, column, str(title), bold)
                for row, value in enumerate(frame[title].tolist(), start=1):
                    if isinstance(value, str) or value in (float("inf"), float("-inf")):
                        sheet.write_string(row, column, str(value))  # write() would still run "{=…}"
                    elif not pd.isna(value):
                        sheet.write(row, column, value)
            sheet.autofit(400)
    return file.getvalue()


def _guard(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
