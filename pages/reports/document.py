"""What the packet and the minutes share: one HTML file that needs nothing else."""

import json
from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from difcore import __version__
from difcore.review.decisions import now
from difcore.review.model import Review
from pages.figures.base import CONFIG
from pages.reports import html
from pages.style import numbers, text, wording
from pages.style.sheets import stylesheet


def render(template: str, review: Review, **values: Any) -> str:
    """A template places a figure with `figure(…)`. plotly.js goes in only if one does."""
    figures: list[Any] = []

    def figure(drawn: go.Figure) -> Markup:
        figures.append(json.loads(drawn.to_json(validate=False)))
        return Markup('<div class="figure" style="height: {}px"></div>').format(drawn.layout.height)

    return html.TEMPLATES.get_template(template).render(
        review=review,
        made=now(),
        version=__version__,
        style=Markup(stylesheet("items", "report")),
        figure=figure,
        figures=figures,
        config=CONFIG | {"staticPlot": True, "responsive": False},
        plotly=lambda: Markup(get_plotlyjs()),
        html=html,
        numbers=numbers,
        text=text,
        wording=wording,
        **values,
    )
