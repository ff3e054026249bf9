"""One item on the projector."""

from collections.abc import Sequence
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from difcore.stats.curves import band_width
from pages.components import state, widgets
from pages.components.meeting import keys
from pages.components.meeting.decision import DecisionForm
from pages.components.place import case_id, short_id
from pages.figures.base import with_room_to_grow
from pages.figures.curves import bundle_curves, curves
from pages.reports import html as pieces
from pages.review import meeting
from pages.review.agenda import Entry, progress
from pages.review.cases import Case
from pages.review.model import ItemKey, Review
from pages.text import removal
from pages.text.plain import html_safe, markdown_safe
from pages.text.wording import OUTCOME_WORDS, bundle_gap, comparisons, item_sentence

STYLE = Path(__file__).with_name("stage.css").read_text("utf-8")
FIGURE_FONT = 16
BANDS = 10


def entry_id(entry: Entry) -> str:
    return short_id(*entry.key)


def short_names(review: Review, entries: Sequence[Entry]) -> dict[ItemKey, str]:
    return widgets.short({each.key: review.qualified(each.test, each.name) for each in entries}, 28)


def hidden(review: Review, entry: Entry) -> bool:
    return review.blind and not entry.statistics_seen


def standing_words(entry: Entry) -> str:
    if (decision := entry.decision) is None:
        return ""
    return OUTCOME_WORDS[decision.outcome] + (" (made on earlier results)" if entry.outdated else "")


def item(review: Review, entries: Sequence[Entry], entry: Entry) -> None:
    st.html(f"<style>{STYLE}</style>")
    form, blind = DecisionForm(review, entry), hidden(review, entry)
    with st.container(key="stage", gap="xsmall"):
        case = _top_bar(review, entries, entry, form)
        with st.container(key="evidence", gap="xsmall", height="stretch"):
            if case is None:
                widgets.say(f"{entry.name} is no longer in the data.", "lead")
            else:
                _evidence(entry, case, blind=blind)
        form.draw(standing_words(entry))
        commands = form.commands() | {
            "i": ("item", "enlarge the item"),
            "f": ("figure", "enlarge the figure"),
        }
        if blind and case:
            expected = (*(f"easier for {name}" for name in case.names), "neither")
            commands |= {
                str(number): ("", f"expect {words}") for number, words in enumerate(expected, start=1)
            }
        keys.shown(commands, f"decide-{form.asking}" if form.asking else "")


def _top_bar(review: Review, entries: Sequence[Entry], entry: Entry, form: DecisionForm) -> Case | None:
    """Draws the bar, and returns the comparison to show."""
    live = [each for each in entries if not each.skipped or each is entry]
    here, done = live.index(entry), progress(entries)

    def move(to: str) -> None:
        form.leave()
        state.move(meeting=to, slide="")

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="bar"):
        name = html_safe(short_names(review, entries)[entry.key])
        where = html_safe(" · ".join(filter(None, [f"item {here + 1} of {len(live)}", entry.sitting])))
        st.html(f'<div class="stage-title"><b>{name}</b> <span>{where}</span></div>')
        shown = _comparisons(entry, blind=hidden(review, entry))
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


def _comparisons(entry: Entry, *, blind: bool) -> Sequence[Case]:
    """Those to choose from. While the statistics are hidden, neither which nor their order may tell."""
    if blind:
        own = [case for case in entry.among if case in entry.cases]
        return [case for case in own if case in entry.heard] or own
    flagged = {*entry.flagged_in} & {*entry.heard} and not entry.expectation
    return entry.flagged_in if flagged else entry.cases


def _evidence(entry: Entry, case: Case, *, blind: bool) -> None:
    bundle = entry.bundle(case)
    content = (
        pieces.bundle(case, bundle.items, with_letters=not blind)
        if bundle
        else pieces.content(case, entry.item, back_translations=not blind)
    )
    if blind:
        sentence, letters = "Which group, if any, do you expect this to favour?", ""
    elif bundle:
        sentence, letters = f"The items' sum at equal ability: {bundle_gap(case, bundle)}.", ""
    else:
        sentence, letters = item_sentence(case, entry.item), pieces.letters(case, entry.item)
    st.html(f'<div class="verdict"><p class="lead">{html_safe(sentence)}</p>{letters}</div>')
    with st.container(horizontal=True, wrap=False, key="panels", height="stretch"):
        if content:
            with st.container(key="item-content", height="stretch"):
                st.html(content)
        with st.container(key="picture", height="stretch", gap=None):
            if blind:
                _ask_expectation(entry, case)
                return
            look: dict[str, Any] = {
                "width": band_width(case.comparison.counts, BANDS),
                "font": FIGURE_FONT,
                "height": None,
            }
            if not bundle or bundle.levels:
                figure = bundle_curves(case, bundle, **look) if bundle else curves(case, entry.item, **look)
                widgets.show(with_room_to_grow(figure, case.names), "stage curves", stretch=True)
    widgets.say(" ".join([removal.sentence(case, entry.items), _footnote(entry)]), "aside")


def _ask_expectation(entry: Entry, case: Case) -> None:
    def record(label: str) -> None:
        state.change(lambda review: meeting.expect(review, case, entry.item, label))

    with st.container(height="stretch", vertical_alignment="center"):
        for number, label in enumerate((case.pair.reference, case.pair.focal, ""), start=1):
            text = markdown_safe(f"Easier for {case.name_of(label)}") if label else "Neither"
            key = f"expect-{number}-{entry_id(entry)}"
            keys.button(f"**{number}** {text}", key, partial(record, label), width="stretch")


def _footnote(entry: Entry) -> str:
    said = []
    if len(entry.flagged_in) > 1:
        said.append(f"Flagged for {comparisons(entry.flagged_in, 4)}.")
    if expectation := entry.expectation:
        name = expectation.favors and entry.test.group_name(expectation.pair.group, expectation.favors)
        both = " nor ".join(
            entry.test.group_name(expectation.pair.group, own) for own in astuple(expectation.pair)[1:]
        )
        said.append(f"The committee expected it to favour {name or f'neither {both}'}.")
    elif entry.item in entry.test.expectations:
        said.append("The expectation was undone, and can't be given again with the statistics in view.")
    return " ".join(said)
