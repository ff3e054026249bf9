"""The papers' open questions."""

import streamlit as st

from difcore.simulation.questions import QUESTIONS
from pages.components import widgets
from pages.components.simulation.running import downloads, kept, results_of
from pages.figures import simulation as figures
from pages.text import simulation as words

ANSWERS = {
    "ability-check": (figures.ability_check, f"The gap in ability is in SDs. {words.BARS}"),
    "purification": (figures.purification, f"A wrong call is a false flag or a miss. {words.BARS}"),
    "non-uniform": (figures.nonuniform, words.BARS),
    "agreement": (figures.agreement, "Items are pooled over the replications."),
    "regions": (figures.regions, words.BARS),
}


def show() -> None:
    titles = {name: question.title for name, question in QUESTIONS.items()}
    name = kept(st.selectbox, "The question", next(iter(titles)), options=titles, width=620)
    question, (figure, caption) = QUESTIONS[name], ANSWERS[name]
    widgets.say(question.setup)
    if not (results := results_of(name, question.study)):
        return
    table = question.table(results)
    widgets.say(question.sentence(table), "lead")
    widgets.show(figure(table), f"answer {name}")
    tests = (
        ""
        if name == "ability-check"
        else "The paper's tests of 40 items, with the focal group half an SD weaker."
    )
    st.caption(f"{tests} {caption}")
    with st.expander("As a table"):
        widgets.table(words.question_table(table))
    with st.container(horizontal=True):
        downloads(table, results, name)
