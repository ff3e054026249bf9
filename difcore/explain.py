"""Why a method gave an item its letter."""

from dataclasses import dataclass
from typing import Literal

from difcore.agreement import effects_of
from difcore.analysis import Comparison

Obstacle = Literal["", "no estimate", "size", "significance", "size and significance", "log odds", "strict C"]


@dataclass(frozen=True)
class Reason:
    """`size` is the absolute effect, `p` is adjusted if the settings say so, and `obstacle` is what kept
    the item from a flag, or from a C that its size would have earned."""

    method: str
    letter: str
    size: float
    p: float
    cutoffs: tuple[float, float]
    obstacle: Obstacle


def reasons(comparison: Comparison, item: str) -> tuple[Reason, ...]:
    """One for each method that ran, then one for non-uniform DIF if logistic regression did."""
    settings, rows = comparison.settings, comparison.items.iloc[[comparison.positions[item]]]
    row = comparison.rows[item]
    sizes = {method: float(size[0]) for method, size in effects_of(rows, signed=False).items()}
    sizes["lr_nonuniform"] = row["lr_nonuniform_delta_r2"]
    found = []
    for method, size in sizes.items():
        if method.removesuffix("_nonuniform") in settings.methods:
            letter, p = row[f"{method}_class"], row.get(f"{method}_p_adjusted", row[f"{method}_p"])
            cutoffs = settings.cutoffs(method, partial_credit=row["score_range"] > 1)
            obstacle = _obstacle(letter, size, cutoffs, significant=p < settings.alpha)
            found.append(Reason(method, letter, size, p, cutoffs, obstacle))
    return tuple(found)


def _obstacle(letter: str, size: float, cutoffs: tuple[float, float], *, significant: bool) -> Obstacle:
    if not letter:
        return "no estimate"
    if letter != "A":
        return "strict C" if letter == "B" and size >= cutoffs[1] else ""
    if size < cutoffs[0]:
        return "size" if significant else "size and significance"
    return "log odds" if significant else "significance"
