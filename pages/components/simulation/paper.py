"""The study of Gierl, Jodoin and Ackerman, beside its published rates."""

import streamlit as st

from difcore.simulation import gierl
from pages.components import widgets
from pages.components.simulation.running import downloads, results_of
from pages.figures import simulation as figures
from pages.text import simulation as words


def show() -> None:
    widgets.say(
        "Gierl, Jodoin and Ackerman (2000) counted the three methods' mistakes on simulated tests of 40 "
        "items, under 36 conditions. Run their study here, to see whether DIF Review finds what they found."
    )
    if not (results := results_of("paper", gierl.paper_study)):
        return
    table = gierl.beside_the_paper(results)
    widgets.say(gierl.summary(table), "lead")
    for rate, (title, meaning) in words.RATES.items():
        st.subheader(title, anchor=False)
        st.caption(
            f"{meaning} Each mark is a condition; on the diagonal, we agree with the paper. {words.BARS}"
        )
        widgets.show(figures.against_the_paper(table, rate), f"paper {rate}")
        with st.expander(f"{title} as a table"):
            widgets.table(words.paper_table(table, rate))
    with st.container(horizontal=True):
        downloads(table, results, "gierl-2000")
