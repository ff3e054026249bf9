"""What the packet and the minutes share: one HTML file that needs nothing else."""

import json
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from difcore import __version__
from difcore.review.cases import Case
from difcore.review.content_names import version_name
from difcore.review.decisions import now
from difcore.review.model import Review, Test
from pages.figures.base import CONFIG
from pages.reports import html
from pages.style import colors, numbers, text, wording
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


def versions(test: Test, item: str, cases: Sequence[Case]) -> list[html.ShownVersion]:
    """The versions that these comparisons' groups saw; all of them, if groups of another kind saw them."""
    every = test.content[item].versions if item in test.content else {}
    slots = {
        label: slot
        for case in cases
        if every.keys() & (labels := (case.pair.reference, case.pair.focal))
        for label, slot in zip(labels, case.slots, strict=True)
    }
    seen = dict.fromkeys(label if label in every else "" for label in slots) or every
    return [
        html.ShownVersion(
            version_name(test, label) or "Other groups" * (len(seen) > 1),
            colors.group_color(slots[label]) if label in slots else colors.FAINT,
            every[label],
        )
        for label in seen
        if label in every
    ]
