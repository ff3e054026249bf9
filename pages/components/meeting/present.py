"""One item on the projector."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st

from difcore.stats.curves import band_width
from pages.components import state, widgets
from pages.components.meeting import keys
from pages.components.meeting.decision import DecisionForm
from pages.components.place import case_id, short_id
from pages.figures.curves import curves
from pages.reports import html as pieces
from pages.review import meeting
from pages.review.cases import Case
from pages.review.meeting import Entry
from pages.review.model import ItemKey, Review
from pages.text.plain import html_safe, markdown_safe
from pages.text.wording import OUTCOME_WORDS, comparisons, item_sentence

STYLE = Path(__file__).with_name("stage.css").read_text("utf-8")
FIGURE_FONT = 21
BANDS = 10


def entry_id(entry: Entry) -> str:
    return short_id(*entry.key)


def short_names(review: Review, entries: Sequence[Entry]) -> dict[ItemKey, str]:
    return widgets.short({each.key: review.qualified(each.test, each.item) for each in entries}, 28)


def hidden(review: Review, entry: Entry) -> bool:
    return review.blind and not entry.statistics_seen


def standing_words(entry: Entry) -> str:
    if (decision := entry.decision) is None:
        return ""
    return OUTCOME_WORDS[decision.outcome] + (" (made on earlier results)" if entry.outdated else "")


def item(review: Review, entries: Sequence[Entry], entry: Entry) -> None:
    st.html(f"<style>{STYLE}</style>")
    form = DecisionForm(review, entry, hidden=hidden(review, entry))
    with st.container(key="stage", gap="xsmall"):
        case = _top_bar(review, entries, entry, form)
        with st.container(key="evidence", gap="xsmall", height="stretch"):
            if case is None:
                widgets.say(f"{entry.item} is no longer in the data.", "lead")
            else:
                _evidence(review, entry, case)
        form.draw(standing_words(entry))
        keys.listen()


def _top_bar(review: Review, entries: Sequence[Entry], entry: Entry, form: DecisionForm) -> Case | None:
    """Draws the bar, and returns the comparison to show."""
    live = [each for each in entries if not each.skipped or each is entry]
    here, done = live.index(entry), meeting.progress(entries)

    def move(to: str) -> None:
        form.leave()
        state.move(meeting=to, slide="")

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="bar"):
        name = html_safe(short_names(review, entries)[entry.key])
        st.html(f'<div class="stage-title"><b>{name}</b> <span>item {here + 1} of {len(live)}</span></div>')
        shown = entry.flagged_in or entry.cases
        case = min(shown, key=lambda each: case_id(each) != state.place().slide, default=None)
        if case and len(shown) > 1:
            widgets.switcher(shown, case, lambda chosen: state.move(slide=chosen), 300)
        st.html(
            f'<div class="progress">{done.count} of {done.total} decided'
            f'<progress value="{done.count}" max="{done.total or 1}"></progress></div>',
            width="content",
        )
        for label, step, icon in (("Previous", -1, "chevron_left"), ("Next", 1, "chevron_right")):
            there = min(max(here + step, 0), len(live) - 1)
            go = partial(move, entry_id(live[there]))
            keys.button(label, f"go-{label.lower()}", go, disabled=there == here, icon=f":material/{icon}:")
        st.button("Agenda", on_click=move, args=[""], icon=":material/list:")
    return case


def _evidence(review: Review, entry: Entry, case: Case) -> None:
    blind, content = hidden(review, entry), pieces.content(case, entry.item)
    sentence = (
        "Which group, if any, do you expect this item to favour?"
        if blind
        else item_sentence(case, entry.item)
    )
    letters = "" if blind else pieces.letters(case, entry.item)
    st.html(f'<div class="verdict"><p class="lead">{html_safe(sentence)}</p>{letters}</div>')
    with st.container(horizontal=True, wrap=False, key="panels", height="stretch", gap="medium"):
        if content:
            with st.container(key="item-content", height="stretch"):
                st.html(content)
        with st.container(key="picture", height="stretch", gap=None):
            if blind:
                _ask_expectation(entry, case)
            else:
                width = band_width(case.comparison.counts, BANDS)
                widgets.show(
                    curves(case, entry.item, width=width, font=FIGURE_FONT, height=None),
                    "stage curves",
                    stretch=True,
                )
                widgets.say(_footnote(entry, case), "aside")


def _ask_expectation(entry: Entry, case: Case) -> None:
    def record(label: str) -> None:
        state.change(lambda review: meeting.expect(review, case, entry.item, label))

    with st.container(height="stretch", vertical_alignment="center"):
        for number, label in enumerate((case.pair.reference, case.pair.focal, ""), start=1):
            text = markdown_safe(f"Easier for {case.name_of(label)}") if label else "Neither"
            key = f"expect-{number}-{entry_id(entry)}"
            keys.button(text, key, partial(record, label), shortcut=str(number), width="stretch")


def _footnote(entry: Entry, case: Case) -> str:
    said = []
    if len(entry.flagged_in) > 1:
        said.append(f"Flagged for {comparisons(entry.flagged_in, 4)}.")
    if expectation := entry.expectation:
        name = expectation.favors and entry.test.group_name(expectation.pair.group, expectation.favors)
        said.append(f"The committee expected it to favour {name or 'neither group'}.")
    return " ".join(said)
