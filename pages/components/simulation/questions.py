"""The papers' open questions."""

import streamlit as st

from difcore.simulation.questions import QUESTIONS
from pages.components import widgets
from pages.components.simulation.running import kept, results_of
from pages.figures import simulation as figures
from pages.text import simulation as words

ANSWERS = {
    "purification": (figures.purification, f"A wrong call is a false flag or a miss. {words.BARS}"),
    "non-uniform": (figures.nonuniform, words.BARS),
    "agreement": (figures.agreement, "Items are pooled over the replications."),
    "regions": (figures.regions, words.BARS),
}


def show() -> None:
    titles = {name: question.title for name, question in QUESTIONS.items()}
    name = st.selectbox(
        "What the papers left open",
        list(titles),
        format_func=titles.__getitem__,
        width=620,
        **kept("question"),
    )
    question, (figure, caption) = QUESTIONS[name], ANSWERS[name]
    widgets.say(question.setup)
    if not (results := results_of(name, question.study)):
        return
    table = question.table(results)
    widgets.say(question.sentence(table), "lead")
    widgets.show(figure(table), f"answer {name}")
    st.caption(f"The paper's tests of 40 items, with the focal group half an SD weaker. {caption}")
    with st.container(horizontal=True):
        widgets.downloads(lambda: {"Results": table}, name)
