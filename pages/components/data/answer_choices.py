"""What the responses mean: the key, the missing codes, and scores that look odd."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from difcore.notes import Choice
from difcore.reading import cells, side
from difcore.reading.questions import has_stray_zeros, may_be_score
from difcore.reading.read import Draft
from difcore.reading.recipe import GAPS, MEANINGS, Recipe, meanings
from pages.components import widgets
from pages.components.data import job as jobs
from pages.components.data.job import Job
from pages.loading.meanings import code_label, propose_meaning
from pages.review.errors import DASHBOARD, LABELS, ReviewError
from pages.text.plain import counted, listed, markdown_safe, shortened

MEANINGS_HELP = (
    "Omitted scores as wrong. Not reached leaves the examinee out. "
    "Not presented, as in rotated booklets, leaves out only that response."
)
MOST_CODES, MOST_VALUES = 12, 60


def key(job: Job, key_row: str | None, recipe: Recipe, *, needed: bool) -> Recipe:
    before = job.before
    sources = ["No key", "As before", "From a file", "A row of the data", "Typed"]
    if not before.key:
        sources.remove("As before")
    likely = {
        "From a file": "key" in job.beside,
        "As before": before.key,
        "Typed": before.key_in_order,
        "A row of the data": before.key_row or key_row,
    }
    usual = "From a file" if needed and not before.items else "No key"
    default = next((name for name, reason in likely.items() if reason), usual)
    source = st.radio(
        LABELS["key"], sources, sources.index(default), horizontal=True, **job.widget("key from", default)
    )
    if source == "As before":
        return replace(recipe, key=before.key)
    if source == "A row of the data":
        mark = st.text_input(LABELS["key_row"], before.key_row or key_row or "", **job.widget("row"))
        return replace(recipe, key_row=mark.strip() or None)
    if source == "Typed":
        typed = st.text_input(
            LABELS["key_in_order"],
            ", ".join(before.key_in_order),
            placeholder="ABDC… or A, BD, B|C, where B|C accepts either",
            **job.widget("typed key"),
        )
        return replace(recipe, key_in_order=side.parse_key(typed))
    if source == "From a file":
        label = "The key: the columns item and key, or one row under the items' names"
        if answers := jobs.side_file(job, label, "key", side.read_key, recipe):
            return (
                replace(recipe, key=answers)
                if isinstance(answers, dict)
                else replace(recipe, key_in_order=answers)
            )
    return recipe


def recode(job: Job, found: Mapping[str, int], recipe: Recipe, *, likely: bool) -> Recipe:
    """A table of the values found, in which the user types their scores."""
    if not st.checkbox(LABELS["recode"], bool(job.before.recode) or likely, **job.widget("recode", likely)):
        return recipe
    widgets.say("Type a score beside each value. One without a score stays as it is.", "aside")
    given = {}
    with st.container(gap="xxsmall", width=420):
        for value in list(found)[:MOST_VALUES]:
            shown, times, score = st.columns([3, 3, 2], vertical_alignment="center")
            with shown:
                widgets.say(shortened(value, 40))
            with times:
                widgets.say(counted(found[value], "time"), "aside")
            typed = score.text_input(
                markdown_safe(f"Score for {value}"),
                job.before.recode.get(value, ""),
                placeholder="Score",
                label_visibility="collapsed",
                **job.widget("score", value),
            )
            if typed.strip():
                given[value] = cells.answer(typed)
    for typed in (own for own in given.values() if cells.number(own) is None):
        raise ReviewError("not_a_number", choice=Choice("recode"), whole=False, value=typed)
    return replace(recipe, recode=given)


def more_codes(job: Job, drafted: Draft) -> list[str]:
    """Codes that look like any other response, so that only the user can know them."""
    asked = drafted.questions.codes
    likely = [code for code in job.before.missing if code not in asked]
    if has_stray_zeros(drafted.items):
        likely.append("0")
    found = {answer for item in drafted.items for answer in item.given[:100]} - set(asked)
    return st.multiselect(
        "Other values that mark a missing response",
        sorted(found, key=cells.natural_order)[:200],
        [code for code in dict.fromkeys(likely) if code in found],
        placeholder="Odd values are noticed without this",
        **job.widget("codes", likely),
    )


def missing(job: Job, drafted: Draft, codes: Sequence[str], recipe: Recipe) -> Recipe:
    answers: dict[str, Any] = {}
    scored: list[str] = []
    for code in codes[:MOST_CODES]:
        holding = [item for item in drafted.items if code in item.answers]
        count = sum(int(item.column.counts[[a == code for a in item.answers]].sum()) for item in holding)
        what = LABELS[GAPS[code]] if code in GAPS else f'"{code}"'
        if label := code_label(code, holding):
            what += f" ({label})"
        where = listed([item.name for item in holding]) if len(holding) < 3 else counted(len(holding), "item")
        scorable = holding and all(may_be_score(code, item) for item in holding)
        options: dict[Any, str] = {**MEANINGS} | ({"score": "A score"} if scorable else {})
        proposed: str = job.before.missing.get(code) or propose_meaning(code, drafted.items)
        if holding and all(item.name in recipe.measures for item in holding):
            options = {"omitted": "No value: leave those rows out", "score": "A real value"}
            proposed = "omitted"
        if "score" in options and holding[0].name in job.before.scored and code not in job.before.missing:
            proposed = "score"
        meaning = st.radio(
            markdown_safe(f"{what}, {counted(count, 'time')} in {where}, means"),
            options,
            list(options).index(proposed),
            format_func=options.__getitem__,
            horizontal=True,
            **job.widget("meaning", code),
        )
        if meaning == "score":
            scored += [item.name for item in holding]
        else:
            answers[code] = meaning
    if codes:
        widgets.say(MEANINGS_HELP, "aside")
    trailing = "omitted" in answers.values() and st.checkbox(
        LABELS["trailing_not_reached"],
        job.before.trailing_not_reached,
        **job.widget("trailing"),
    )
    return replace(recipe, **meanings(answers), trailing_not_reached=trailing, scored=tuple(scored))


def doubts(job: Job, drafted: Draft, recipe: Recipe, waiting: list[str]) -> Recipe:
    """Waits for the user to say that the doubtful values are scores."""
    doubted = drafted.questions.doubts
    if not doubted:
        return recipe
    first, *others = dict.fromkeys(doubted.values())
    more = f" There are doubts about {listed(list(doubted)[1:], 5)} too." if others else ""
    widgets.say(
        f"{DASHBOARD.words(first)}{more} If these are answers, give a key; if codes, give them scores. "
        "If a value marks a missing response, name it under More options.",
        "caution",
    )
    earlier = set(doubted) <= set(job.before.scored)
    if st.checkbox(LABELS["scored"], earlier, **job.widget("scores", list(doubted))):
        return replace(recipe, scored=(*recipe.scored, *doubted))
    waiting.append("Settle the doubt above first.")
    return recipe
