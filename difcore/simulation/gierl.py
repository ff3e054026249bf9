"""The study of Gierl, Jodoin and Ackerman (2000), and how close a run of it comes to their tables."""

import numpy as np
import pandas as pd

from difcore.methods import METHODS
from difcore.settings import PRESETS
from difcore.simulation import published
from difcore.simulation.model import LARGE, MODERATE, Design
from difcore.simulation.study import Condition, Results, Study

LENGTH = 40
LABELS = ("moderate", "large", "n_per_group", "focal_mean")
RATES = ("type_1_error", "power")
COLUMNS = (*LABELS, "method", *RATES)


def paper_design(moderate: int, large: int, size: int, focal_mean: float) -> Design:
    """The first so many of the paper's moderate and large items, filled up with its first clean ones."""
    items = [(*item, 0.0) for item in published.CLEAN_ITEMS[: LENGTH - moderate - large]]
    for shift, chosen in (
        (MODERATE, published.MODERATE_ITEMS[:moderate]),
        (LARGE, published.LARGE_ITEMS[:large]),
    ):
        items += [(a, b, published.DIF_GUESSING, side * shift) for a, b, side in chosen]
    a, b, c, shifts = np.array(items).T
    return Design(a, b, c, shifts, (size, size), focal_mean)


def paper_study(replications: int = 100, seed: int = 1) -> Study:
    conditions = (
        Condition(dict(zip(LABELS, key, strict=True)), paper_design(*key)) for key in published.RATES
    )
    return Study(tuple(conditions), {"papers": PRESETS["papers"]}, replications, seed)


def beside_the_paper(results: Results) -> pd.DataFrame:
    """Our rates with their intervals, the published ones, and ours less theirs."""
    rows = [
        (*key, method, error / 10_000, power / 10_000)
        for key, rates in published.RATES.items()
        for method, (error, power) in zip(METHODS, rates, strict=True)
    ]
    theirs = pd.DataFrame(rows, columns=[*LABELS, "method", *(f"{rate}_published" for rate in RATES)])
    table = theirs.merge(results.rates())
    for rate in RATES:
        table[f"{rate}_difference"] = table[rate] - table[f"{rate}_published"]
    ends = ("", "_low", "_high", "_published", "_difference")
    return table[[*LABELS, "method", *(rate + end for rate in RATES for end in ends)]]


def distances(table: pd.DataFrame) -> pd.DataFrame:
    """By method: the mean absolute difference from the paper in each rate, and the largest in either."""
    gaps = pd.DataFrame({rate: table[f"{rate}_difference"].abs() for rate in RATES})
    by_method = gaps.groupby(table["method"], sort=False)
    return by_method.mean().assign(largest=by_method.max().max(axis=1))


def summary(table: pd.DataFrame) -> str:
    points = 100 * distances(table)
    return (
        f"Our {len(table) * len(RATES)} rates differ from the paper's by {points['power'].mean():.1f} "
        f"percentage points in power and {points['type_1_error'].mean():.1f} in Type I error on average, "
        f"and by {points['largest'].max():.1f} at most."
    )
