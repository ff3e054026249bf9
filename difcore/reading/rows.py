"""Rows that are no examinee's: empty ones, further headers, totals, maximum marks and keys."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import cells
from difcore.reading.cells import CODE
from difcore.reading.column import Column, Mask
from difcore.reading.recipe import Recipe
from difcore.reading.table import SECOND_HEADER, Table

TOTALS, KEY, MAXIMUM, TICKED = map(Note, ("totals", "row_of_key", "maximum_marks", "by_row_number"))
SUMMARY = re.compile(r"(grand |sub-?)?(total[se]?|totaux|totaal|gesamt)\b|合计|总计|合計", re.IGNORECASE)
KEY_MARK = re.compile(r"(answer[ _]?)?key|cl[ée]|corrig[ée]|schlüssel|clave", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(sum|mean|average|avg|moyenne|mittelwert|sd|count|n|max(imum)?|min)\W*", re.IGNORECASE
)
_MAXIMUM = re.compile(
    r"((points|marks) (possible|available)|possible points|out of|barème"
    r"|max(imum|\.)?( points| marks?| score)?)\W*",
    re.IGNORECASE,
)
_OPTIONS = re.compile(r".?|[A-H\W]+")
_EDGE = 5


def without_empty_rows(table: Table) -> Table:
    """Drops the header too, where files were joined and it comes again."""
    table = replace(table, ragged=tuple(row for row in table.ragged if row.filled))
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


def edges(table: Table) -> list[int]:
    """The positions of the first and the last rows."""
    return sorted({*range(len(table))[:_EDGE], *range(len(table))[-_EDGE:]})


def suspects_in(table: Table) -> dict[int, Note]:
    """The numbers of the first and last rows that look like no examinee's, each with its reason."""
    reasons = {int(table.rows[row]): _reason(table, row) for row in edges(table)}
    reasons |= {row.line: TOTALS for row in table.ragged if SUMMARY.match(next(iter(row.filled.values())))}
    return {number: reason for number, reason in reasons.items() if reason}


def _reason(table: Table, row: int) -> Note | None:
    columns = list(table.columns.values())
    few = [column for column in columns if len(column.values) < min(20, len(table) / 2)]
    labels = [own.at(row) for own in columns if own.counts[own.codes[row]] == 1 and not own.is_numeric]
    rare = [(column, cells.answer(column.at(row))) for column in few if column.counts[column.codes[row]] <= 2]
    rare = [(column, answer) for column, answer in rare if not cells.is_mark(answer)]
    words = {answer for _, answer in rare if cells.number(answer) is None and not _OPTIONS.fullmatch(answer)}
    figures = [answer for column, answer in rare if _is_no_score(answer, column)]
    called = any(SUMMARY.search(label) or _STATISTIC.fullmatch(label) for label in labels)

    if any(SUMMARY.fullmatch(label.rstrip(":. ")) for label in labels):
        return TOTALS
    if row < 2 and len(words) >= max(3, 0.6 * len(few)):
        return SECOND_HEADER
    # Mean may be a name, and Total Immersion a programme: then the row must hold rare values too.
    if (called and 2 * len(rare) > len(few)) or (len(set(figures)) > 2 and 2 * len(figures) > len(few)):
        return TOTALS
    # So may Key and Max: an examinee has a first name or an id too, or stands among the others.
    outermost, names = row in (0, len(table) - 1), set(filter(None, labels))
    if any(map(KEY_MARK.fullmatch, names)) and len(names - {answer for _, answer in rare}) == 1 and outermost:
        return KEY
    marked = [name for name in names if _MAXIMUM.fullmatch(name)]
    sure = any(" " in name for name in marked)
    if (sure or (outermost and ((marked and len(names) == 1) or _lacks_id(table, row)))) and _holds_maxima(
        few, row
    ):
        return MAXIMUM
    lone = len(columns) > 2 and " " in "".join(labels) and sum(bool(own.at(row)) for own in columns) == 1
    return Note("footnote") if lone else None


def _numbers(column: Column) -> list[float]:
    """The numbers that more than two rows hold, but for likely codes."""
    common = (text for text, count in zip(column.texts, column.counts, strict=True) if count > 2)
    answers = (answer for answer in map(cells.answer, common) if not CODE.fullmatch(answer))
    return [value for value in map(cells.number, answers) if value is not None]


def _is_no_score(answer: str, column: Column) -> bool:
    """Whether this is a mean, a percentage or a sum, beside the column's other numbers."""
    value, others = cells.number(answer.rstrip("% ")), _numbers(column)
    return (
        value is not None
        and bool(others)
        and not CODE.fullmatch(answer)
        and (2 * value % 1 > 0 or value > 2 * max(others) + 2)
    )


def _holds_maxima(few: Sequence[Column], row: int) -> bool:
    pairs = ((cells.number(cells.answer(column.at(row))), _numbers(column)) for column in few)
    tops = [value >= max(others) for value, others in pairs if value is not None and others]
    return len(tops) > 2 and all(tops)


def _lacks_id(table: Table, row: int) -> bool:
    """Whether words stand where the rows nearby have numbered ids."""
    for column in table.columns.values():
        if len(column.values) > max(0.9 * len(table), 2 * _EDGE):
            unnumbered = [at for at in edges(table) if not re.search(r"\d|@|^$", column.at(at))]
            if row in unnumbered and len(unnumbered) <= 3:
                return True
    return False


def rows_named(entries: Sequence[str], table: Table) -> set[int]:
    """The table's rows among those that the user names: 7 in every file, or scores.csv:7 in that one."""
    named = (entry.rpartition(":") for entry in entries)
    return {
        int(number) for file, _, number in named if file in ("", table.name) and number.strip().isdecimal()
    }


def refuse_unknown_rows(tables: Sequence[Table], recipe: Recipe) -> None:
    for entry in (*recipe.skip_rows, *recipe.keep_rows):
        last = ((table, max([table.rows.max(), *(row.line for row in table.ragged)])) for table in tables)
        if not any(0 < number <= end for table, end in last for number in rows_named([entry], table)):
            raise InputError("bad_row", value=entry)


def other_rows(table: Table, recipe: Recipe) -> dict[int, Note]:
    """The suspects and the subtotals, less the rows that the user keeps, and with those that they skip."""
    reasons = {row: why for row, why in (table.suspects or {}).items() if why != KEY or not recipe.key_row}
    for name in filter(None, map(table.find, recipe.group if table.suspects is not None else ())):
        column = table.columns[name]
        for code in np.flatnonzero(column.counts < 10)[:1000].tolist() if not column.is_numeric else ():
            if SUMMARY.search(column.values[code].as_py()):
                rows = np.flatnonzero(column.codes == code).tolist()
                reasons |= {int(table.rows[row]): TOTALS for row in rows if _is_subtotal(table, column, row)}
    kept = rows_named(recipe.keep_rows, table)
    ticked = dict.fromkeys(rows_named(recipe.skip_rows, table), TICKED)
    return ticked | {row: why for row, why in reasons.items() if row not in kept}


def _is_subtotal(table: Table, column: Column, row: int) -> bool:
    rare = [own.counts[own.codes[row]] <= 2 for own in table.columns.values() if len(own.values) < 20]
    return bool(SUMMARY.fullmatch(column.at(row).rstrip(":. ")) or 2 * sum(rare) > len(rare))


def without_other_rows(table: Table, recipe: Recipe) -> Table:
    reasons, numbers = other_rows(table, recipe), defaultdict(list)
    for number, reason in reasons.items():
        numbers[reason].append(number)
    table = replace(table, ragged=tuple(row for row in table.ragged if row.line not in reasons))
    return (
        table.without({why: np.isin(table.rows, own) for why, own in numbers.items()}) if reasons else table
    )
