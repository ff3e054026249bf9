"""What to compare in one test."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from difcore.errors import InputError
from difcore.responses import Responses


@dataclass(frozen=True)
class Pair:
    """One comparison's groups, by their labels in the column `group`."""

    group: str
    reference: str
    focal: str


@dataclass(frozen=True)
class Plan:
    """The comparisons, the items that never join the anchor, and the bundles' items by name."""

    pairs: tuple[Pair, ...]
    not_in_anchor: tuple[str, ...] = ()
    bundles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def pair_groups(
    responses: Responses, group: str, reference: str, focal: Iterable[str] = ()
) -> tuple[Pair, ...]:
    """The reference group against each focal group or, if none is named, against every other group."""
    labels = responses.groupings[group].labels
    shown = ", ".join(f'"{label}"' for label in labels[:12]) + (", …" if len(labels) > 12 else "")
    if len(labels) < 2:
        found = f"only one group, {shown}" if labels else "no group"
        raise InputError(f'The column "{group}" holds {found}. Choose a column with two or more groups.')
    chosen = list(dict.fromkeys(focal))
    for label in (reference, *chosen):
        if label not in labels:
            raise InputError(f'The column "{group}" has no group "{label}". Choose one of {shown}.')
    if reference in chosen:
        raise InputError(f'"{reference}" is the reference group in "{group}". Choose another focal group.')
    return tuple(Pair(group, reference, label) for label in chosen or labels if label != reference)
