"""What was read: one test's groups, scores and rows left out."""

import pandas as pd
import streamlit as st

from pages.components import state, widgets
from pages.figures.overview import score_distributions
from pages.review.cases import Case
from pages.review.errors import DASHBOARD
from pages.review.model import Test
from pages.text.numbers import decimal
from pages.text.plain import counted

MOST_CURVES = 5


def what_was_read(test: Test) -> None:
    source, cases = test.source, [case for case in state.cases() if case.test.id == test.id]
    widgets.say(
        f"{source.name}: {counted(source.examinees, 'examinee')} and {counted(len(source.items), 'item')}.",
        "lead",
    )
    for note in source.notes:
        widgets.say(DASHBOARD.words(note), "caution")
    groups, scores = st.columns(2, gap="large")
    with groups:
        widgets.table(_groups(cases))
        left_out = [f"{rows:,} ({DASHBOARD.words(reason)})" for reason, rows in source.left_out]
        widgets.say(
            f"Rows left out: {'; '.join(left_out)}." if left_out else "No rows of the file were left out.",
            "aside",
        )
        layout, outside = cases[0].comparison.layout, source.outside_score
        design = {
            f"Matched within {len(layout.booklets)} booklets.": len(layout.booklets) > 1,
            "Totals count each item from 0 at its lowest score.": layout.lowest.any(),
            "Sampling weights are applied.": source.weighted,
        }
        said = [sentence for sentence, applies in design.items() if applies]
        if outside and layout.outside:
            said.append("Outside matching score: {}, with reliability {:g}.".format(*outside))
        widgets.say(" ".join([*said, "Reliability is coefficient alpha."]), "aside")
    with scores:
        if cases[0].counted.totals.shares is None:
            widgets.say("A reviewer's copy holds no counts of scores.", "aside")
            return
        if len(cases) > MOST_CURVES:
            widgets.switcher(cases, state.case(), lambda chosen: state.move(comparison=chosen), 380)
            cases = [state.case()]
        widgets.show(score_distributions(cases), key=f"scores-{test.id}")


def _groups(cases: list[Case]) -> pd.DataFrame:
    rows = {}
    for case in cases:
        run, totals = case.comparison.run, case.findings.totals
        for group, (name, slot) in enumerate(zip(case.names, case.slots, strict=True)):
            rows[slot] = {
                "Group": name if group else f"{name} (reference)",
                "Examinees": f"{run.sizes[group]:,}",
                "Left out: ran out of time": f"{run.not_reached[group]:,}",
                "Mean score": decimal(totals.mean[group], 1),
                "SD": decimal(totals.sd[group], 1),
                "Reliability": decimal(totals.reliability[group]),
            }
    table = pd.DataFrame(list(rows.values()))
    late = any(any(case.comparison.run.not_reached) for case in cases)
    return table if late else table.drop(columns="Left out: ran out of time")
