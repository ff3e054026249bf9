"""pandas no longer writes .xls. The benchmarks use this too."""

import xlwt


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Results")
    for at, row in enumerate([list(frame), *frame.to_numpy().tolist()]):
        for column, value in enumerate(row):
            sheet.write(at, column, value)
    book.save(path)
