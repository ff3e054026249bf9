"""An item's curves: how each group does on it along the matching score."""

import math
from typing import Any

import numpy as np

from difcore.stats.arrays import Bools, Floats
from difcore.stats.curves import THIN, Curves, band_width
from difcore.stats.logistic import fitted_means
from pages.figures.base import Figure, axis, ends, figure, label, rule
from pages.language import _, ngettext
from pages.review.cases import Case
from pages.text import colors
from pages.text.numbers import decimal, percent
from pages.text.plain import plotly_safe, told_apart

HIDDEN = axis(visible=False)


def how_to_read(*, sketched: bool) -> str:
    if sketched:
        return _(
            "Each point compares examinees with about the same score; where the lines part, the item works "
            "differently. Shading shows how far a line could be off by chance. The points are rounded, so "
            "that they give no one's answers away."
        )
    return _(
        "Each point compares examinees with the same score; where the lines part, the item works "
        "differently. Larger points hold more examinees, hollow ones fewer than {thin}. Shading and bars "
        "are 95% intervals.",
        thin=THIN,
    )


def width_for(case: Case, bands: int) -> int | None:
    """The width that gives at most so many bands; None in a reviewer's copy, whose bands are fixed."""
    return band_width(case.counted.comparison.counts, bands) if case.counted.comparison.counts else None


def curves(
    case: Case,
    item: str,
    *,
    width: int | None,
    fitted: bool = False,
    font: int = 15,
    height: int | None = 400,
) -> Figure:
    """Both groups' curves. `width` is the number of score levels in a band; None gives those to hand out."""
    counts, (lowest, y) = case.counted.comparison.counts, _item_axis(case, item)
    if not len((bands := case.counted.curves(item, width)).score):
        why = label(_("Too few examinees for a curve"), 0.5, 0.5)
        return figure([], font=font, height=height, annotations=[why], xaxis=HIDDEN, yaxis=HIDDEN)
    traces = _groups(case, bands, font, lowest, joined=not fitted)
    if fitted and counts:
        for means, slot in zip(
            fitted_means(counts, case.comparison.positions[item]), case.slots, strict=True
        ):
            line = {"color": colors.group_color(slot), "width": 2.5}
            traces.append(_line(counts.score, means + lowest, line) | {"connectgaps": True})
    return figure(traces, font=font, height=height, xaxis=_score_axis(case), yaxis=y)


def bundle_curves(case: Case, bands: Curves, *, font: int, height: int | None) -> Figure:
    y = axis(_("Points on the bundle"), rangemode="tozero")
    return figure(_groups(case, bands, font, 0), font=font, height=height, xaxis=_score_axis(case), yaxis=y)


def difference(case: Case, item: str, *, width: int | None) -> Figure:
    bands, binary = case.counted.curves(item, width), case.comparison.rows[item]["score_range"] == 1
    gap, low, high = (values * (100 if binary else 1) for values in bands.difference())
    thin, people = bands.thin[0] | bands.thin[1], bands.people.sum(axis=0)
    hover = [
        f"{name}<br>" + _("Gap {size}", size=decimal(value, 0 if binary else 2, signed=True))
        for name, value in zip(band_names(bands), gap, strict=True)
    ]
    marker = {"size": _sizes(people, people.max(initial=1), 15), "symbol": "circle"}
    traces = _series(bands.score, gap, low, high, thin, colors.INK, marker, hover, joined=True)
    firm = np.abs(np.concatenate([low[~thin], high[~thin]]) if (~thin).any() else gap)
    reach = 1.25 * max(np.nanmax(firm, initial=0), 10 if binary else 0.2)
    y = axis(_("Gap per 100 examinees") if binary else _("Gap in mean score"), range=[-reach, reach])
    notes: dict[str, Any] = {"shapes": [rule(y=0)], "annotations": ends(safe_names(case), case.slots)}
    return figure(traces, height=300, xaxis=_score_axis(case), yaxis=y, showlegend=False, **notes)


def wrong_option(case: Case, shares: Curves, top: float) -> Figure:
    ticks = np.arange(0, top, 0.1 if top < 0.6 else 0.2).tolist()
    y = axis(_("Chose it"), range=[-0.02, top], tickvals=ticks, ticktext=list(map(percent, ticks)))
    return figure(_groups(case, shares, 13, 0), font=13, height=240, xaxis=_score_axis(case), yaxis=y)


def safe_names(case: Case, longest: int = 28) -> tuple[str, str]:
    short = told_apart(case.names, longest)
    return plotly_safe(short[case.names[0]]), plotly_safe(short[case.names[1]])


def band_names(bands: Curves) -> list[str]:
    def name(first: float, last: float) -> str:
        if math.isinf(first):
            return _("Any score") if math.isinf(last) else _("Score up to {last:.4g}", last=last)
        if math.isinf(last):
            return _("Score from {first:.4g}", first=first)
        if last > first:
            return _("Score {first:.4g} to {last:.4g}", first=first, last=last)
        return _("Score {first:.4g}", first=first)

    return list(map(name, bands.first.tolist(), bands.last.tolist()))


def _item_axis(case: Case, item: str) -> tuple[int, dict[str, Any]]:
    """The item's lowest score as shown, and the axis of its mean."""
    layout, position = case.comparison.layout, case.comparison.positions[item]
    points = int(layout.ranges[position])
    lowest = int(layout.lowest[position]) if points > 1 else 0
    title = _("Mean score") if points > 1 else _("Proportion correct")
    return lowest, axis(title, range=[lowest - 0.04 * points, lowest + 1.04 * points])


def _score_axis(case: Case) -> dict[str, Any]:
    layout, outside = case.comparison.layout, case.test.source.outside_score
    title = _("Score in own booklet") if len(layout.booklets) > 1 else _("Matching score")
    if layout.outside and outside:
        title = plotly_safe(outside[0], 40)
    elif layout.lowest.any():
        title = _("{score}, each item from 0", score=title)
    return axis(title, showgrid=False, ticks="outside")


def _groups(
    case: Case, bands: Curves, font: int, lowest: int, *, joined: bool = True
) -> list[dict[str, Any]]:
    traces = []
    for group, (name, slot) in enumerate(zip(safe_names(case), case.slots, strict=True)):
        mean, low, high = (values[group] + lowest for values in (bands.mean, bands.low, bands.high))
        color, symbol = colors.group_color(slot), colors.group_marker(slot)
        hover = [
            f"<b>{name}</b><br>{band}<br>{_among(value, int(people), sketched=bands.sketched)}"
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


def _among(mean: float, people: int, *, sketched: bool) -> str:
    if sketched:
        return _("About {mean}, among {n} or more examinees", mean=decimal(mean), n=people)
    return ngettext("{mean} among {n} examinee", "{mean} among {n} examinees", people, mean=decimal(mean))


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


def model_curves(case: Case, item: str) -> Figure:
    """The ability model's two curves, each solid where its group's middle 90% lie."""
    model, position = case.comparison.model, case.comparison.positions[item]
    assert model is not None
    traces, (lowest, y) = [], _item_axis(case, item)
    everywhere = np.linspace(0.002, 0.998, 60)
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
    return figure(
        traces, height=370, xaxis=axis(_("Ability, by the model"), showgrid=False, ticks="outside"), yaxis=y
    )
