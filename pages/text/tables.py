"""The first paper's tables of agreement, with a row for each comparison."""

from collections.abc import Mapping, Sequence

import pandas as pd

from difcore.methods import METHODS
from difcore.stats.agreement import (
    PAIRS,
    Share,
    agreement,
    classes_of,
    correlations_of,
    kinds_of,
    mean_and_sd,
)
from pages.language import N_, Words, _
from pages.review.cases import Case
from pages.text.numbers import DASH, decimal, percent
from pages.text.plain import listed

Shares = Mapping[str, Mapping[str, Share]]  # by comparison, then by column
SUMMARIES = Words({name: name for name in (N_("Mean"), N_("SD"))})
KINDS = Words({name: name for name in (N_("Right/wrong"), N_("Partial credit"))})


def share_text(share: Share) -> str:
    return _("{share:.1%} ({count} of {total})", share=share.value, **vars(share)) if share.total else DASH


def pair_name(pair: tuple[str, str]) -> str:
    return listed([_(METHODS[method].short) for method in pair])


def agreement_shares(cases: Sequence[Case]) -> dict[str, Shares]:
    """Three tables, by their titles in English."""
    found = {case.title: agreement(classes_of(case.comparison.columns)) for case in cases}
    return {
        N_("Items flagged"): {
            title: {_(METHODS[method].short): share for method, share in each.classification.items()}
            for title, each in found.items()
        },
        N_("Matching"): {
            title: {pair_name(pair): share for pair, share in each.matching.items()}
            for title, each in found.items()
        },
        N_("Relative matching"): {
            title: {
                _("{first}'s, by {second}", first=_(METHODS[a].short), second=_(METHODS[b].short)): share
                for (a, b), share in each.relative.items()
            }
            for title, each in found.items()
        },
    }


def shares_to_read(shares: Shares) -> pd.DataFrame:
    rows = [[title, *map(share_text, row.values())] for title, row in shares.items()]
    columns = list(next(iter(shares.values())))
    summaries = mean_and_sd([[share.value for share in row.values()] for row in shares.values()])
    rows += [[SUMMARIES[name], *(percent(value, 1) for value in values)] for name, values in summaries]
    return pd.DataFrame(rows, columns=[_("Comparison"), *columns])


def shares_to_download(shares: Shares) -> pd.DataFrame:
    rows: list[tuple[object, ...]] = [
        (title, column, share.count, share.total, 100 * share.value)
        for title, row in shares.items()
        for column, share in row.items()
    ]
    columns = list(next(iter(shares.values())))
    for name, values in mean_and_sd([[share.value for share in row.values()] for row in shares.values()]):
        rows += [
            (name, column, None, None, 100 * value) for column, value in zip(columns, values, strict=True)
        ]
    return pd.DataFrame(rows, columns=["comparison", "methods", "count", "out_of", "percent"])


def correlation_table(cases: Sequence[Case], *, signed: bool = True) -> pd.DataFrame:
    """Each pair of methods' correlation, for right/wrong and partial-credit items apart."""
    by_kind: dict[str, dict[str, list[float]]] = {}
    for case in cases:
        for kind, chosen in kinds_of(columns := case.comparison.columns).items():
            items = {name: column[chosen] for name, column in columns.items()}
            found = correlations_of(items, signed=signed)
            by_kind.setdefault(kind, {})[case.title] = [found[pair].r for pair in PAIRS]
    rows = [
        [title, KINDS[kind], *values]
        for kind, table in by_kind.items()
        for title, values in (
            *table.items(),
            *((SUMMARIES[name], own) for name, own in mean_and_sd(list(table.values()))),
        )
    ]
    return pd.DataFrame(rows, columns=[_("Comparison"), _("Items"), *map(pair_name, PAIRS)])


def correlations_to_read(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: table[name].map(decimal) for name in map(pair_name, PAIRS)})
