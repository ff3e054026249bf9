"""One item on the projector."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from pages.components import state, widgets
from pages.components.meeting import keys
from pages.components.meeting.decision import DecisionForm
from pages.components.place import case_id, short_id
from pages.figures.base import Figure, with_room_to_grow
from pages.figures.curves import bundle_curves, curves, width_for
from pages.language import _, ngettext
from pages.reports import html as pieces
from pages.review import meeting
from pages.review.agenda import Entry, progress
from pages.review.cases import Case
from pages.review.model import ItemKey, Review
from pages.text import past, ratings, removal
from pages.text.plain import html_safe, labelled, markdown_safe
from pages.text.wording import OUTCOME_WORDS, bundle_gap, comparisons, easier_for, item_sentence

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
    return OUTCOME_WORDS[decision.outcome] + (" " + _("(made on earlier results)") if entry.outdated else "")


def item(review: Review, entries: Sequence[Entry], entry: Entry) -> None:
    st.html(f"<style>{STYLE}</style>")
    form, blind = DecisionForm(review, entry), hidden(review, entry)
    with st.container(key="stage", gap="xsmall"):
        case = _top_bar(review, entries, entry, form)
        with st.container(key="evidence", gap="xsmall", height="stretch"):
            if case is None:
                widgets.say(_("{item} is no longer in the data.", item=entry.name), "lead")
            else:
                _evidence(review, entry, case, blind=blind)
        form.draw(standing_words(entry))
        commands = form.commands() | {
            "i": (_("item"), _("enlarge the item")),
            "f": (_("figure"), _("enlarge the figure")),
        }
        if blind and case:
            expected = (*map(easier_for, case.names), _("neither"))
            commands |= {
                str(number): ("", _("expect {what}", what=words))
                for number, words in enumerate(expected, start=1)
            }
        elif _rated(entry):
            commands["r"] = "", _("show the reviewers' comments")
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
        where = html_safe(
            " · ".join(
                filter(
                    None,
                    [
                        _("item {count} of {total}", count=here + 1, total=len(live)),
                        entry.sitting,
                        past.status(entry.test, entry.item),
                    ],
                )
            )
        )
        st.html(f'<div class="stage-title"><b>{name}</b> <span>{where}</span></div>')
        shown = _comparisons(entry, blind=hidden(review, entry))
        case = min(shown, key=lambda each: case_id(each) != state.place().slide, default=None)
        if case and len(shown) > 1:
            widgets.switcher(shown, case, lambda chosen: state.move(slide=chosen), 300)
        decided = ngettext("{n} of {total} decided", "{n} of {total} decided", done.count, total=done.total)
        st.html(
            f'<div class="progress">{decided}'
            f'<progress value="{done.count}" max="{done.total or 1}"></progress></div>',
            width="content",
        )
        for way, label, step, icon in (
            ("previous", _("Previous"), -1, "chevron_left"),
            ("next", _("Next"), 1, "chevron_right"),
        ):
            there = min(max(here + step, 0), len(live) - 1)
            turn = partial(move, entry_id(live[there]))
            keys.button(label, f"go-{way}", turn, disabled=there == here, icon=f":material/{icon}:")
        st.button(_("Agenda"), on_click=move, args=[""], icon=":material/list:")
    return case


def _comparisons(entry: Entry, *, blind: bool) -> Sequence[Case]:
    """Those to choose from. While the statistics are hidden, neither which nor their order may tell."""
    if blind:
        own = [case for case in entry.among if case in entry.cases]
        return [case for case in own if case in entry.heard] or own
    flagged = {*entry.flagged_in} & {*entry.heard} and not entry.expectation
    return entry.flagged_in if flagged else entry.cases


def _evidence(review: Review, entry: Entry, case: Case, *, blind: bool) -> None:
    bundle = entry.bundle(case)
    content = (
        pieces.bundle(case, bundle.items, with_letters=not blind)
        if bundle
        else pieces.content(case, entry.item, back_translations=not blind)
    )
    if blind:
        sentence, letters = _("Which group, if any, do you expect this to favour?"), ""
    elif bundle:
        sentence, letters = _("The items' sum at equal ability: {gap}.", gap=bundle_gap(case, bundle)), ""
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
            if figure := _figure(entry, case):
                widgets.show(with_room_to_grow(figure, case.names), "stage curves", stretch=True)
    widgets.say("".join(past.sentences(entry.test, entry.item, brief=True)), "past")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        widgets.say(" ".join([removal.sentence(case, entry.items), _footnote(entry)]), "aside")
        if rated := _rated(entry):
            label = labelled(_("Reviewers"), ratings.tally(entry))
            with st.popover(f"**R** {markdown_safe(label)}", key=f"reviewers-{entry_id(entry)}"):
                table = pieces.table(ratings.table(rated, review if entry.is_bundle else None))
                st.html(f'<div class="ratings">{table}</div>')


def _figure(entry: Entry, case: Case) -> Figure | None:
    width = width_for(case, BANDS)
    if (bundle := entry.bundle(case)) is None:
        return curves(case, entry.item, width=width, font=FIGURE_FONT, height=None)
    bands = case.counted.bundle_curves(bundle.name, width)
    return bundle_curves(case, bands, font=FIGURE_FONT, height=None) if bands else None


def _rated(entry: Entry) -> list[Entry]:
    """The item or the bundle's items, where reviewers have rated them."""
    members = [replace(entry, item=item) for item in entry.items]
    return members if any(each.ratings for each in members) else []


def _ask_expectation(entry: Entry, case: Case) -> None:
    def record(label: str) -> None:
        state.change(lambda review: meeting.expect(review, case, entry.item, label))

    with st.container(height="stretch", vertical_alignment="center"):
        for number, label in enumerate((case.pair.reference, case.pair.focal, ""), start=1):
            text = (
                markdown_safe(_("Easier for {group}", group=case.name_of(label))) if label else _("Neither")
            )
            key = f"expect-{number}-{entry_id(entry)}"
            keys.button(f"**{number}** {text}", key, partial(record, label), width="stretch")


def _footnote(entry: Entry) -> str:
    said = []
    if len(entry.flagged_in) > 1:
        said.append(_("Flagged for {comparisons}.", comparisons=comparisons(entry.flagged_in, 4)))
    if expectation := entry.expectation:
        if expectation.favors:
            name = entry.test.group_name(expectation.pair.group, expectation.favors)
            said.append(_("The committee expected it to favour {group}.", group=name))
        else:
            sides = entry.test.sides(expectation.pair)
            said.append(_("The committee expected it to favour neither {reference} nor {focal}.", **sides))
    elif entry.item in entry.test.expectations:
        said.append(_("The expectation was undone, and can't be given again with the statistics in view."))
    return " ".join(said)
