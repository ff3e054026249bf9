"""What the packet and the minutes share: one HTML file that needs nothing else."""

from functools import cache
from typing import Any

from markupsafe import Markup
from plotly.offline import get_plotlyjs

from pages.figures.base import CONFIG, Figure
from pages.language import spoken
from pages.reports import html
from pages.review.cases import cases
from pages.review.decisions import now
from pages.review.model import Review
from pages.text import numbers, plain, wording

WIDTH = 680  # pixels, as wide as A4 allows


def render(template: str, review: Review, **values: Any) -> str:
    """Fills a template, which places figures with `figure(…)`. plotly.js goes in only if it does."""
    figures: list[Figure] = []

    def figure(drawn: Figure, label: str, width: int = WIDTH) -> Markup:
        figures.append(drawn)
        return html.piece("figure", drawn, label, width)

    return html.TEMPLATES.get_template(template).render(
        review=review,
        language=spoken(),
        made=now(),
        made_by=plain.listed(list(dict.fromkeys(case.findings.version for case in cases(review)))),
        figure=figure,
        figures=figures,
        config=CONFIG | {"responsive": False, "doubleClick": False},
        plotly=_plotly,
        html=html,
        numbers=numbers,
        text=plain,
        wording=wording,
        **values,
    )


@cache
def _plotly() -> Markup:
    return Markup(get_plotlyjs())
