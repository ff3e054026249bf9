"""Groups from a second file, joined to the responses by id."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from difcore.errors import InputError
from difcore.notes import Note
from difcore.reading.recipe import Recipe
from difcore.reading.table import Table

_SHOWN = 10


def join(tables: Sequence[Table], roster: Table, recipe: Recipe) -> tuple[list[Table], list[Note]]:
    """The tables with the roster's columns, which are empty where an id has no match.

    The notes show ids, so they are for the user's eyes, and never for a review's file.
    """
    own_name, roster_name = recipe.id[0], recipe.id[-1]
    if roster.lacks_header():  # or its first id would pass for a name, and be stored
        raise InputError("roster_lacks_header", file=roster.name)
    roster.refuse_ragged(roster.columns)
    refuse_repeated_ids([roster], roster_name)
    known, used = (
        ids_in(roster, roster_name).take(roster.column(roster_name).codes),
        np.zeros(len(roster), bool),
    )
    joined, notes = [], []
    for table in tables:
        ids = table.column(own_name)
        found = pc.index_in(ids_in(table, own_name), known, skip_nulls=True)
        rows = ids.spread(found.fill_null(-1))
        if (rows < 0).all():
            examples = {"own": ids.at(-1), "theirs": roster.column(roster_name).at(-1) if len(roster) else ""}
            raise InputError("no_id_matches", file=table.name, roster=roster.name, **examples)
        used[rows[rows >= 0]] = True
        joined.append(_with_columns(table, roster, rows, recipe))
        strays = (rows < 0) & ~np.isin(table.rows, list(table.suspects or ()))
        notes += _unmatched("not_in_roster", table, own_name, strays, roster=roster.name)
    return joined, notes + _unmatched("only_in_roster", roster, roster_name, ~used)


def _with_columns(table: Table, roster: Table, rows: NDArray[Any], recipe: Recipe) -> Table:
    """Of two columns with one name the table's stands, unless it is the group column."""
    groups, added = set(map(table.find, recipe.group)) - {None}, {}
    for name, column in roster.columns.items():
        if name != roster.find(recipe.id[-1]):
            own = table.find(name)
            added[own if own and own in groups else f"{name} (second file)" if own else name] = (
                column.or_blank(rows)
            )
    return replace(table, columns={**table.columns, **added}, joined=tuple(added))


def refuse_repeated_ids(tables: Sequence[Table], name: str) -> None:
    ids = pa.concat_arrays([ids_in(table, name).take(table.column(name).codes) for table in tables])
    first = np.asarray(pc.index_in(ids, ids, skip_nulls=True).fill_null(-1))
    if len(again := np.flatnonzero((first >= 0) & (first != np.arange(len(ids))))):
        places = [(table, row) for table in tables for row in range(len(table))]
        (table, row), (earlier, its_row) = places[again[0]], places[first[again[0]]]
        facts = {"other": int(earlier.rows[its_row]), "other_file": earlier.name}
        raise InputError("id_twice", id=table.column(name).at(row), **facts, **table.where(row))


def ids_in(table: Table, name: str) -> Any:
    """The column's values, whatever a spreadsheet did to their case and zeros. An empty one is null."""
    ids = pc.utf8_lower(table.column(name).strings)
    if pc.any(pc.or_(pc.starts_with(ids, "0"), pc.match_substring(ids, ".0"))).as_py():
        ids = pc.replace_substring_regex(ids, r"^0*(\d+)(\.0+)?$", r"\1")
    return pc.if_else(pc.equal(ids, ""), None, ids)


def _unmatched(kind: str, table: Table, name: str, rows: Any, **facts: str) -> list[Note]:
    ids = table.column(name).take(rows)
    shown = [text or "(empty)" for text in ids.strings[:_SHOWN].to_pylist()]
    return [Note(kind, file=table.name, count=len(ids.values), ids=shown, **facts)] if shown else []
