"""What a review's file stores: format 2. A change to this module is a change of format.

Values are copied by name between these records and the working classes. A working field that is renamed
keeps its stored name through msgspec's `rename`.
"""

from dataclasses import fields
from datetime import datetime
from types import GenericAlias
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd

from difcore.notes import MESSAGES, messages
from difcore.reading.recipe import Recipe
from difcore.settings import Settings


def _record(rename: Any = None, /, **kinds: Any) -> Any:
    return msgspec.defstruct("Record", list(kinds.items()), rename=rename, forbid_unknown_fields=True)


def _declared(choices: Any) -> Any:
    """Settings and reading choices are stored under their public names. An absent one has its default."""
    own = [(each.name, each.type, getattr(choices(), each.name)) for each in fields(choices)]
    return msgspec.defstruct("Record", own, forbid_unknown_fields=True)


def _many(kind: Any) -> Any:
    return GenericAlias(tuple, (kind, ...))


def _by_name(kind: Any) -> Any:
    return GenericAlias(dict, (str, kind))


def _both(first: Any, second: Any) -> Any:
    return GenericAlias(tuple, (first, second))


ARRAY, TEXTS, SIZES = np.ndarray, tuple[str, ...], tuple[int, int]
STORED_ARRAY = _record(array=int, dtype=str, shape=tuple[int, ...])
SETTINGS, RECIPE = _declared(Settings), _declared(Recipe)
NOTE = _record(kind=Literal.__getitem__(tuple(messages(MESSAGES))), facts=dict[str, Any])
READING_NOTES = {"left_out": _many(_both(NOTE, int)), "notes": _many(NOTE)}
PAIR = _record(group=str, reference=str, focal=str)

# A test's data
DATASET = _record(
    name=str,
    fingerprint=str,
    examinees=int,
    items=TEXTS,
    weighted=bool,
    outside_score=tuple[str, float] | None,
    recipe=RECIPE | None,
    files=TEXTS,
    **READING_NOTES,
)
RESPONSES = _record(
    items=TEXTS,
    scores=ARRAY,
    groupings=_by_name(_record(labels=TEXTS, codes=ARRAY)),
    lowest_scores=tuple[int, ...],
    choices=_record(options=_many(TEXTS), keys=_many(TEXTS), codes=ARRAY) | None,
    weights=ARRAY | None,
    outside=_record(name=str, values=ARRAY, reliability=float) | None,
    **READING_NOTES,
)

# The results
MOMENTS = _record(people=ARRAY, weight=ARRAY, total=ARRAY, squares=ARRAY)
BUNDLE = _record(
    name=str, items=TEXTS, beta=float, se=float, low=float, high=float, p=float, levels=MOMENTS | None
)
COUNTS = _record(
    **dict.fromkeys(("people", "weight", "forms", "score", "anchor", "lowest", "ranges", "seen"), ARRAY),
    first_rows=tuple[int, ...],
    outside=bool,
    band=int,
)
LAYOUT = _record(
    **dict.fromkeys(("lowest", "ranges", "seen", "effective", "booklets", "sizes"), ARRAY),
    outside=bool,
    band=int,
    routed=bool,
    cautions=_many(NOTE),
)
RUN = _record(
    sizes=SIZES,
    not_reached=SIZES,
    unmatched=int,
    passes=int,
    floor_reached=bool,
    settled=bool,
    remark=NOTE | None,
)
CURVES = _record(slope=ARRAY, guessing=ARRAY, intercepts=ARRAY, points=ARRAY)
MODEL = _record(items=CURVES, shares=ARRAY, offset=float, own_shift=ARRAY, gap=ARRAY, se=ARRAY, apart=ARRAY)
COMPARISON = _record(
    pair=PAIR,
    settings=SETTINGS,
    table=pd.DataFrame,
    item_notes=_by_name(_many(NOTE)),
    counts=COUNTS | None,  # only in copies that were saved in format 1
    kept_layout=LAYOUT | None,
    run=RUN,
    not_in_anchor=TEXTS,
    field_test=TEXTS,
    bundles=_many(BUNDLE),
    model=MODEL | None,
)
FINDINGS = _record(
    comparison=COMPARISON,
    totals=_record(shares=ARRAY | None, mean=ARRAY, sd=ARRAY, reliability=ARRAY),
    omit_rates=ARRAY,
    options=_record(names=_many(TEXTS), keys=_many(TEXTS), weight=ARRAY) | None,
    net_effect=BUNDLE | None,
    version=str,
    sketches=_record(subjects=tuple[tuple[str, str, str], ...], table=ARRAY) | None,
    kept_figures=ARRAY | None,
    remainders=_many(
        _record(
            without=TEXTS,
            maximum=int,
            gap=float,
            reliability=float,
            cut=float,
            pass_rates=tuple[float, float],
        )
    ),
)
TRUST = _record(
    **dict.fromkeys(("ability_gap", "false_flags", "moderate", "large"), float),
    items=int,
    sizes=SIZES,
    capped=bool,
    size_needed=tuple[int | None, ...],
    largest_tried=int,
)

# By item
IMAGE = _record(media_type=str, data=bytes)
VERSION = _record(passage=str, text=str, options=TEXTS, key=str, back_translation=str, image=IMAGE | None)
GROUNDS = _record(cause=str, reason=str, votes=dict[str, int], version=str, wording=str, assignee=str)
FIGURES = _record(pair=PAIR, words=dict[str, str], numbers=dict[str, float])
SIGNED = {"time": datetime, "entered_by": str}
DECISION = _record(
    outcome=str, grounds=GROUNDS, figures=_many(FIGURES), statistics_hidden=bool, sitting=str, **SIGNED
)
RATING = _record(
    saved=datetime,
    blind=bool,
    expected=_many(_both(PAIR, str)),
    **dict.fromkeys(("reviewer", "outcome", "cause", "comment", "wording", "results"), str),
)
PAST = _record(
    **dict.fromkeys(("review", "test_id", "item", "outcome", "reason"), str),
    results=_many(_record(names=tuple[str, str], verdict=str, favors=str, letters=dict[str, str], gap=float)),
    time=datetime | None,
)

TEST = _record(
    id=str,
    name=str,
    source=DATASET,
    plan=_record(
        pairs=_many(PAIR),
        not_in_anchor=TEXTS,
        bundles=_by_name(TEXTS),
        cut_score=float | None,
        field_test=TEXTS,
    ),
    responses=RESPONSES | None,
    stored=_many(FINDINGS),
    basis=str,
    checks=_by_name(TRUST),
    group_names=dict[str, dict[str, str]],
    content=_by_name(_record(versions=_by_name(VERSION), area=str, id=str)),
    decisions=_by_name(_many(DECISION)),
    drafts=_by_name(GROUNDS),
    expectations=_by_name(_record(pair=PAIR, favors=str, withdrawn=bool, undo=DECISION | None, **SIGNED)),
    ratings=_by_name(_many(RATING)),
    past=_by_name(_many(PAST)),
)
ITEMS = _many(tuple[str, str])
CASES = _many(_both(str, PAIR))
SITTING = _record(
    name=str, tests=TEXTS, comparisons=CASES, areas=TEXTS, classes=TEXTS, added=ITEMS, attendees=TEXTS
)
_REVIEW = {
    "title": str,
    "tests": _many(TEST),
    "settings": SETTINGS,
    "locked": bool,
    "agenda": _record(
        ignored=CASES, order=ITEMS, added=ITEMS, skipped=ITEMS, sittings=_many(SITTING), set_aside=bool
    ),
    "causes": TEXTS,
    "attendees": TEXTS,
    "recorder": str,
    "blind": bool,
    "events": _many(_record(kind=str, detail=str, before=str, after=str, **SIGNED)),
}
REVIEW = _record(**_REVIEW, filed=_record(**_REVIEW, filed=None) | None)
