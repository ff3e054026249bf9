"""`difcore.analyze`: from a DataFrame or files to the results, in one call."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from difcore.errors import InputError
from difcore.keywords import Names, chosen_items, pairs_of, reading_choices, recipe_of
from difcore.notes import Note
from difcore.reading import side
from difcore.reading.formats import Data, load
from difcore.reading.read import to_responses
from difcore.reading.recipe import Meaning
from difcore.reading.roster import join
from difcore.settings import Settings
from difcore.stats.analysis import Analysis, analyze_responses
from difcore.stats.plan import Plan


def analyze(
    data: Data,
    *,
    items: Names = (),
    group: str | Sequence[str],
    reference: object,
    focal: object = (),
    settings: Settings | None = None,
    key: side.Side | Mapping[str, object] | Sequence[object] | None = None,
    key_row: str | None = None,
    blank: Meaning | None = None,
    omitted: object = (),
    not_reached: object = (),
    not_presented: object = (),
    no_row: Meaning | None = None,
    trailing_not_reached: bool = False,
    recode: Mapping[object, object] | None = None,
    scored: Names = (),
    weight: str | None = None,
    match: str | None = None,
    match_reliability: float | None = None,
    not_in_anchor: Names = (),
    bundles: Mapping[str, Names] | None = None,
    merge: Mapping[str, Mapping[object, object]] | None = None,
    cut: Mapping[str, float | Sequence[float]] | None = None,
    leave_out: Mapping[str, object] | None = None,
    keep_only: Mapping[str, object] | None = None,
    skip_rows: object = (),
    keep_rows: object = (),
    groups: side.Side | None = None,
    id: str | Sequence[str] = (),
    count: str | None = None,
    long: Sequence[str] = (),
    string: str | None = None,
    layout: side.Side | None = None,
    item_map: side.Side | None = None,
    form: str | None = None,
    file_labels: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    no_header: bool = False,
) -> Analysis:
    """Tests every item for DIF between the `reference` group and each `focal` group (by default, all).

    `data` is a DataFrame, a path, or several paths. `items` is a list of names, or names, patterns and
    ranges in one string: "Q1:Q20,Extra*". With several `group` columns, `reference` lists one group for
    each, and `focal` maps a column to its groups. The other keywords are the flags of `dif-review analyze`,
    which docs/command.md describes. A problem with the input raises `difcore.InputError`.
    """
    keywords = dict(locals())  # most are fields of Recipe
    recipe = recipe_of(
        reading_choices(name, own, encoding) for name, own in keywords.items() if own is not None
    )
    if settings is not None and not isinstance(settings, Settings):
        raise InputError("not_settings")
    tables = load(data, recipe)
    unmatched: list[Note] = []
    if groups is not None:
        tables, unmatched = join(tables, side.read_beside(groups, encoding), recipe)
    responses = to_responses(tables, recipe)
    responses = replace(responses, notes=(*unmatched, *responses.notes))
    pairs = pairs_of(responses, tables, reference, focal)
    del tables  # as large as the scores, and no longer needed
    plan = Plan(
        pairs,
        chosen_items(not_in_anchor, responses.items),
        {name: chosen_items(spec, responses.items) for name, spec in (bundles or {}).items()},
    )
    return analyze_responses(responses, plan, settings or Settings())
