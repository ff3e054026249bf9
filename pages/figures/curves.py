"""An item's curves: how each group does on it along the matching score."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from difcore.stats.arrays import Bools, Floats
from difcore.stats.bundles import Bundle
from difcore.stats.curves import THIN, Curves, banded, item_curves
from difcore.stats.logistic import fitted_means
from pages.figures.base import axis, ends, figure, rule
from pages.review.cases import Case
from pages.text import colors
from pages.text.numbers import decimal
from pages.text.plain import counted, plotly_safe, told_apart

HOW_TO_READ = (
    "Each point compares examinees with the same score; where the lines part, the item works differently. "
    f"Larger points hold more examinees, hollow ones fewer than {THIN}. Shading and bars are 95% intervals."
)


def curves(
    case: Case, item: str, *, width: int = 1, fitted: bool = False, font: int = 15, height: int | None = 400
) -> go.Figure:
    """Both groups' curves. `width` is the number of score levels in a band."""
    counts, position = case.comparison.counts, case.comparison.positions[item]
    points = int(counts.ranges[position])
    lowest = int(counts.lowest[position]) if points > 1 else 0
    traces = _groups(case, item_curves(counts, position, width), font, lowest, joined=not fitted)
    if fitted:
        for means, slot in zip(fitted_means(counts, position), case.slots, strict=True):
            line = {"color": colors.group_color(slot), "width": 2.5}
            traces.append(_line(counts.score, means + lowest, line) | {"connectgaps": True})
    limits = [lowest - 0.04 * points, lowest + 1.04 * points]
    y = axis("Mean score" if points > 1 else "Proportion correct", range=limits)
    return figure(traces, font=font, height=height, xaxis=_score_axis(case), yaxis=y)


def bundle_curves(case: Case, bundle: Bundle, *, width: int, font: int, height: int | None) -> go.Figure:
    """The bundle's summed score, along the matching score without it."""
    counts, levels = case.comparison.counts, bundle.levels
    assert levels is not None
    steps = np.arange(levels.people.shape[-1], dtype=float)
    score = np.interp(steps, np.arange(len(counts.score)), counts.score) if counts.outside else steps
    traces = _groups(case, banded(levels, score, width * counts.band, binary=False), font, 0)
    y = axis("Points on the bundle", rangemode="tozero")
    return figure(traces, font=font, height=height, xaxis=_score_axis(case), yaxis=y)


def difference(case: Case, item: str, *, width: int = 1) -> go.Figure:
    counts, position = case.comparison.counts, case.comparison.positions[item]
    bands, binary = item_curves(counts, position, width), counts.ranges[position] == 1
    gap, low, high = (values * (100 if binary else 1) for values in bands.difference())
    thin, people = bands.thin[0] | bands.thin[1], bands.people.sum(axis=0)
    hover = [
        f"{name}<br>Gap {decimal(value, 0 if binary else 2, signed=True)}"
        for name, value in zip(band_names(bands), gap, strict=True)
    ]
    marker = {"size": _sizes(people, people.max(initial=1), 15), "symbol": "circle"}
    traces = _series(bands.score, gap, low, high, thin, colors.INK, marker, hover, joined=True)
    firm = np.abs(np.concatenate([low[~thin], high[~thin]]) if (~thin).any() else gap)
    reach = 1.25 * max(np.nanmax(firm, initial=0), 10 if binary else 0.2)
    y = axis("Gap per 100 examinees" if binary else "Gap in mean score", range=[-reach, reach])
    notes: dict[str, Any] = {"shapes": [rule(y=0)], "annotations": ends(safe_names(case), case.slots)}
    return figure(traces, height=300, xaxis=_score_axis(case), yaxis=y, showlegend=False, **notes)


def wrong_option(case: Case, shares: Curves, top: float) -> go.Figure:
    y = axis("Chose it", range=[-0.02, top], tickformat=".0%")
    return figure(_groups(case, shares, 13, 0), font=13, height=240, xaxis=_score_axis(case), yaxis=y)


def safe_names(case: Case, longest: int = 28) -> tuple[str, str]:
    short = told_apart(case.names, longest)
    return plotly_safe(short[case.names[0]]), plotly_safe(short[case.names[1]])


def band_names(bands: Curves) -> list[str]:
    edges = zip(bands.first, bands.last, strict=True)
    return [f"Score {first:.4g}" + (f" to {last:.4g}" if last > first else "") for first, last in edges]


def _score_axis(case: Case) -> dict[str, Any]:
    counts, outside = case.comparison.counts, case.test.source.outside_score
    title = "Score in own booklet" if counts.forms.max() > 0 else "Matching score"
    title += ", each item from 0" if counts.lowest.any() else ""
    return axis(
        plotly_safe(outside[0], 40) if counts.outside and outside else title, showgrid=False, ticks="outside"
    )


def _groups(
    case: Case, bands: Curves, font: int, lowest: int, *, joined: bool = True
) -> list[dict[str, Any]]:
    traces = []
    for group, (name, slot) in enumerate(zip(safe_names(case), case.slots, strict=True)):
        mean, low, high = (values[group] + lowest for values in (bands.mean, bands.low, bands.high))
        color, symbol = colors.group_color(slot), colors.group_marker(slot)
        hover = [
            f"<b>{name}</b><br>{band}<br>{decimal(value)} among {counted(int(people), 'examinee')}"
            for band, value, people in zip(band_names(bands), mean, bands.people[group], strict=True)
        ]
        marker = {"size": _sizes(bands.people[group], bands.people.max(initial=1), font), "symbol": symbol}
        traces += _series(
            bands.score, mean, low, high, bands.thin[group], color, marker, hover, joined=joined
        )
        key = {"x": [None], "y": [None], "name": name, "showlegend": True}
        traces.append(
            key | {"type": "scatter", "mode": "markers", "marker": {"color": color, "symbol": symbol}}
        )
    return traces


def _sizes(people: Floats, most: float, font: int) -> Floats:
    return font * (0.35 + 0.6 * np.sqrt(people / most))


def _series(
    x: Floats,
    y: Floats,
    low: Floats,
    high: Floats,
    thin: Bools,
    color: str,
    marker: dict[str, Any],
    hover: list[str],
    *,
    joined: bool,
) -> list[dict[str, Any]]:
    """One curve: firm points on a line in a shaded interval, and thin ones hollow, with faint bars."""
    present = ~np.isnan(y)
    firm, weak = present & ~thin, present & thin

    def points(which: Bools, style: dict[str, Any]) -> dict[str, Any]:
        text = [line for line, shown in zip(hover, which, strict=True) if shown]
        placed = {"x": x[which].tolist(), "y": y[which].tolist(), "hovertext": text, "hoverinfo": "text"}
        marks = marker | {"size": marker["size"][which].tolist()} | style
        return placed | {"type": "scatter", "mode": "markers", "marker": marks, "showlegend": False}

    ribbon = _line(np.r_[x[firm], x[firm][::-1]], np.r_[high[firm], low[firm][::-1]], {"width": 0})
    bars = {
        "array": (high - y)[weak].tolist(),
        "arrayminus": (y - low)[weak].tolist(),
        "width": 0,
        "thickness": 1,
    }
    faint = colors.translucent(color, 0.45)
    lines = [
        _line(x[present], y[present], {"color": faint, "width": 1, "dash": "dot"}),
        _line(x[firm], y[firm], {"color": color, "width": 2.5}),
    ]
    return [
        ribbon | {"fill": "toself", "fillcolor": colors.translucent(color, 0.13)},
        *(lines if joined else []),
        points(weak, {"color": "white", "opacity": 1, "line": {"color": faint, "width": 1.5}})
        | {"error_y": bars | {"color": colors.translucent(color, 0.2)}},
        points(firm, {"color": color, "opacity": 1, "line": {"color": "white", "width": 1}}),
    ]


def _line(x: Floats, y: Floats, line: dict[str, Any]) -> dict[str, Any]:
    placed = {"x": x.tolist(), "y": y.tolist(), "line": line}
    return placed | {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}


def model_curves(case: Case, item: str) -> go.Figure:
    """The ability model's two curves, each solid where its group's middle 90% lie."""
    model, counts, position = case.comparison.model, case.comparison.counts, case.comparison.positions[item]
    assert model is not None
    points, traces = int(counts.ranges[position]), []
    lowest, everywhere = int(counts.lowest[position]) if points > 1 else 0, np.linspace(0.002, 0.998, 60)
    abilities = np.linspace(model.abilities(everywhere).min(), model.abilities(everywhere).max(), 80)
    groups = zip(
        safe_names(case),
        case.slots,
        model.curves(position, abilities) + lowest,
        model.abilities(np.array([0.05, 0.95])),
        strict=True,
    )
    for name, slot, means, (low, high) in groups:
        color, usual = colors.group_color(slot), (low <= abilities) & (abilities <= high)
        traces.append(_line(abilities, means, {"color": color, "width": 1, "dash": "dot"}))
        traces.append(
            _line(abilities[usual], means[usual], {"color": color, "width": 3})
            | {"name": name, "showlegend": True}
        )
    y = axis(
        "Mean score" if points > 1 else "Proportion correct",
        range=[lowest - 0.04 * points, lowest + 1.04 * points],
    )
    return figure(
        traces, height=370, xaxis=axis("Ability, by the model", showgrid=False, ticks="outside"), yaxis=y
    )
