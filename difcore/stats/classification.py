"""The numbers of A, B and C items by the group that they favour, as technical reports print them."""

from collections import Counter
from collections.abc import Iterable

from difcore.methods import METHODS, Method
from difcore.stats.results import Row

# B and C are by the side that an item favours.
CELLS = ("A", "B reference", "B focal", "C reference", "C focal", "unclear", "unconfirmed", "not analyzed")


def highest_class(row: Row) -> str:
    return str(max(row[f"{method}_class"] for method in METHODS))


def flagged_class(row: Row) -> str:
    """A flagged item's letter. One that is flagged for non-uniform DIF alone counts as B."""
    return max(highest_class(row), "B")


def classification(rows: Iterable[Row], method: Method | None = None) -> dict[str, int]:
    """By one method's letters; or else by the verdicts, with a flagged item under its highest letter."""
    found = Counter(_by_letter(row, method) if method else _by_verdict(row) for row in rows)
    return {cell: found[cell] for cell in CELLS}


def _by_verdict(row: Row) -> str:
    if row["verdict"] != "flagged":
        return str(row["verdict"]) if row["verdict"] in CELLS else "A"
    if not row["favors"]:
        return "unclear"
    return f"{flagged_class(row)} {'focal' if row['favors'] == row['focal'] else 'reference'}"


def _by_letter(row: Row, method: Method) -> str:
    if (letter := row[f"{method.name}_class"]) <= "A":
        return str(letter or "not analyzed")
    direction = row[method.direction or method.effect(row["score_range"] > 1).column]
    return f"{letter} {'focal' if method.sign * direction > 0 else 'reference'}"
