"""What did I load, and was it read as I meant?"""

import streamlit as st

from pages.components import state
from pages.components.data import job as jobs
from pages.components.data import welcome

st.title("Data", anchor=False)
jobs.take_handed_over()
job, review = jobs.current(), state.review()
if state.place().upload and not job:
    st.info("That form is no longer open: it was finished or cancelled, or left for over an hour.")
    state.move(upload="")

# Those below bring in pandas, which the first page does not wait for.
if not job and not review:
    welcome.first_page()
elif job and job.programme:
    from pages.components.data import programme

    programme.show(job, job.programme)
elif job and not job.files:
    welcome.ask_for_file(job)
elif job:
    from pages.components.data import form

    form.show(job)
elif review:
    from pages.components.data import open_test

    open_test.show(review)
