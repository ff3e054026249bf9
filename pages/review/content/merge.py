"""Adds pieces of content to what is there."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from difcore.stats.plan import Plan
from pages.review.content.model import ItemContent, Version
from pages.review.content.names import group_labels
from pages.review.model import Test


@dataclass(frozen=True)
class Piece:
    """`part` is a field of `Version`, "area", "id" or "field_test". `version` is "" for every group."""

    item: str
    version: str
    part: str
    value: Any


@dataclass(frozen=True)
class Clash:
    piece: Piece
    present: Any


def merge(
    test: Test, pieces: Iterable[Piece], *, overwrite: bool = False
) -> tuple[dict[str, ItemContent], tuple[Clash, ...]]:
    """The content with the pieces, and those that met another value, which stays unless `overwrite`."""
    content, clashes, touched = dict(test.content), [], set()
    for piece in sorted(
        (each for each in pieces if each.part != "field_test"), key=lambda piece: bool(piece.version)
    ):
        content[piece.item], met = _added(content.get(piece.item, ItemContent()), piece, overwrite)
        clashes += met
        touched.add(piece.item)
    columns = group_labels(test).values()
    for item in touched:
        if any(_covers(content[item].versions, labels) for labels in columns):
            named = {label: version for label, version in content[item].versions.items() if label}
            content[item] = replace(content[item], versions=named)
    return content, tuple(clashes)


def with_statuses(test: Test, pieces: Iterable[Piece]) -> Plan:
    """The plan with the field-test items that the pieces mark. Items that they are silent on stay."""
    marked = dict.fromkeys(test.plan.field_test, "yes") | {
        each.item: each.value for each in pieces if each.part == "field_test"
    }
    return replace(
        test.plan, field_test=tuple(item for item in test.source.items if marked.get(item) == "yes")
    )


def _added(content: ItemContent, piece: Piece, overwrite: bool) -> tuple[ItemContent, list[Clash]]:
    """A group's version starts from the shared one, and follows it wherever it has nothing of its own."""
    if piece.part in ("area", "id"):
        present = getattr(content, piece.part)
        clashes = [] if present in ("", piece.value) else [Clash(piece, present)]
        return replace(
            content, **{piece.part: present if clashes and not overwrite else piece.value}
        ), clashes
    versions, shared = dict(content.versions), content.versions.get("", Version())
    inherited = getattr(shared, piece.part)
    if piece.version or not versions or "" in versions:
        versions.setdefault(piece.version, shared)
        targets = [piece.version]
    else:
        targets = list(versions)
    clashes = []
    for label in targets:
        present = getattr(versions[label], piece.part)
        if present and present != piece.value and not (label and present == inherited):
            clashes.append(Clash(replace(piece, version=label), present))
            if not overwrite:
                continue
        followers = [other for other, each in versions.items() if getattr(each, piece.part) == inherited]
        for other in [label] if label else followers:
            versions[other] = replace(versions[other], **{piece.part: piece.value})
    return replace(content, versions=versions), clashes


def _covers(versions: Mapping[str, Version], labels: tuple[str, ...]) -> bool:
    """Does each of these groups have its version, and do those hold all that the shared one does?"""
    return set(labels) <= versions.keys() and all(
        not value or any(getattr(versions[label], part) == value for label in labels)
        for part, value in vars(versions.get("", Version())).items()
    )
