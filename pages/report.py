"""What do we hand out, and what do we file?"""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from pages.components import state, widgets
from pages.components.meeting import sittings
from pages.components.simulation import trust
from pages.language import speaking
from pages.reports import blinding, decisions, minutes, packet
from pages.review import meeting
from pages.review.agenda import Entry, agenda
from pages.review.content.delivery import has_content
from pages.review.content.names import version_name
from pages.review.model import Review, Sitting, Test
from pages.text.numbers import moment
from pages.text.plain import counted, file_name, listed

PARTS = {"text": "question", "back_translation": "back-translation", "area": "content area"}

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Report", anchor=False)
    if state.review():
        st.caption("Written in", width="content")
        widgets.language_switcher()
review, language = state.require_review(), state.place().language
item_text = not st.toggle(
    "Leave out the secret item text",
    key="leave out item text",
    persist_state="session",
    help="Passages, questions, options, keys, images and proposed wordings. Reasons stay as they were typed.",
)


def named(entry: Entry) -> str:
    return review.qualified(entry.test, entry.name)


def download(
    label: str, build: Callable[..., str], *, primary: bool = False, of: Sitting | None = None
) -> None:
    left_out = "" if item_text else "without item text"
    name = file_name(review.title, of.name if of else "", label, left_out, language, suffix=".html")

    def in_language(latest: Review) -> str:
        with speaking(language):
            return build(latest, item_text=item_text)

    data = state.at_click(in_language)
    widgets.download(label, data, name, mime="text/html", type="primary" if primary else "secondary")


def the_packet() -> None:
    st.subheader("Before the meeting", anchor=False)
    sitting = sittings.switcher(review)
    entries = blinding.to_discuss(review, sitting)
    if entries:
        widgets.say(
            f"{counted(len(entries), 'item')} to read and rate, in a browser or on paper. "
            "Load the files that reviewers send back on the Meeting page."
        )
    else:
        widgets.say("No item is on the agenda, so the packet is one page of results.")
    if item_text and (bare := [named(entry) for entry in entries if not has_content(entry.test, entry.item)]):
        widgets.say(f"There is no content for {listed(bare, 6)}. Load it on the Data page.", "caution")
    download("Packet", partial(packet.packet, sitting=sitting), primary=True, of=sitting)

    blind = list(blinding.blinded(review, sitting))
    mixed_in = sum(each.mixed_in for each in blind)
    widgets.say(
        "The blind version asks for reviewers' own views first. It has no statistics, keeps test order, "
        f"and mixes in {counted(mixed_in, 'unflagged item')}."
    )
    notices = (
        st.expander("What is held back")
        if sum(bool(each.held_back) for each in blind) > 2
        else st.container()
    )
    for each in blind:
        if held := [
            _held_back(each.test, *lack)
            for lack in each.held_back.items()
            if item_text or lack[0] == blinding.AREA
        ]:
            said = f"Held back, since only some items in the blind packet have it: {'; '.join(held)}."
            with notices:
                widgets.say(review.qualified(each.test, said), "caution" if each.incomplete else "aside")
    download("Blind packet", partial(packet.blind_packet, sitting=sitting), of=sitting)


def _held_back(test: Test, part: blinding.Part, lacking: Sequence[str]) -> str:
    name = " ".join([version_name(test, part[0]), PARTS.get(part[1], part[1])]).strip()
    return f"{name} (none for {listed(lacking, 3)})"


def the_minutes() -> None:
    record = minutes.minutes_of(review)
    still_open = [named(minute.entry) for minute in record if minute.why_open]
    st.subheader("After the meeting", anchor=False)
    if review.finalized:
        since = len(minutes.amendments(review))
        amended = (
            f"They have {counted(since, 'amendment')}."
            if since
            else "Later decisions become dated amendments."
        )
        widgets.say(f"The minutes were finalized on {moment(review.finalized.time)}. {amended}")
    else:
        widgets.say(
            "The minutes hold the decisions with their reasons, the results and the methods. "
            "They are a draft until you finalize them."
        )
        if still_open:
            widgets.say(f"Still open: {listed(still_open, 8)}.", "aside")
    entries = agenda(review)
    if outdated := [named(entry) for entry in entries if entry.outdated]:
        widgets.say(
            f"Decided on earlier results: {listed(outdated, 8)}. Look at them again in the meeting.",
            "caution",
        )
    if unrecorded := [named(entry) for entry in entries if entry.unrecorded]:
        widgets.say(
            f"The grounds typed for {listed(unrecorded, 8)} changed after the decision, "
            "and are not in the minutes. "
            "Decide again to record them.",
            "caution",
        )
    with st.container(horizontal=True):
        first = st.container(width="content")
        build = partial(minutes.minutes, appendices=chosen_appendices())
        with first:
            download("Minutes" if review.finalized else "Draft minutes", build, primary=True)
        if not review.finalized:
            finalize(len(still_open))

    trust.for_all(review)

    widgets.say("The decisions as a table, with their whole history.")
    with st.container(horizontal=True):
        widgets.downloads(
            state.at_click(partial(decisions.sheets, item_text=item_text)), review.title, "decisions"
        )


def chosen_appendices() -> list[str]:
    with st.popover("Appendices"):
        return st.pills(
            "After the summary and the decisions",
            list(minutes.APPENDICES),
            default=list(minutes.APPENDICES),
            format_func=minutes.APPENDICES.__getitem__,
            selection_mode="multi",
            key="appendices",
            wrap=True,
            persist_state="session",
        )


def finalize(still_open: int) -> None:
    with st.popover("Finalize", icon=":material/task_alt:"), st.form("finalize", border=False, width=560):
        widgets.say(
            "This dates the minutes and adds signature lines. It can't be undone: "
            "later decisions appear as amendments."
        )
        if still_open:
            widgets.say(f"{counted(still_open, 'item')} will be recorded as still open.", "caution")
        if not review.everyone:
            widgets.say("No attendees are recorded. Add them on the Meeting page.", "caution")
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Your name", state.recorder()).strip()
        if row.form_submit_button("Finalize the minutes", type="primary"):
            if not name:
                st.error("The minutes record who finalized them. Give your name first.")
            elif state.change(lambda stored: meeting.finalize(stored, name)):
                st.rerun()


for column, fill in zip(st.columns(2, border=True), (the_packet, the_minutes), strict=True):
    with column:
        fill()
widgets.say(
    "Each report is one HTML file that works offline and gives no examinee's answers away. "
    "For paper or PDF, open it in a browser and print it on A4 or Letter.",
    "aside",
)
