"""What the packet and the minutes share: one HTML file that needs nothing else."""

import json
from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from pages.figures.base import CONFIG
from pages.reports import html
from pages.review.cases import cases
from pages.review.decisions import now
from pages.review.model import Review
from pages.text import numbers, plain, wording


def render(template: str, review: Review, **values: Any) -> str:
    """Fills a template, which places figures with `figure(…)`. plotly.js goes in only if it does."""
    figures: list[Any] = []

    def figure(drawn: go.Figure) -> Markup:
        figures.append(json.loads(drawn.to_json(validate=False)))
        return Markup('<div class="figure" style="height: {}px"></div>').format(drawn.layout.height)

    return html.TEMPLATES.get_template(template).render(
        review=review,
        made=now(),
        made_by=dict.fromkeys(case.findings.version for case in cases(review)),
        figure=figure,
        figures=figures,
        config=CONFIG | {"staticPlot": True, "responsive": False},
        plotly=lambda: Markup(get_plotlyjs()),
        html=html,
        numbers=numbers,
        text=plain,
        wording=wording,
        **values,
    )
