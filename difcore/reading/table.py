"""A file's cells under their column names, whatever its format was."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading import cells, limits
from difcore.reading.column import Column, Mask
from difcore.reading.recipe import Recipe

# How many rows are searched for the header.
HEAD = 50
SECOND_HEADER = Note("second_header")


@dataclass(frozen=True)
class Found:
    """How a file was read, whether the user said so or not."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


class Ragged(NamedTuple):
    """A line of a text file with another number of cells than the header has. It is not among the rows."""

    line: int
    found: int
    wanted: int
    filled: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Table:
    """`rows` are the rows' numbers in the file. `repeated` gives the name that the file has for each
    column whose name is not unique, and `key` the answers that apply to these rows alone. `items` are
    known where the file's shape tells them from the other columns. `suspects` are the rows, by number, that
    look like no examinee's; a DataFrame is not searched for them."""

    name: str
    columns: Mapping[str, Column]
    rows: NDArray[np.int64]
    found: Found = Found()
    repeated: Mapping[str, str] = field(default_factory=dict)
    key: Mapping[str, str] = field(default_factory=dict)
    items: tuple[str, ...] = ()
    left_out: Mapping[Note, int] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    ragged: tuple[Ragged, ...] = ()
    joined: tuple[str, ...] = ()  # the columns from a second file
    suspects: Mapping[int, Note] | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, name: str) -> str | None:
        """The column of this name, if need be in another case."""
        if name in self.columns:
            return name
        wanted = cells.fold(name)
        alike = [own for own in self.columns if cells.fold(own) == wanted]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> Column:
        own = self.find(name)
        if own is None:
            raise self._no_such_column(name)
        if own in self.repeated:
            raise InputError("repeated_column", file=self.name, column=self.repeated[own])
        return self.columns[own]

    def _no_such_column(self, name: str) -> InputError:
        header = self.found.header_row
        second = header and SECOND_HEADER in (self.suspects or {}).values() and header + 1
        sheets = [sheet for sheet in self.found.sheets if sheet != self.found.sheet]
        hints = {"sheets": sheets, "second": second, "guessed": header and not second}
        return InputError("no_such_column", file=self.name, column=name, columns=self.columns, **hints)

    def where(self, position: int | np.integer) -> dict[str, Any]:
        """The facts by which a message points to a row."""
        return {"row": int(self.rows[position]), "file": self.name}

    def lacks_header(self) -> bool:
        """Whether the columns of few values are mostly named after one of them."""
        few = [
            (self.repeated.get(name, name), own) for name, own in self.columns.items() if len(own.values) < 80
        ]
        return 2 * sum(name in column.texts for name, column in few) > len(few)

    def refuse_ragged(self, names: Iterable[str]) -> None:
        """Refuses a ragged line that reaches one of these columns, since its cells may be out of place."""
        wanted = set(names)
        for line, found, width, filled in self.ragged:
            if not wanted.isdisjoint(filled):
                facts = {"line": line, "found": found, "wanted": width, "several": found != 1}
                raise InputError("ragged_line", file=self.name, **facts)

    def only(self, names: Iterable[str]) -> Self:
        wanted = set(map(self.find, names))
        return replace(self, columns={name: self.columns[name] for name in self.columns if name in wanted})

    def take(self, keep: NDArray[Any]) -> Self:
        """The rows of a mask, or at these positions."""
        if keep.dtype == bool and keep.all():
            return self
        columns = {name: column.take(keep) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[keep])

    def without(self, reasons: Mapping[Note, Mask]) -> Self:
        """Leaves rows out, and counts each under the first reason that applies."""
        keep, left_out = np.ones(len(self), bool), Counter(self.left_out)
        for reason, rows in reasons.items():
            left_out[reason] += int(np.count_nonzero(rows & keep))
            keep &= ~rows
        return replace(self.take(keep), left_out=dict(+left_out))


def make_table(
    name: str, header: Sequence[object], columns: Iterable[Column], rows: NDArray[np.int64], found: Found
) -> Table:
    """Names the columns, and drops those with neither a name nor a value."""
    limits.check(len(header), limits.COLUMNS, "columns", file=name)
    titles = [cells.label(title) for title in header]
    times = Counter(titles)
    named: dict[str, Column] = {}
    repeated = {}
    for position, (title, column) in enumerate(zip(titles, columns, strict=True), start=1):
        if not title and column.holds("").all():
            continue
        own = title or f"(column {position})"
        while own in named:
            own = f"{own} (column {position})"
        named[own] = column
        if title and times[title] > 1:
            repeated[own] = title
    return Table(name, named, rows, found, repeated)


def find_header(head: Sequence[Sequence[object]], recipe: Recipe, name: str) -> tuple[int, list[str]]:
    """The number of the last row before the data, and the columns' names."""
    if recipe.no_header:
        if not any(head[recipe.header_row or 0 :]):
            raise InputError("no_responses", file=name)
        return recipe.header_row or 0, [f"V{at + 1}" for at in range(max(map(len, head), default=0))]
    variety = []
    for row in head:
        different = len({cells.trim(cell) for cell in row} - {""})
        unnamed_index = different > 1 and not cells.trim(row[0])
        variety.append(different + unnamed_index)
    if not any(variety):
        raise InputError("empty_file", file=name)
    chosen = recipe.header_row or _likely_header(head, variety) + 1
    if chosen > len(head) or not variety[chosen - 1]:
        raise InputError("empty_header", row=chosen, file=name)
    return chosen, list(map(cells.trim, head[chosen - 1]))


def _likely_header(head: Sequence[Sequence[object]], variety: Sequence[int]) -> int:
    """The first row with about as many different cells as any: a title has fewer, and responses repeat."""
    first = next(at for at, count in enumerate(variety) if count >= 0.75 * max(variety))
    # Over a narrow table, a title can be nearly as wide as the header.
    wider = next((at for at in range(first, len(head)) if variety[at] > variety[first]), first)
    return wider if wider > first and _heads_the_rest(head[first:], wider - first) else first


def _heads_the_rest(rows: Sequence[Sequence[object]], at: int) -> bool:
    """Whether this row holds only names, nothing down to it recurs below, and two of the columns below
    look like data: they hold numbers, or repeat themselves."""
    columns = [list(map(cells.answer, map(cells.trim, own))) for own in zip_longest(*rows)]
    parts = [(set(own[: at + 1]) - {""}, own[at], list(filter(None, own[at + 1 :]))) for own in columns]
    if any(cells.number(name) is not None or not above.isdisjoint(below) for above, name, below in parts):
        return False
    patterned = [
        len(set(below)) < len(below) or any(cells.number(cell) is not None for cell in below)
        for _, _, below in parts
    ]
    return sum(patterned) >= 2
