"""The results of simulation studies."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from difcore.methods import METHOD_NAMES
from difcore.simulation.outcome import VERDICT
from difcore.simulation.questions import POOLED, PURIFICATIONS, RULES, SIZES
from difcore.stats.agreement import PAIRS, REGIONS
from pages.figures.agreement import region_name
from pages.figures.base import Figure, axis, figure, label, with_layout
from pages.text import colors
from pages.text.simulation import METHOD_WORDS
from pages.text.tables import pair_name

Spec = dict[str, Any]
Panel = tuple[str, list[Spec], Spec, Spec]  # a title, its traces, and its x and y axes
SHADES = ("#86AED3", "#3D7DB3", colors.INK, "#B07A00")  # for what is no method
SHARE = {"tickformat": ".0%", "range": [-0.03, 1.03]}
GROUP_SIZE = axis("Examinees per group", type="category")


def against_the_paper(table: pd.DataFrame, rate: str) -> Figure:
    drawn = table[[f"{rate}_low", f"{rate}_high", f"{rate}_published"]].to_numpy()
    ends = [drawn.min(), drawn.max()]
    diagonal: Spec = {"x": ends, "y": ends, "mode": "lines", "line": {"color": colors.FAINT, "width": 1}}
    diagonal |= {"hoverinfo": "skip", "showlegend": False}
    sizes = {size: f"{size:,} per group" for size in SIZES}
    hover = {"mode": "markers", "hovertemplate": "The paper %{x:.1%}, ours %{y:.1%}"}
    panels = []
    for method, name in METHOD_NAMES.items():
        marks = _lines(table[table["method"] == method], "n_per_group", sizes, f"{rate}_published", rate)
        axes = axis("The paper", tickformat=".0%"), axis("DIF Review", tickformat=".0%")
        panels.append((name, [diagonal, *(each | hover for each in marks)], *axes))
    return _panels(panels)


def ability_check(table: pd.DataFrame) -> Figure:
    panels = []
    for rate, title in (("type_1_error", "Clean items flagged"), ("power", "DIF items caught")):
        bars = [
            _bars(rows[rate], rows["test"].tolist(), color)
            | {"name": name, "error_x": _errors(rows, rate), "hovertemplate": "%{x:.1%}"}
            for (name, rows), color in zip(
                table.groupby("settings", sort=False), (colors.FAINT, SHADES[1]), strict=True
            )
        ]
        panels.append((title, bars, axis("", **SHARE), axis(autorange="reversed")))
    return with_layout(_panels(panels), height=520)


def purification(table: pd.DataFrame) -> Figure:
    x = axis("Items with DIF", tickvals=table["dif_percent"].unique(), ticksuffix="%")
    y = axis("Wrong calls per test", rangemode="tozero", hoverformat=".1f")
    names = {key: name.capitalize() for key, name in PURIFICATIONS.items()}
    return _panels(
        [
            (
                f"{str(direction).capitalize()} DIF",
                _lines(rows, "purify", names, "dif_percent", "wrong_calls"),
                x,
                y,
            )
            for direction, rows in table.groupby("direction")
        ]
    )


def nonuniform(table: pd.DataFrame) -> Figure:
    names = {method: METHOD_WORDS[method] for method in table["method"]}
    y = axis("DIF items caught", **SHARE)
    return _panels(
        [
            (str(kind).capitalize(), _lines(rows, "method", names, "n_per_group", "power"), GROUP_SIZE, y)
            for kind, rows in table.groupby("dif", sort=False)
        ]
    )


def agreement(table: pd.DataFrame) -> Figure:
    names = {"+".join(pair): pair_name(pair) for pair in PAIRS}
    measures = {
        "matching": axis("Matching", tickformat=".0%"),
        "correlation": axis("Correlation", tickformat=".2f"),
    }
    panels = [
        (
            f"{percent}% of items with DIF",
            _lines(rows, "methods", names, "n_per_group", measure),
            GROUP_SIZE,
            y,
        )
        for measure, y in measures.items()
        for percent, rows in table.groupby("dif_percent")
    ]
    return _panels(panels, rows=len(measures))


def regions(table: pd.DataFrame) -> Figure:
    pooled = table[table["n_per_group"] == POOLED].iloc[: len(REGIONS)]
    names = [
        f"{region_name(region)} ({items:.1f} per test) "
        for region, items in zip(REGIONS, pooled["items_per_test"], strict=True)
    ]
    bars = _bars(pooled["share_with_dif"], names, colors.FAINT) | {"showlegend": False}
    bars |= {"error_x": _errors(pooled, "share_with_dif"), "hovertemplate": "%{x:.0%}<extra></extra>"}
    rules = {rule: name.capitalize() for rule, name in RULES.items()}
    calls = _lines(table[table["n_per_group"] != POOLED], "flagged_by", rules, "n_per_group", "wrong_calls")
    truly = axis("Items that truly have DIF", **SHARE), axis(autorange="reversed")
    wrong = GROUP_SIZE, axis("Wrong calls per test", rangemode="tozero", hoverformat=".1f")
    panels = [("Regions of the Venn diagram", [bars], *truly), ("Flag rules", calls, *wrong)]
    return _panels(panels, gap=0.12)


def mistakes(rates: pd.DataFrame) -> Figure:
    """Each set of settings' wrong calls, split into the two kinds."""
    rows = rates[rates["method"] == VERDICT]
    names = [f"{name} " for name in rows["settings"]]
    kinds = (("false_flags", "False flags", colors.ACCENT), ("missed", "DIF items missed", colors.FAINT))
    text = {"texttemplate": "%{x:.1f}", "textposition": "inside", "textangle": 0, "hovertemplate": "%{x:.2f}"}
    drawn = figure(
        [_bars(rows[column], names, color) | text | {"name": name} for column, name, color in kinds],
        height=110 + 40 * len(rows),
        barmode="stack",
        uniformtext={"minsize": 13, "mode": "hide"},
        xaxis=axis("Items per test", rangemode="nonnegative"),
        yaxis=axis(autorange="reversed"),
    )
    return with_layout(drawn, legend={"traceorder": "normal"})


def _bars(values: "pd.Series[float]", names: list[str], color: str) -> Spec:
    return {"type": "bar", "orientation": "h", "x": values.tolist(), "y": names, "marker": {"color": color}}


def _lines(table: pd.DataFrame, by: str, names: Mapping[Any, str], x: str, y: str) -> list[Spec]:
    """A line for each of `names`, which are values of the column `by`."""
    traces = []
    for at, (value, name) in enumerate(names.items()):
        rows = table[table[by] == value]
        color, marker = colors.OF_METHOD.get(value) or SHADES[at], colors.MARKERS[at]
        trace = {"x": rows[x].tolist(), "y": rows[y].tolist(), "name": name, "mode": "lines+markers"}
        trace |= {"marker": {"color": color, "symbol": marker, "size": 8}, "line": {"color": color}}
        traces.append(trace | ({"error_y": _errors(rows, y, color)} if f"{y}_low" in rows else {}))
    return traces


def _errors(rows: pd.DataFrame, name: str, color: str = colors.INK) -> Spec:
    above, below = rows[f"{name}_high"] - rows[name], rows[name] - rows[f"{name}_low"]
    return {"array": above.tolist(), "arrayminus": below.tolist(), "color": color, "thickness": 1, "width": 0}


def _panels(panels: Sequence[Panel], *, rows: int = 1, gap: float = 0.03) -> Figure:
    """A grid with one legend. Neighbours with the same y axis share it."""
    columns, traces, titles, layout = len(panels) // rows, list[Spec](), [], Spec()
    width, row_gap = (1 - gap * (columns - 1)) / columns, 0.1
    height, named = (1 - row_gap * (rows - 1)) / rows, set()
    for at, (title, marks, x, y) in enumerate(panels):
        (row, column), number = divmod(at, columns), at + 1 if at else ""
        left, top = column * (width + gap), 1 - row * (height + row_gap)
        if row < rows - 1:
            x = x | {"title": {"text": ""}}
        if column and y == panels[at - 1][3]:
            first = row * columns
            y = y | {
                "title": {"text": ""},
                "showticklabels": False,
                "matches": f"y{first + 1 if first else ''}",
            }
        layout[f"xaxis{number}"] = x | {"domain": [left, min(left + width, 1)], "anchor": f"y{number}"}
        layout[f"yaxis{number}"] = y | {"domain": [max(top - height, 0), top], "anchor": f"x{number}"}
        if not row:
            titles.append(label(f"<b>{title}</b>", left, 1, xanchor="left", yanchor="bottom"))
        for mark in marks:
            place = {
                "xaxis": f"x{number}",
                "yaxis": f"y{number}",
                "showlegend": mark.get("name") not in named,
            }
            traces.append({"type": "scatter"} | place | mark)
            named.add(mark.get("name"))
    margin = {"l": 10, "r": 10, "t": 64, "b": 10}
    drawn = figure(traces, height=220 + 180 * rows, annotations=titles, margin=margin, **layout)
    return with_layout(drawn, legend={"yref": "container", "yanchor": "top", "x": 1, "xanchor": "right"})
