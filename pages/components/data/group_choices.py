"""Who is compared with whom, and what the groups are called."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Any

import streamlit as st

from difcore.reading import cells
from difcore.reading.recipe import Recipe
from difcore.stats.plan import Pair, pair_groups
from pages.components import widgets
from pages.components.data.job import Job
from pages.review.errors import LABELS, ReviewError
from pages.text.plain import listed, markdown_safe, told_apart

if TYPE_CHECKING:
    from difcore.responses import Responses
    from pages.review.model import Test

Keys = Callable[..., dict[str, Any]]
NAMES_IN_A_ROW = 4


@dataclass(frozen=True)
class Sides:
    """One group column's choices. No focal group means all the others."""

    column: str
    reference: str | None
    focal: tuple[str, ...]
    names: Mapping[str, str]


def regroup(job: Job, column: str, values: Sequence[str], recipe: Recipe, *, numeric: bool) -> Recipe:
    """Cuts a number into groups, or merges values."""
    before = job.before
    if numeric:
        typed = st.text_input(
            markdown_safe(f"{LABELS['cut']}: {column}"),
            "; ".join(map(cells.as_text, before.cut.get(column, ()))),
            placeholder="At 65, or at several such as 30; 50; 65",
            **job.widget("cut", column),
        )
        points = [
            cells.number(cells.answer(part)) for part in typed.replace(", ", ";").replace(";", " ").split()
        ]
        if None in points or not (points or values):
            raise ReviewError("no_cuts", column=column)
        if points:
            return replace(recipe, cut={**recipe.cut, column: tuple(point or 0.0 for point in points)})
    earlier = {value: group for value, group in before.merge.get(column, {}).items() if group}
    names = list(dict.fromkeys(earlier.values()))
    merge: dict[str, str] = {}
    for at in count():
        free = [value for value in values if value not in merge]
        name = names[at] if at < len(names) else ""
        left, right = st.columns([3, 2])
        chosen = left.multiselect(
            markdown_safe(f"{LABELS['merge']} of {column}" if at == 0 else "And merge"),
            free,
            [value for value in free if earlier.get(value) == name],
            **job.widget("merge", column, at, free),
        )
        name = right.text_input("into a group named", name, **job.widget("merged", column, at)).strip()
        merge |= dict.fromkeys(chosen, name or " + ".join(chosen))
        if not chosen or len(merge) == len(values):
            break
    return _merged(recipe, column, merge)


def _merged(recipe: Recipe, column: str, more: Mapping[str, str]) -> Recipe:
    both = {**recipe.merge.get(column, {}), **more}
    return replace(recipe, merge={**recipe.merge, column: both}) if both else recipe


def no_group(job: Job, column: str, value: str, recipe: Recipe, waiting: list[str]) -> Recipe:
    """Asks about the likes of NA, which is R's missing value, and also North America."""
    options = ["No group: leave those rows out", "A group of its own"]
    earlier = job.before.merge.get(column, {}).get(value) != ""
    known = job.test and (not earlier or any(value in (p.reference, p.focal) for p in job.test.plan.pairs))
    label = f'"{value}" in {column} means'
    answer = st.radio(
        markdown_safe(label),
        options,
        int(earlier) if known else None,
        horizontal=True,
        **job.widget("na", column, value),
    )
    if not answer:
        waiting.append(f"Say what {label}.")
    return _merged(recipe, column, {value: ""} if answer == options[0] else {})


def as_before(test: Test | None, column: str, labels: Collection[str]) -> Test | None:
    """The test whose reference and names still apply: a code such as 1 may now stand for another group."""
    earlier = test.responses.groupings.get(column) if test and test.responses else None
    if (
        earlier
        and set(earlier.labels) != set(labels)
        and any(cells.number(own) is not None for own in labels)
    ):
        was, now = listed(earlier.labels, 6), listed(list(labels), 6)
        widgets.say(f"The groups were {was}, and are now {now}. Choose and name them anew.", "caution")
        return None
    return test


def name_blanks(job: Job, column: str, recipe: Recipe) -> Recipe:
    """Offers the empty cells as a group, since Y or nothing may mean yes and no."""
    label = markdown_safe(f"Take the rows where {column} is empty as the other group")
    chosen = st.checkbox(label, "" in job.before.merge.get(column, {}), **job.widget("blanks", column))
    return _merged(recipe, column, {"": "Other"} if chosen else {})


def reference(keys: Keys, column: str, sizes: Mapping[str, int], test: Test | None, label: str) -> str | None:
    """Asks for the reference group. A new test has no default: the alphabet is no reason to choose."""
    labels, short = list(sizes), told_apart(sizes, 26)
    if len(labels) < 2:
        raise ReviewError("too_few_groups", column=column, labels=labels)
    # A selectbox loses its value when the sizes in its options change, so the choice is kept beside it.
    kept = keys("last reference", column)["key"]
    earlier = st.session_state.get(kept) or next((pair.reference for pair in _pairs(test, column)), None)
    chosen = st.selectbox(
        markdown_safe(label),
        labels,
        labels.index(earlier) if earlier in labels else None,
        format_func=lambda own: f"{short[own]} ({sizes[own]:,})",
        placeholder="Choose a group",
        help="The group that the others are compared with: often the larger one, or the original language.",
        **keys("reference", column, dict(sizes)),
    )
    st.session_state[kept] = chosen
    return chosen


def focal(
    keys: Keys, column: str, sizes: Mapping[str, int], chosen: str | None, test: Test | None, fewest: int = 0
) -> tuple[str, ...]:
    """Asks for the focal groups. Groups under `fewest`, often strays, are not proposed."""
    focal: list[str] = []
    others = [label for label in sizes if label != chosen]
    if chosen is not None and len(others) > 1:
        earlier = [pair.focal for pair in _pairs(test, column) if pair.reference == chosen]
        was_all = (
            test
            and test.responses
            and earlier
            and len(earlier) == len(test.responses.groupings[column].labels) - 1
        )
        kept = [] if was_all else [label for label in earlier if label in others]
        large = [label for label in others if sizes[label] >= fewest]
        focal = st.multiselect(
            "Compare it with",
            default=kept or (large if large != others else []),
            **widgets.among(others, 18),
            placeholder="All other groups",
            **keys("focal", column, others, large),
        )
        if focal and (small := [label for label in others if label not in (*large, *focal)]):
            named = listed([f'"{label}" ({sizes[label]:,})' for label in small], 6)
            widgets.say(f"Not compared, with fewer than {fewest:,} examinees: {named}.", "caution")
    return tuple(focal)


def names(keys: Keys, column: str, labels: Sequence[str], test: Test | None) -> dict[str, str]:
    earlier = test.group_names.get(column, {}) if test else {}
    typed, short = {}, told_apart(labels, 30)
    with st.container(height=260 if len(labels) > 3 * NAMES_IN_A_ROW else "content", border=False):
        places = widgets.grid(len(labels), min(len(labels), NAMES_IN_A_ROW))
        for label, place in zip(labels, places, strict=True):
            typed[label] = place.text_input(
                markdown_safe(f'Name for "{short[label]}"'),
                earlier.get(label, ""),
                max_chars=60,
                placeholder="Optional",
                **keys("name", column, label),
            ).strip()
    if len({cells.fold(name or label) for label, name in typed.items()}) < len(typed):
        raise ReviewError("group_names_alike", column=column)
    return {label: name for label, name in typed.items() if name}


def not_in_anchor(keys: Keys, items: Sequence[str], test: Test | None) -> tuple[str, ...]:
    earlier = [item for item in test.plan.not_in_anchor if item in items] if test else []
    label, hint = "Items to keep out of the matching score", "None, unless purification takes them out"
    return tuple(
        st.multiselect(label, default=earlier, placeholder=hint, **widgets.among(items, 18), **keys("anchor"))
    )


def pairs(responses: Responses, chosen: Sequence[Sides]) -> tuple[Pair, ...]:
    return tuple(
        pair
        for each in chosen
        for pair in pair_groups(responses, each.column, str(each.reference), each.focal)
    )


def _pairs(test: Test | None, column: str) -> list[Pair]:
    return [pair for pair in test.plan.pairs if pair.group == column] if test else []
