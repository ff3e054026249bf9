"""What surrounds every page."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.components import state
from pages.desktop import private, running
from pages.language import _, speaking
from pages.text.plain import markdown_safe

HERE = Path(__file__).parent
PLOTLY = next(Path(st.__file__).parent.glob("static/static/js/PlotlyChart.*.js"))
SCRIPT = (HERE / "frame.js").read_text("utf-8").replace("PLOTLY", PLOTLY.name)
STYLE = "".join((HERE / name).read_text("utf-8") for name in ("app.css", "../reports/templates/items.css"))


def hidden_pages() -> set[str]:
    """One comparison needs no overview."""
    review = state.review()
    return set() if review and sum(len(test.plan.pairs) for test in review.tests) > 1 else {"overview"}


def run(page: StreamlitPage, hidden: set[str]) -> None:
    """`hidden` are the pages that the menu was drawn without, before the review was read."""
    st.html(f"<style>{STYLE}</style>")
    with st.container(key="frame"):
        st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
        st.button("Reconnect")
    state.refresh(page.title)
    _stopped()
    if hidden - hidden_pages():
        st.rerun()
    st.set_page_config(
        page_title=f"{review.title} – DIF Review" if (review := state.review()) else "DIF Review"
    )
    if running.launch:
        _quit(running.launch)
    if unsaved := state.unsaved():
        with (
            st.container(key="unsaved", horizontal=True, vertical_alignment="center", wrap=False),
            speaking(state.language()),
        ):
            st.error(markdown_safe(unsaved))
            st.button(_("Dismiss"), on_click=state.dismiss_unsaved)
    with state.problems_shown():
        page.run()
    if state.unsaved() != unsaved:
        st.rerun()


def _stopped() -> None:
    """The style shows this while the server is away, when Streamlit would ask about the internet."""
    with speaking(state.language()):
        title = _("DIF Review has stopped")
        advice = _(
            "What was saved is safe. You can close this window. "
            "Or start DIF Review again, and this window carries on."
        )
    st.container(key="stopped").html(f'<div class="stopped" role="alert"><b>{title}</b><p>{advice}</p></div>')


def _quit(launch: running.Launch) -> None:
    with st.container(key="quit"), st.popover("Quit", type="tertiary"):
        st.text("Your reviews are saved. This stops DIF Review in all its windows.")
        st.button("Stop DIF Review", type="primary", on_click=launch.quit)


def apologize(error: Exception) -> bool:
    """Shown in place of a traceback, which still goes to the terminal or the log."""
    cause = (
        "There is not enough memory for this."
        if isinstance(error, MemoryError)
        else "Something went wrong here."
    )
    from_menu = running.launch and running.launch.patience
    log = private.path(running.LOG) if from_menu else "the terminal that runs DIF Review"
    st.error(markdown_safe(f"{cause} Your saved work is safe. The details are in {log}."))
    return True
