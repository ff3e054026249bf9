"""What was read: one test's groups, scores and rows left out."""

import pandas as pd
import streamlit as st

from difcore.review.cases import Case
from difcore.review.model import Test
from pages.components import state, widgets
from pages.figures.overview import score_distributions
from pages.style.numbers import decimal
from pages.style.text import counted

MOST_CURVES = 5


def what_was_read(test: Test) -> None:
    source, cases = test.source, [case for case in state.cases() if case.test.id == test.id]
    widgets.say(
        f"{source.name}: {counted(source.examinees, 'examinee')} and {counted(len(source.items), 'item')}.",
        "lead",
    )
    for note in source.notes:
        widgets.say(note, "caution")
    groups, scores = st.columns(2, gap="large")
    with groups:
        widgets.table(_groups(cases))
        left_out = [f"{rows:,} ({reason})" for reason, rows in source.left_out.items() if rows]
        widgets.say(
            f"Rows left out: {'; '.join(left_out)}." if left_out else "No rows of the file were left out.",
            "aside",
        )
        booklets = cases[0].comparison.counts.forms.max() + 1
        design = [f"Matched within {booklets} booklets."] * bool(booklets > 1)
        design += ["Totals count each item from 0 at its lowest score."] * bool(
            cases[0].comparison.counts.lowest.any()
        )
        design += ["Sampling weights are applied."] * source.weighted
        if source.outside_score and cases[0].comparison.counts.outside:
            design.append("Outside matching score: {}, with reliability {:g}.".format(*source.outside_score))
        widgets.say(" ".join([*design, "Reliability is coefficient alpha."]), "aside")
    with scores:
        if len(cases) > MOST_CURVES:
            titles = {case.title: case for case in cases}
            cases = [titles[st.selectbox("Scores of", titles, key=state.key("scores of", test.id))]]
        widgets.show(score_distributions(cases), key=f"scores-{test.id}")


def _groups(cases: list[Case]) -> pd.DataFrame:
    rows = {}
    for case in cases:
        run, totals = case.comparison.run, case.findings.totals
        for group, (name, slot) in enumerate(zip(case.names, case.slots, strict=True)):
            rows[slot] = {
                "Group": name + " (reference)" * (group == 0),
                "Examinees": f"{run.sizes[group]:,}",
                "Left out: ran out of time": f"{run.not_reached[group]:,}",
                "Mean score": decimal(totals.mean[group], 1),
                "SD": decimal(totals.sd[group], 1),
                "Reliability": decimal(totals.reliability[group]),
            }
    table = pd.DataFrame(list(rows.values()))
    late = any(any(case.comparison.run.not_reached) for case in cases)
    return table if late else table.drop(columns="Left out: ran out of time")
