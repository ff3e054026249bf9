"""What the Data page shows until there is a file."""

import streamlit as st

from pages.components import reviews, state, widgets
from pages.components.data import job as jobs
from pages.components.data.job import Job

FORMATS = "CSV, Excel, SPSS, Stata, Parquet or fixed-width text; scored, or raw answers with a key."


def first_page() -> None:
    jobs.files_of(None)
    widgets.say(
        "Find the items that work differently for two groups, and decide what to do about them.", "lead"
    )
    start, saved = st.columns(2, gap="large")
    with start:
        st.subheader("Start a review", anchor=False)
        _upload(None)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Open the example", on_click=state.open_example)
            widgets.say("A simulated 40-item test in English and French.", "aside")
    with saved:
        reviews.recent()


def ask_for_file(job: Job) -> None:
    with st.columns([3, 2], gap="large")[0]:
        if job.test and job.purpose == "reread":
            widgets.say(f"Change how {job.test.name} is read", "lead")
            widgets.say(
                f"Upload {job.test.source.name} again. The file may hold names and ids, so the review "
                "keeps no copy of it. Your column choices, item content and decisions are kept."
            )
        elif job.test:
            widgets.say(f"Replace the data of {job.test.name}", "lead")
            widgets.say(
                "Upload a corrected file. Your column choices, "
                "item content and decisions are kept, and you will see which verdicts change."
            )
        else:
            widgets.say(
                "Add another test to this review" if job.purpose == "add" else "Start a review", "lead"
            )
        _upload(job)
        st.button("Cancel", on_click=jobs.cancel)


def _upload(job: Job | None) -> None:
    jobs.uploader("Your response file, or one file for each group", job)
    widgets.say(f"{FORMATS} Nothing leaves this computer, and no names or ids are saved.", "aside")
