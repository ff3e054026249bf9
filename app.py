"""DIF Review's navigation."""

import sys
from pathlib import Path

import streamlit as st

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))  # an installed copy keeps `pages` beside this file, out of site-packages

from pages.components import frame  # noqa: E402
from pages.desktop import guard  # noqa: E402
from pages.desktop.running import ROUTES  # noqa: E402

PAGES = {
    "data": "Data",
    "settings": "Settings",
    "overview": "Overview",
    "flagged": "Flagged items",
    "item": "Item",
    "agreement": "Agreement",
    "effect_sizes": "Effect sizes",
    "meeting": "Meeting",
    "report": "Report",
    "simulation": "Simulation",
}


def main() -> None:
    st.set_page_config(layout="wide")
    hidden = frame.hidden_pages()
    screens = [
        st.Page(
            HERE / "pages" / f"{name}.py", title=title, visibility="hidden" if name in hidden else "visible"
        )
        for name, title in PAGES.items()
    ]
    frame.run(st.navigation(screens, position="top"), hidden)


app = st.App(main, routes=ROUTES, middleware=guard.MIDDLEWARE, on_script_error=frame.apologize)
