"""What all figures share. Users' text goes through `plotly_safe`, and never into a hover template."""

from collections.abc import Iterable, Sequence
from typing import Any

from pages.language import _, number
from pages.text import colors
from pages.text.plain import plotly_safe, told_apart

Figure = dict[str, Any]  # as plotly.js takes it. Plotly's own class would copy it twice, at 7 ms a figure

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
CONFIG = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def figure(
    traces: Iterable[dict[str, Any]], *, font: int = 15, height: int | None = 380, **layout: Any
) -> Figure:
    defaults: dict[str, Any] = {
        "template": {"layout": {}},
        "height": height,
        "font": {"family": FONT, "size": font, "color": colors.INK},
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemsizing": "constant",
            "itemclick": False,
        },
        "hoverlabel": {"font": {"family": FONT, "size": font}, "bgcolor": "white", "align": "left"},
        "hovermode": "closest",
        "separators": number(0.0, ".1f")[1] + number(1000, ",")[1],
        "dragmode": False,
        "plot_bgcolor": "white",
        "paper_bgcolor": "white",
    }
    return {"data": list(traces), "layout": defaults | layout}


def with_layout(drawn: Figure, **changes: Any) -> Figure:
    """A change that is a dict adds to what is there."""
    layout = drawn["layout"]
    merged = {name: layout[name] | own if isinstance(own, dict) else own for name, own in changes.items()}
    return drawn | {"layout": layout | merged}


def with_room_to_grow(drawn: Figure, names: Iterable[str]) -> Figure:
    """For a figure whose text a style sheet enlarges, unknown to Plotly. `names` are in its legend.

    With fixed margins, Plotly also need not draw it a second time to fit them.
    """
    stacked = max(map(len, names)) > 14
    margins = {"l": 80, "r": 10, "b": 70, "t": 64 if stacked else 40, "autoexpand": False}
    axes = {
        name: {"automargin": False, "title": drawn["layout"][name]["title"] | {"standoff": 18}}
        for name in ("xaxis", "yaxis")
    }
    legend = {"entrywidth": 1 if stacked else 0.48, "entrywidthmode": "fraction"}
    return with_layout(drawn, margin=margins, legend=legend, **axes)


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    defaults = {"automargin": True, "gridcolor": colors.GRID, "zeroline": False, "fixedrange": True}
    return {"title": {"text": title, "standoff": 8}, **defaults, **options}


def label(text: str, x: float, y: float, **options: Any) -> dict[str, Any]:
    """An annotation, by default placed in shares of the plot's width and height."""
    return {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False, **options}


def rule(
    *, x: float | None = None, y: float | None = None, dash: str = "solid", color: str = colors.MUTED
) -> dict[str, Any]:
    """A line across the whole plot."""
    across = {"x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    along = {"y0": y, "y1": y, "xref": "paper", "x0": 0, "x1": 1}
    line = {"color": color, "width": 1, "dash": dash}
    return {"type": "line", "layer": "between", "line": line, **(along if x is None else across)}


def ends(names: tuple[str, str], slots: tuple[int, int]) -> list[dict[str, Any]]:
    """Says which group the top and the bottom of a figure favour. The names must be safe already."""
    bottom, top = (_("Easier for {group}", group=name) for name in names)
    below, above = map(colors.group_color, slots)
    inside = {"xanchor": "left", "bgcolor": "rgba(255,255,255,0.75)"}
    return [
        label(f"<b>↑ {top}</b>", 0, 1, yanchor="top", font={"color": above}, **inside),
        label(f"<b>↓ {bottom}</b>", 0, 0, yanchor="bottom", font={"color": below}, **inside),
    ]


def named_axis(names: Sequence[str], **options: Any) -> dict[str, Any]:
    """An axis with these names at 0, 1, 2 and so on."""
    short = told_apart(names, 26)
    ticks = [plotly_safe(short[name]) for name in names]
    return axis(showgrid=False, tickvals=list(range(len(names))), ticktext=ticks, **options)


def hovering(texts: list[str]) -> dict[str, Any]:
    """Hover text for points that a click opens. Plotly would dim the other points."""
    undimmed = {"marker": {"opacity": 1}, "textfont": {"color": colors.INK}}
    return {"hovertext": texts, "hoverinfo": "text", "unselected": undimmed}
