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
    """The comparisons, the items that never join the anchor, each bundle's items, and the pass mark.

    `field_test` items never join the anchor either, and are no part of the total score.
    """

    pairs: tuple[Pair, ...]
    not_in_anchor: tuple[str, ...] = ()
    bundles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    cut_score: float | None = None
    field_test: tuple[str, ...] = ()

    @property
    def kept_out(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.not_in_anchor, *self.field_test)))


def pair_groups(
    responses: Responses, group: str, reference: str, focal: Iterable[str] = ()
) -> tuple[Pair, ...]:
    """The reference group against each focal group or, if none is named, against every other group."""
    labels = responses.groupings[group].labels
    if len(labels) < 2:
        raise InputError("too_few_groups", column=group, labels=labels)
    chosen = list(dict.fromkeys(focal))
    for label in (reference, *chosen):
        if label not in labels:
            raise InputError("no_such_group", column=group, label=label, labels=labels)
    if reference in chosen:
        raise InputError("focal_is_reference", column=group, label=reference)
    return tuple(Pair(group, reference, label) for label in chosen or labels if label != reference)
