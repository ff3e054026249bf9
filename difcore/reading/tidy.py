"""Rows that are no examinees: empty ones, further headers, and totals."""

import re
from collections.abc import Callable

import numpy as np

from difcore.notes import Note
from difcore.reading import cells
from difcore.reading.column import Column, Mask
from difcore.reading.table import SECOND_HEADER, Table

TOTALS = Note("totals")
SUMMARY = re.compile(r"(grand |sub-?)?(total[se]?|totaux|totaal|gesamt)\b|合计|总计|合計", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(sum|summe|somme|suma|mean|average|avg|moyenne|mittelwert|media|promedio|sd|count|n|p[ -]?values?"
    r"|%.*|(percent|proportion|number) correct|max(imum)?|min(imum)?)\W*",
    re.IGNORECASE,
)
_EDGE = 5
_OPTIONS = re.compile(r".?|[A-H\W]+")


def without_empty_rows(table: Table) -> Table:
    """Drops the header too, where files were joined and it comes again."""
    return table.take(~(_rows_of(table, lambda name: "") | _rows_of(table, lambda name: name)))


def _rows_of(table: Table, text_for: Callable[[str], str]) -> Mask:
    rows = np.ones(len(table), bool)
    # A column of few values usually settles it at once.
    for name, column in sorted(table.columns.items(), key=lambda entry: len(entry[1].values)):
        holds = column.holds(text_for(name))
        if not holds.any():
            return np.zeros(len(table), bool)
        rows &= column.spread(holds)
    return rows


def without_second_header(table: Table) -> Table:
    """Survey tools put each question's text, and then its import id, under the names."""
    columns = _of_few_values(table)
    headers = np.zeros(len(table), bool)
    for row in range(min(2, len(table))):
        lone = {cells.answer(c.at(row)) for c in columns if c.counts[c.codes[row]] == 1}
        names = [
            t for t in lone if cells.number(t) is None and not (cells.is_mark(t) or _OPTIONS.fullmatch(t))
        ]
        if len(names) < max(3, 0.6 * len(columns)):
            break
        headers[row] = True
    return table.without({SECOND_HEADER: headers})


def _of_few_values(table: Table) -> list[Column]:
    return [column for column in table.columns.values() if len(column.values) < min(20, len(table) / 2)]


def without_summaries(table: Table) -> Table:
    """Leaves out the totals, means and footnotes at the top and the bottom."""
    edges = {*range(min(_EDGE, len(table))), *range(max(len(table) - _EDGE, 0), len(table))}
    summary, footnote = np.zeros((2, len(table)), bool)
    for column in table.columns.values():
        if column.is_numeric or column.counts.min() > 1:
            continue
        for row in edges:
            if column.counts[column.codes[row]] == 1 and (text := column.at(row)):
                summary[row] |= is_summary(text, table, row)
                if " " in text and len(table.columns) > 2:
                    footnote[row] |= not any(c.at(row) for c in table.columns.values() if c is not column)
    if not summary[-1]:
        summary[-1] = _holds_sums(table)
    return table.without({TOTALS: summary, Note("footnote"): footnote})


def is_summary(text: str, table: Table, row: int) -> bool:
    """Whether a cell of this row marks it as a total. Mean may be a name, and Total Immersion a
    programme: then the row must also hold figures that no examinee has."""
    if SUMMARY.fullmatch(text.rstrip(":. ")):
        return True
    return bool(SUMMARY.search(text) or _STATISTIC.fullmatch(text)) and _stands_apart(table, row)


def _stands_apart(table: Table, row: int) -> bool:
    """Whether most columns of few values have a rare one in this row."""
    columns = _of_few_values(table)
    rare = sum(column.counts[column.codes[row]] <= 2 for column in columns)
    return bool(2 * rare > len(columns))


def _holds_sums(table: Table) -> bool:
    """Whether the last row adds up most of the columns of scores, with no word to say so."""
    columns = [column for column in table.columns.values() if 2 < len(column.values) < 20]
    sums = 0
    for column in columns:
        if column.counts[column.codes[-1]] == 1:
            values = np.array([cells.number(cells.answer(text)) or 0 for text in column.texts])
            last = values[column.codes[-1]]
            sums += bool(last > 3 and values @ column.counts == 2 * last)
    return sums >= 2 and 2 * sums > len(columns)
