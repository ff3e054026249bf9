"""What the Data page shows until there is a file."""

from functools import partial

import streamlit as st

from pages.components import reviews, state, widgets
from pages.components.data import job as jobs
from pages.components.data.job import Job
from pages.components.uploads import uploader

FORMATS = "CSV or other text, Excel, OpenDocument, SPSS, Stata or Parquet."
LOOK = """<table class="table sample"><tr><th>language<th>Q1<th>Q2<th>Q3<th>…
<tr><td>English<td>1<td>0<td>1<td>…<tr><td>French<td>0<td>1<td>1<td>…</table>"""


def first_page() -> None:
    jobs.kept_files(None)
    widgets.say("Is any item of your test harder for one group than for another of the same ability?", "lead")
    widgets.say(
        "DIF Review flags such items, shows each in a picture and a sentence, "
        "and records what your committee decides about them."
    )
    start, saved = st.columns(2, gap="large")
    with start:
        st.subheader("Start a review", anchor=False)
        _upload(None)
        widgets.say(
            "A file has a row for each examinee, a column for the group, and a column for each item. "
            "It holds scores, or the answers themselves if you have the key."
        )
        st.html(LOOK)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Open the example", on_click=state.open_example)
            widgets.download("A sample file", _sample, "sample.csv")
            widgets.say("A simulated test in English and French.", "aside")
    with saved:
        reviews.recent()


def _sample() -> str:
    from pages.review.example import example_csv

    return example_csv()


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
    uploader(
        "Your response file, or several: one for each group, or for each test",
        partial(jobs.take, job),
        several=True,
    )
    widgets.say(f"{FORMATS} Nothing leaves this computer, and no names or ids are saved.", "aside")
