"""Missing codes in an outside score, or in a number that is cut into groups."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from difcore.reading import cells
from difcore.reading.column import Column
from difcore.reading.items import Item
from difcore.reading.numbers import numbers
from difcore.reading.recipe import Recipe
from difcore.reading.table import Table
from difcore.responses import NOT_PRESENTED

A_VALUE = "(A VALUE)"
_NINES = [sign * (10.0**digits - 1) for digits in range(1, 10) for sign in (1, -1)]


def measure(table: Table, name: str, recipe: Recipe) -> NDArray[np.float64]:
    """Each row's number. A declared code is no value, unless it lies in the run of the other values."""
    values = numbers(table, name)
    declared = [code for code in map(cells.number, map(cells.answer, recipe.missing)) if code is not None]
    if not declared or not np.isin(values, declared).any():
        return values
    distinct = np.unique(values[~np.isnan(values)])
    far = [code for code in _far_nines(values) if code not in declared]
    distinct = np.setdiff1d(distinct, far)
    others = np.flatnonzero(~np.isin(distinct, declared))
    if len(others) < 3:
        # Too few to make a run, as with the grades 4 and 9.
        declared = [code for code in declared if not 0 <= code <= 9]
    else:
        # The run goes on for as long as no step is wider than those within it.
        steps = np.diff(distinct)
        runs = np.append(0, np.cumsum(steps > steps[others[0] : others[-1]].max()))
        declared = distinct[runs != runs[others[0]]].tolist()
    return np.where(np.isin(values, declared), np.nan, values)


def undeclared_codes(parts: Sequence[Table], recipe: Recipe, confirmed: Collection[str]) -> list[Item]:
    """The columns that hold the likes of 999, each as an item whose only answers are those codes, so that
    they are asked about as any other code is."""
    found = []
    for name in recipe.measures:
        if name in confirmed:
            continue
        values = np.concatenate([measure(part, name, recipe) for part in parts])
        if codes := _far_nines(values):
            answers = [A_VALUE, *map(cells.as_text, codes)]
            positions = np.select([values == code for code in codes], range(1, len(answers)))
            missing = [NOT_PRESENTED] + [0] * len(codes)
            found.append(Item(name, Column.of(answers, positions), answers, missing, [()] * len(answers)))
    return found


def _far_nines(values: NDArray[np.float64]) -> list[float]:
    """One that recurs need not lie as far out to be doubted."""
    nines = np.isin(values, _NINES)
    if not nines.any() or len(others := np.unique(values[~nines & ~np.isnan(values)])) < 3:
        return []
    codes, counts = np.unique(values[nines], return_counts=True)
    gaps = np.maximum(others[0] - codes, codes - others[-1])
    far = gaps > np.maximum(np.ptp(others) / np.where(counts > 2, 4, 1), 3 * np.diff(others).max())
    return [code for code in codes[far].tolist() if code != 9 or len(others) >= 10]
