"""Figures of a whole test. Each point's customdata names what a click opens."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from difcore.methods import SIBTEST
from difcore.stats.arrays import divide
from difcore.stats.classification import flagged_class, highest_class
from difcore.stats.results import Row
from difcore.stats.sketch import in_steps
from pages.figures.base import Figure, axis, ends, figure, hovering, named_axis, rule
from pages.figures.curves import safe_names
from pages.language import N_, _
from pages.review.cases import Case
from pages.text import colors
from pages.text.numbers import decimal
from pages.text.plain import plotly_safe, told_apart
from pages.text.wording import VERDICT_WORDS, direction_unclear

BETA = SIBTEST.right_wrong.column
MOST_BANDS = 25
MOST_LABELS = 16
LONGEST_LABEL = 14
# Where points of different sizes overlap, Plotly picks the smaller one, even if it is hidden.
POINT_SIZE = 11
MARKS: dict[str, dict[str, Any]] = {
    N_("Large (C)"): {"color": colors.CLASSES["C"][0]},
    N_("Moderate (B)"): {"color": colors.CLASSES["B"][0], "line": {"color": "#9A7315", "width": 1}},
    N_("Direction unclear"): {"color": colors.CLASSES["C"][0], "symbol": "x"},
    "unconfirmed": {"color": "white", "line": {"color": "#9A7315", "width": 2.5}},
    "inconclusive": {"color": "white", "line": {"color": colors.MUTED, "width": 1}},
    "clear": {"color": colors.FAINT, "line": {"color": "white", "width": 1}},
}


def mark_of(row: Row) -> str:
    if row["verdict"] != "flagged":
        return str(row["verdict"])
    if direction_unclear(row):
        return "Direction unclear"
    return "Large (C)" if highest_class(row) == "C" else "Moderate (B)"


def _mark_words(mark: str) -> str:
    return VERDICT_WORDS.get(mark) or _(mark)


def item_points(case: Case, places: dict[str, tuple[float, float]], *, width: int) -> list[dict[str, Any]]:
    """One trace per kind of verdict, with the worst flagged items named where there is room."""
    rows, named = (
        case.comparison.rows,
        _with_room((*case.comparison.flagged, *case.comparison.unconfirmed), places, width),
    )
    marks = {item: mark_of(rows[item]) for item in places}
    traces, short = [], told_apart(rows, LONGEST_LABEL)
    for rank, (mark, marker) in enumerate(MARKS.items()):
        if items := [item for item in places if marks[item] == mark]:
            x, y = zip(*(places[item] for item in items), strict=True)
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers+text",
                    "name": _mark_words(mark),
                    "legendrank": rank,
                    "marker": marker | {"size": POINT_SIZE},
                    "x": x,
                    "y": y,
                    "customdata": [[item] for item in items],
                    "text": [plotly_safe(short[item]) if item in named else "" for item in items],
                    "textposition": ["bottom center" if value < 0 else "top center" for value in y],
                    **hovering([f"<b>{plotly_safe(item)}</b><br>{_mark_words(mark)}" for item in items]),
                    "cliponaxis": False,
                }
            )
    return traces[::-1]


def _with_room(items: Sequence[str], places: dict[str, tuple[float, float]], width: int) -> set[str]:
    """The first items whose labels cover no flagged point or other label, on a plot this many pixels wide."""
    flagged = [item for item in items if item in places]
    if not flagged:
        return set()
    spans = np.ptp([(0, 0), *places.values()], axis=0)
    pixels = divide(np.array([places[item] for item in flagged]), spans) * (width, 130)
    centres, halves = list(pixels), [np.array([6, 4])] * len(flagged)
    named: set[str] = set()
    for item, point in zip(flagged, pixels, strict=True):
        centre = point + np.array([0, -17 if point[1] < 0 else 17])
        half = np.array([4.5 * min(len(item), LONGEST_LABEL), 8])
        if len(named) < MOST_LABELS and (np.abs(centres - centre) >= halves + half).any(axis=1).all():
            named.add(item)
            centres.append(centre)
            halves.append(half)
    return named


def overview(
    case: Case, *, height: int = 300, width: int = 1000, font: int = 15, rounded: bool = False
) -> Figure:
    """Every item's gap, in test order. One whose direction is unclear has none, and sits on the line.

    To be handed out, the gaps are `rounded` as a sketch's points are.
    """
    comparison = case.comparison
    gaps = comparison.table["std_p_dif"].to_numpy()
    gaps = (100 * (in_steps(gaps, comparison.layout.effective.min(axis=1), 1) if rounded else gaps)).tolist()
    places = {
        item: (
            comparison.positions[item] + 1.0,
            0.0 if direction_unclear(row) else gaps[comparison.positions[item]],
        )
        for item, row in comparison.rows.items()
        if row["verdict"] != "not analyzed" and not math.isnan(row["std_p_dif"])
    }
    x = [value for place, gap in places.values() for value in (place, place, None)]
    y = [value for place, gap in places.values() for value in (0, gap, None)]
    stems = {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": {"color": colors.FAINT, "width": 1}}
    reach = 1.9 * max([8, *(abs(gap) for place, gap in places.values())])
    unit = _("Gap per 100 examinees") if comparison.layout.ranges.max() == 1 else _("Gap, % of score range")
    return figure(
        [stems | {"hoverinfo": "skip", "showlegend": False}, *item_points(case, places, width=width)],
        height=height,
        font=font,
        showlegend=True,
        xaxis=axis(
            _("Items in test order"), showgrid=False, range=[0, len(comparison.rows) + 1], tickformat="d"
        ),
        yaxis=axis(unit, range=[-reach, reach]),
        shapes=[rule(y=0)],
        annotations=ends(safe_names(case), case.slots),
    )


def comparison_grid(cases: Sequence[Case], items: Sequence[str]) -> Figure:
    """Items by comparisons. A flagged cell holds its highest letter, and an arrow for the focal group."""
    cells = [
        (column, line, case, case.comparison.rows[item])
        for column, case in enumerate(cases)
        for line, item in enumerate(items)
    ]
    letters = [flagged_class(row) if row["verdict"] == "flagged" else "A" for *place, row in cells]
    signs = {"unconfirmed": "U", "inconclusive": "?", "not analyzed": "–", "clear": ""}
    arrows = [
        {case.pair.focal: "↑", case.pair.reference: "↓"}.get(row["favors"], "") for *place, case, row in cells
    ]
    trace = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [cell[0] for cell in cells],
        "y": [cell[1] for cell in cells],
        "customdata": [[row["item"], column] for column, *rest, row in cells],
        "text": [
            signs.get(cell[3]["verdict"], letter + arrow)
            for cell, letter, arrow in zip(cells, letters, arrows, strict=True)
        ],
        "textfont": {"color": [colors.CLASSES[letter][1] for letter in letters], "size": 14},
        "marker": {
            "symbol": "square",
            "size": 29,
            "color": [colors.CLASSES[letter][0] for letter in letters],
        },
        **hovering(
            [
                f"<b>{plotly_safe(row['item'])}</b><br>{plotly_safe(case.title)}<br>{_mark_words(mark_of(row))}"
                for *place, case, row in cells
            ]
        ),
    }
    one_reference = len({case.names[0] for case in cases}) == 1
    titles = [case.names[1] if one_reference else " and ".join(case.names) for case in cases]
    x = named_axis(titles, side="top", range=[-0.6, len(cases) - 0.4])
    y = named_axis(items, range=[len(items) - 0.4, -0.6])
    height = (120 if len(cases) > 6 else 70) + 33 * len(items)
    return figure([trace], font=14, height=height, xaxis=x, yaxis=y)


def score_distributions(cases: Sequence[Case]) -> Figure:
    """The total scores of each group in these comparisons."""
    counted = {case: shares for case in cases if (shares := case.counted.totals.shares) is not None}
    traces, width = {}, max(shares.shape[1] for shares in counted.values()) // MOST_BANDS + 1
    for case, both in counted.items():
        for name, slot, shares in zip(safe_names(case), case.slots, both, strict=True):
            color = colors.group_color(slot)
            scores = np.arange(0, len(shares), width) + (width - 1) / 2
            shares = np.add.reduceat(shares, np.arange(0, len(shares), width))
            marker = {"color": color, "symbol": colors.group_marker(slot), "size": 6}
            look = {"mode": "lines+markers", "line": {"color": color, "width": 2}, "marker": marker}
            traces[slot] = {
                "type": "scatter",
                "name": name,
                "x": scores.tolist(),
                "y": shares.tolist(),
                **look,
            }
    y = axis("Share of group", tickformat=".0%", hoverformat=".1%", rangemode="tozero")
    return figure(
        traces.values(),
        height=310,
        xaxis=axis(f"Total score, in bands of {width}" if width > 1 else "Total score", showgrid=False),
        yaxis=y,
    )


def bundle_effects(case: Case) -> Figure:
    """Each bundle's items by SIBTEST's β, and the bundle's own β per item with its interval."""
    comparison, traces = case.comparison, []
    for column, bundle in enumerate(comparison.bundles):
        offsets = np.linspace(-0.3, 0.1, len(bundle.items))
        places = {
            item: (column + float(offset), -comparison.rows[item][BETA])
            for item, offset in zip(bundle.items, offsets, strict=True)
            if not math.isnan(comparison.rows[item][BETA])
        }
        traces += item_points(case, places, width=1 + 400 // len(comparison.bundles))
    for trace in traces:
        trace["showlegend"] = trace is next(other for other in traces if other["name"] == trace["name"])
    bundles = comparison.bundles
    seen = [
        comparison.layout.items_seen([comparison.positions[item] for item in each.items]) for each in bundles
    ]
    margins = [(bundle.high - bundle.beta) / items for bundle, items in zip(bundles, seen, strict=True)]
    means = [-bundle.beta / items for bundle, items in zip(bundles, seen, strict=True)]
    whole = {
        "type": "scatter",
        "mode": "markers",
        "name": "Whole bundle, per item seen",
        "x": [column + 0.28 for column in range(len(bundles))],
        "y": means,
        "marker": {"color": colors.ACCENT, "symbol": "square", "size": POINT_SIZE},
        "error_y": {"array": margins, "color": colors.ACCENT},
        **hovering([decimal(mean, 3) for mean in means]),
    }
    reach = 1.6 * np.nanmax(np.abs([0.06, *means, *(value for trace in traces for value in trace["y"])]))
    return figure(
        [*traces, whole],
        xaxis=named_axis([bundle.name for bundle in bundles], range=[-0.5, len(bundles) - 0.5]),
        yaxis=axis("Gap per item by SIBTEST, in points", range=[-reach, reach]),
        shapes=[rule(y=0), *(rule(x=column + 0.5, color=colors.GRID) for column in range(len(bundles) - 1))],
        annotations=ends(safe_names(case), case.slots),
    )
