"""Figures of how far the methods agree."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from difcore.methods import METHOD_NAMES, METHODS
from difcore.stats.agreement import Agreement, Correlation, Share, effects_of
from pages.figures.base import Figure, axis, figure, hovering, label, named_axis, rule
from pages.figures.curves import safe_names
from pages.figures.overview import item_points
from pages.review.cases import Case
from pages.text import colors
from pages.text.numbers import DASH, decimal, percent
from pages.text.plain import listed, plotly_safe

CENTRES = dict(zip(METHODS, [(-0.55, 0.32), (0.55, 0.32), (0.0, -0.63)], strict=True))
NAME_PLACES = dict(zip(METHODS, [(-0.95, 1.5), (0.95, 1.5), (0.0, -1.82)], strict=True))


def region_name(region: tuple[str, ...]) -> str:
    return (
        "All three"
        if len(region) == len(METHODS)
        else f"{listed([METHODS[method].short for method in region])} only"
    )


def venn(agreement: Agreement, items: list[str], *, height: int = 400) -> Figure:
    """The flags' Venn diagram. `items` are in the table's order. A count's customdata is its region."""
    circles, names = [], []
    for method, (x, y) in CENTRES.items():
        color = colors.OF_METHOD[method]
        box = {"x0": x - 1, "x1": x + 1, "y0": y - 1, "y1": y + 1, "type": "circle", "layer": "below"}
        circles.append(
            box | {"fillcolor": colors.translucent(color, 0.13), "line": {"color": color, "width": 2}}
        )
        text = f"<b>{METHOD_NAMES[method]}</b>" + (
            "" if agreement.classification[method].total else " (no results)"
        )
        names.append(label(text, *NAME_PLACES[method], xref="x", yref="y", font={"color": color}))
    regions = agreement.regions
    places = [
        np.mean([CENTRES[method] for method in region], axis=0) * (1.6, 2, 1)[len(region) - 1]
        for region in regions
    ]
    members = [[items[position] for position in np.flatnonzero(marked)] for marked in regions.values()]
    counts = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [float(x) for x, _ in places],
        "y": [float(y) for _, y in places],
        "text": [f"<b>{len(found)}</b>" if found else "0" for found in members],
        "textfont": {"size": 24, "color": [colors.INK if found else colors.MUTED for found in members]},
        "marker": {"size": 46, "color": "rgba(0,0,0,0)"},
        "customdata": [[region_name(region)] for region in regions],
        **hovering(
            [
                f"<b>{region_name(region)}</b><br>{plotly_safe(listed(found, 6))}"
                for region, found in zip(regions, members, strict=True)
            ]
        ),
    }
    across, up = axis(visible=False, range=[-1.7, 1.7]), axis(visible=False, range=[-2, 1.7], scaleanchor="x")
    return figure([counts], height=height, xaxis=across, yaxis=up, shapes=circles, annotations=names)


def share_matrix(shares: Mapping[tuple[str, str], Share]) -> Figure:
    return _matrix(
        {
            pair: (
                share.value,
                f"<b>{percent(share.value, 1)}</b><br>{share.count} of {share.total}"
                if share.total
                else DASH,
            )
            for pair, share in shares.items()
        }
    )


def correlation_matrix(correlations: Mapping[tuple[str, str], Correlation]) -> Figure:
    return _matrix(
        {
            pair: (each.r, f"<b>{decimal(each.r)}</b><br>{each.items} items")
            for pair, each in correlations.items()
        }
    )


def effect_scatter(case: Case, items: pd.DataFrame, pair: tuple[str, str], *, signed: bool) -> Figure:
    """Two methods' effects, for items of one kind. Dotted lines are the cut-offs for B, dashed for C."""
    effects, partial = effects_of(items, signed=signed), bool(items["score_range"].max() > 1)
    triples = zip(items["item"], *(effects[method].tolist() for method in pair), strict=True)
    places = {item: (x, y) for item, x, y in triples if math.isfinite(x) and math.isfinite(y)}
    reference, focal = safe_names(case, 14)
    lines, axes = [], {}
    for position, (direction, method) in enumerate(zip("xy", pair, strict=True)):
        cutoffs = case.comparison.settings.cutoffs(METHODS[method], partial)
        drawn = [
            (cutoff, dash)
            for cutoff, dash in zip(cutoffs, ("dot", "dash"), strict=True)
            if math.isfinite(cutoff)
        ]
        lines += [
            rule(**{direction: sign * cutoff}, dash=dash, color=colors.FAINT)
            for cutoff, dash in drawn
            for sign in (1, -1)
        ]
        reach = 1.2 * max(drawn[-1][0], *(abs(place[position]) for place in places.values()), 0)
        title = f"<b>{METHODS[method].short}</b> {METHODS[method].effect(partial).symbol}"
        title += ", sign reversed" if signed and METHODS[method].sign < 0 else ""
        title += f"<br>{reference} ← easier for → {focal}" if signed else ", absolute"
        limits = [-reach if signed else -0.04 * reach, reach]
        axes[f"{direction}axis"] = axis(
            title,
            range=limits,
            showgrid=False,
            showline=True,
            ticks="outside",
            nticks=6,
            linecolor=colors.FAINT,
        )
    return figure(
        item_points(case, places, width=250), font=13, height=390, shapes=lines, showlegend=False, **axes
    )


def _matrix(cells: Mapping[tuple[str, str], tuple[float, str]]) -> Figure:
    """Methods by methods. A pair that is given one way round fills both cells."""
    names, shapes, texts = [METHODS[method].short for method in METHODS], [], []
    for y, row in enumerate(METHODS):
        for x, column in enumerate(METHODS):
            value, text = cells.get((row, column)) or cells.get((column, row)) or (math.nan, "")
            fill = colors.translucent(colors.ACCENT, 0.03 if math.isnan(value) else 0.08 + 0.27 * abs(value))
            box = {"type": "rect", "x0": x - 0.48, "x1": x + 0.48, "y0": y - 0.47, "y1": y + 0.47}
            shapes.append(box | {"fillcolor": fill, "line": {"width": 0}, "layer": "below"})
            texts.append(label(text or " ", x, y, xref="x", yref="y"))
    across, down = named_axis(names, side="top", range=[-0.5, 2.5]), named_axis(names, range=[2.5, -0.5])
    return figure([], height=230, shapes=shapes, annotations=texts, xaxis=across, yaxis=down)
