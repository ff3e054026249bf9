"""The server's side of keys.js."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from pages.language import _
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
    hints = {
        "chosen": _("{key}, then Enter: {does}"),
        "unknown": _("nothing here"),
        "idle": _("That does nothing here."),
        "end": _("There is no item that way."),
        "lost": _("The last keys did not count. Look at the screen, and repeat them."),
        "unfinished": _("{key} did not count: a letter needs Enter."),
        "early": _("That click did not count: the next item was on its way."),
    }
    marker = (
        f'<span class="presses" data-asking="{asking}" data-hints="{html_safe(json.dumps(hints))}" hidden>'
        f"{st.session_state.get('presses', 0)}</span>"
    )
    lead, move = _("A letter, then Enter:"), _("move")
    typing = _("<b>Typing.</b> Enter or Esc leaves the field, so that letters choose.")
    st.html(
        f'<p class="key-list"><b>{lead}</b>{entries}<span><kbd>← →</kbd>{move}</span>{marker}</p>'
        f'<p class="key-list typing">{typing}</p>'
    )
