"""The server's side of keys.js."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from pages.text.plain import html_safe

SCRIPT = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in ("keys.js", "fit.js"))


def button(label: str, key: str, action: Callable[[], object], **options: Any) -> None:
    """A button that keys.js finds by the start of its key, and whose press it sees carried out."""

    def press() -> None:
        action()
        st.session_state.presses = st.session_state.get("presses", 0) + 1

    st.button(label, key=key, on_click=press, **options)


def listen() -> None:
    with st.container(key="keys-script"):
        st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)


def shown(commands: Mapping[str, tuple[str, str]], asking: str) -> None:
    """Lists the keys, each with its word and what it will do. `asking` is the button that waits for Enter.

    Call it last, so that the count of presses shows only once their result does.
    """
    entry = '<span data-key="{}" data-does="{}" {}><kbd>{}</kbd>{}</span>'
    entries = "".join(
        entry.format(key, html_safe(does), "" if word else "hidden", key.upper(), word)
        for key, (word, does) in commands.items()
    )
    count = f'<span class="presses" data-asking="{asking}" hidden>{st.session_state.get("presses", 0)}</span>'
    st.html(
        f'<p class="key-list"><b>A letter, then Enter:</b>{entries}<span><kbd>← →</kbd>move</span>{count}</p>'
        '<p class="key-list typing"><b>Typing.</b> Enter or Esc leaves the field, so that letters choose.</p>'
    )
