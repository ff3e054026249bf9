"""What surrounds every page."""

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from difcore.errors import InputError
from pages.components import state
from pages.style.sheets import stylesheet
from pages.style.text import markdown_safe


def run(page: StreamlitPage) -> None:
    st.html(f"<style>{stylesheet('app', 'items')}</style>")
    state.refresh()
    try:
        page.run()
    except InputError as error:
        st.error(markdown_safe(str(error)))


def apologize(error: Exception) -> bool:
    """Shown in place of a traceback, which still goes to the terminal."""
    cause = (
        "There is not enough memory for this."
        if isinstance(error, MemoryError)
        else "Something went wrong here."
    )
    st.error(f"{cause} Your saved work is safe. The terminal that runs DIF Review has the details.")
    return True
