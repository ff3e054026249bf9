"""An uploader that hands its files over and keeps none."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from difcore.notes import DIRECTION_MARKS
from difcore.reading.source import Source
from pages.components import state


def uploader(label: str, take: Callable[..., object], *, several: bool = False, **look: Any) -> None:
    """`take` gets each file as an argument. A new key then empties the uploader."""
    key = state.key("upload", label, str(st.session_state.get("uploads", 0)))

    def hand_over() -> None:
        files = st.session_state[key] if several else [st.session_state[key]]
        st.session_state.uploads = st.session_state.get("uploads", 0) + 1
        if session := get_script_run_ctx():  # Streamlit would hold them until the tab is closed
            session.uploaded_file_mgr.remove_session_files(session.session_id)
        if any(files):
            take(*(Source(file.name.translate(DIRECTION_MARKS), file.getvalue()) for file in files))

    st.file_uploader(
        label, accept_multiple_files=several, key=key, on_change=state.at_control(label, hand_over), **look
    )
    state.show_refusal(label)
