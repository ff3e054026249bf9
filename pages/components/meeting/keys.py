"""The server's side of keys.js."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

SCRIPT = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("keys.js", "fit.js"))


def button(label: str, key: str, action: Callable[[], object], **options: Any) -> None:
    """A button that keys.js finds by the start of its key, and whose press it sees carried out."""

    def press() -> None:
        action()
        st.session_state.presses = st.session_state.get("presses", 0) + 1

    st.button(label, key=key, on_click=press, **options)


def listen() -> None:
    """Adds keys.js. Call it last, so that the count of presses shows only once their result does."""
    with st.container(key="keys"):
        st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
        st.html(f'<p class="presses">{st.session_state.get("presses", 0)}</p>')
