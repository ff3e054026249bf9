"""The parts of the Item page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from difcore.methods import LR
from difcore.notes import Note
from difcore.stats.counts import Counts
from difcore.stats.curves import band_width
from difcore.stats.removal import highest_total
from pages.components import state, widgets
from pages.components.item_list import UNFILTERED, listed_items, order_in_words
from pages.components.place import short_id
from pages.figures import curves
from pages.language import N_, _
from pages.reports import html
from pages.review.cases import Case
from pages.review.errors import ReviewError
from pages.review.model import Test
from pages.text import removal
from pages.text.numbers import decimal, percent, whole
from pages.text.plain import labelled, markdown_safe, told_apart
from pages.text.reasons import disagreement, reasons
from pages.text.wording import (
    CLASS_WORDS,
    LETTERS_EXPLAINED,
    item_sentence,
    model_sentence,
    note,
    sentences,
    verdict_words,
)

BANDS = {N_("Fine"): 60, N_("Wider"): 16, N_("Widest"): 7}  # the most points on a curve
GRID, GRID_PAGE = "grid", 12
UNPURIFIED = {  # by whether it is flagged without purification, and with it
    (True, True): N_("With every item in the matching score it would be flagged too."),
    (True, False): N_("With every item in the matching score it would be flagged."),
    (False, True): N_("With every item in the matching score it would not be flagged."),
    (False, False): N_("With every item in the matching score it would not be flagged either."),
}


def navigator(case: Case, item: str) -> None:
    """Previous and Next follow the list on Flagged items, or all items if this one is not in that."""
    rows, place = case.comparison.rows, state.place()
    every, passing = listed_items(case, replace(place, **UNFILTERED)), listed_items(case, place)
    order = passing if item in passing else every
    here = order.index(item)

    def move(name: str) -> None:
        state.move(item=short_id(name), view="")

    with st.container(horizontal=True, vertical_alignment="center"):
        for label, step, icon in ((_("Previous"), -1, "chevron_left"), (_("Next"), 1, "chevron_right")):
            there = min(max(here + step, 0), len(order) - 1)
            st.button(
                label, on_click=move, args=[order[there]], disabled=there == here, icon=f":material/{icon}:"
            )
        names = {
            name: f"{short} · {verdict_words(rows[name])}" for name, short in told_apart(every, 26).items()
        }
        widgets.bound(
            st.selectbox, _("Item"), item, move, options=names, label_visibility="collapsed", width=320
        )
        where = (
            N_("{count} of {total} that pass the filters")
            if len(order) < len(every)
            else N_("{count} of {total}")
        )
        st.caption(f"{_(where, count=here + 1, total=len(order))}, {order_in_words(case, order, place)}")
        if len(passing) < len(every):
            st.button(_("Clear the filters"), on_click=partial(state.move, **UNFILTERED), type="tertiary")
        views = {"one": _("One item"), GRID: _("All flagged")}
        look: dict[str, Any] = {"label_visibility": "collapsed", "required": True}
        shown = GRID if place.view == GRID else "one"
        widgets.bound(
            st.segmented_control, _("Show"), shown, lambda view: state.move(view=view), options=views, **look
        )


def curves_with_options(case: Case, item: str, beside: DeltaGenerator) -> int | None:
    """Shows the curves, and returns the chosen width of the score bands, if there is a choice."""
    counts, place = case.counted.comparison.counts, st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        extras = [N_("Fitted curves"), N_("Difference"), N_("Counts")] if counts else ["Difference"]
        if (model := case.comparison.model) and not np.isnan(model.gap[case.comparison.positions[item]]):
            extras.append(N_("Ability model"))
        shown = st.pills(_("Also show"), extras, selection_mode="multi", **_kept("curve extras", extras))
        width = _band_width(counts) if counts else None
    with place:
        widgets.show(
            curves.curves(case, item, width=width, fitted="Fitted curves" in shown, height=370), "curves"
        )
    st.caption(curves.how_to_read(sketched=counts is None))
    if "Ability model" in shown:
        with beside:
            widgets.show(curves.model_curves(case, item), "model curves")
            st.caption(
                _(
                    "Examinees of the same ability, as the model sees them. Where its two curves lie "
                    "together, the item works alike. Each is solid where most of its group are."
                )
            )
    if "Fitted curves" in shown and not case.comparison.rows[item][f"{LR.name}_class"]:
        st.caption(_("Logistic regression gives this item no letter, so its fitted curves may be missing."))
    if "Difference" in shown:
        widgets.show(curves.difference(case, item, width=width), "difference")
    if "Counts" in shown and width:
        _counts(case, item, width)
    return width


def _band_width(counts: Counts) -> int:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
        st.caption(_("Score bands"), width="content")
        names = list(BANDS)
        bands = st.segmented_control(
            _("Score bands"), names, default="Fine", required=True, **_kept("bands", names)
        )
    return max(
        band_width(counts, BANDS[bands]), names.index(bands) + 1
    )  # on a short test too, wider is wider


def _kept(name: str, options: Sequence[str]) -> dict[str, Any]:
    """For a choice that outlasts the item and the page. A browser knows it by its labels."""
    labels = {option: _(option) for option in options}
    look = {"persist_state": "session", "label_visibility": "collapsed"}
    return {"key": name + state.language(), "format_func": labels.get, **look}


def facts(case: Case, item: str) -> None:
    comparison, position = case.comparison, case.comparison.positions[item]
    row, layout = comparison.rows[item], comparison.layout
    means, correlations = case.counted.difficulty_and_discrimination(item)
    binary = layout.ranges[position] == 1
    table = {
        "": list(case.names),
        _("Examinees"): list(map(whole, layout.seen[position])),
        _("Correct") if binary else _("Mean score"): [
            percent(own) if binary else decimal(own + layout.lowest[position]) for own in means
        ],
        _("Discrimination"): [decimal(own) for own in correlations],
    }
    if (omitted := case.findings.omit_rates[position]).any():
        table[_("Left it blank")] = [percent(rate, 1) for rate in omitted]
    widgets.table(pd.DataFrame(table))
    about = case.test.content.get(item)
    said = [f"{labelled(_('Content area'), about.area)}."] if about and about.area else []
    if comparison.settings.purify != "none" and not layout.outside and row["verdict"] != "not analyzed":
        unpurified = UNPURIFIED[row["flagged_unpurified"], row["verdict"] == "flagged"]
        said.append(_(unpurified))
        said.append(
            _("It is part of the other items' matching score.")
            if row["in_matching_score"]
            else _("It is left out of the other items' matching score.")
        )
    said += [
        model_sentence(case, item),
        _("Discrimination is its correlation with the rest of the matching score."),
    ]
    widgets.say(" ".join(said), "aside")
    widgets.say(note(case, item) if row["verdict"] != "not analyzed" else "", "caution")
    about_it = [each for each in case.test.source.notes if item in each.facts.get("items", ())]
    widgets.say(sentences(about_it), "caution")


def letters_explained(case: Case, item: str) -> None:
    row, found = case.comparison.rows[item], reasons(case.comparison, item)
    if row["verdict"] == "not analyzed":
        return
    st.subheader(_("Why these letters"), anchor=False)
    widgets.say(disagreement(found), "caution")
    for reason, column in zip(found, st.columns(len(found), border=True), strict=True):
        with column:
            meaning = _("unproven") if reason.obstacle == "significance" else CLASS_WORDS[reason.letter]
            st.html(f"<b>{_(reason.method.title)}</b>{html.letter(reason.letter)} {meaning}")
            widgets.say(reason.sentence(), "aside")
    st.caption(
        f"{_(LETTERS_EXPLAINED)} "
        + _("Non-uniform DIF is a gap that grows, shrinks or reverses along the score.")
    )


def what_removal_does(case: Case, item: str) -> None:
    test, rows = case.test, {_("Without {item}", item=item): {item}}
    if others := test.removed.keys() - {item}:
        rows[_("With the removals so far")] = {*test.removed}
        if item not in test.removed:
            rows[_("With those, and without {item}", item=item)] = {*others, item}
    st.subheader(_("What removing it would do"), anchor=False)
    if isinstance(table := removal.table(case, rows), Note):
        widgets.say(removal.declined(table), "aside")
        return
    widgets.table(table)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if test.responses is not None:
            cut_score(test, highest_total(case.comparison))
        st.caption(_("The lead is in mean total score. A cut score keeps its share of the points."))


def cut_score(test: Test, highest: int) -> None:
    def apply(cut: float | None) -> None:
        if cut is not None and not 0 < cut <= highest:
            raise ReviewError("bad_cut_score", highest=highest)
        state.change(
            lambda review: review.with_plan(test.id, replace(review.test(test.id).plan, cut_score=cut))
        )

    look: dict[str, Any] = {"placeholder": _("None"), "format": "%g", "step": 1.0, "width": 220}
    number = partial(st.number_input, value=None)
    widgets.bound(
        number,
        _("Cut score, of {highest} points", highest=highest),
        test.plan.cut_score,
        apply,
        f"cut {test.id}",
        **look,
    )


def wrong_options(case: Case, item: str, width: int | None) -> None:
    options = case.counted.wrong_options(item, width)
    if not options:
        return
    st.subheader(_("Which wrong option did each group go for?"), anchor=False)
    st.caption(_("An option that draws one group more, at the same score, often points to the cause."))
    top = min(1.02, 0.1 + max(shares.mean[~shares.thin].max(initial=0.3) for shares in options.values()))
    columns = widgets.grid(len(options), 3)
    for number, (name, shares) in enumerate(options.items()):
        with columns[number]:
            widgets.say(_("Option {name}", name=name))
            widgets.show(curves.wrong_option(case, shares, top), f"option {number}")


def flagged_grid(case: Case) -> None:
    flagged, width = case.comparison.flagged, curves.width_for(case, 12)
    if not flagged:
        st.info(_("No item is flagged in this comparison."))
        return
    shown = [flagged[position] for position in widgets.page_of(len(flagged), GRID_PAGE, "curves page")]
    columns = widgets.grid(len(shown), 3)
    names = told_apart(flagged, 18)
    for number, item in enumerate(shown):
        with columns[number].container(border=True, height="stretch"):
            with st.container(horizontal=True, vertical_alignment="center"):
                if st.button(markdown_safe(names[item]), key=f"open {number}"):
                    state.open_item(item)
                st.html(html.letters(case, item))
            widgets.show(curves.curves(case, item, width=width, font=13, height=230), f"grid {number}")
            widgets.say(item_sentence(case, item), "aside")


def _counts(case: Case, item: str, width: int) -> None:
    layout, position = case.comparison.layout, case.comparison.positions[item]
    bands, binary = case.counted.curves(item, width), layout.ranges[position] == 1
    as_counted = width == 1 and len(layout.booklets) == 1 and not case.test.source.weighted
    columns = [("", curves.band_names(bands))]
    for name, people, means in zip(case.names, bands.people, bands.mean, strict=True):
        columns.append((_("{group}: examinees", group=name), list(map(whole, people))))
        if binary and as_counted:
            columns.append((_("Correct"), list(map(whole, np.nan_to_num(people * means)))))
        title, lowest = (_("Proportion"), 0) if binary else (_("Mean score"), layout.lowest[position])
        columns.append((title, [decimal(mean + lowest) for mean in means]))
    titles, cells = zip(*columns, strict=True)
    with st.container(height=360, border=False):
        widgets.table(pd.DataFrame(list(zip(*cells, strict=True)), columns=list(titles)))
    if not as_counted:
        st.caption(
            _(
                "Within a row, both groups are averaged over the score levels that they share, "
                "with the focal group's weights."
            )
        )
