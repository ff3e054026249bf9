"""Which items a packet holds, and what the blind one may show of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from pages.review.agenda import Entry, agenda, heard_in
from pages.review.cases import Case, by_test, cases
from pages.review.content.model import ItemContent, Version, version_key
from pages.review.model import Review, Sitting, Test

FEWEST_ITEMS = 6  # of each test, so that one with no flag looks like one with three

Part = tuple[str, str]  # a version's key, and a field of `Version`
AREA: Part = ("", "area")


@dataclass(frozen=True)
class Blinded:
    """One test in the blind packet. Its entries' content has only the parts that all of them have."""

    test: Test
    cases: Sequence[Case]
    entries: Sequence[Entry]
    mixed_in: int
    held_back: Mapping[Part, Sequence[str]]  # with the items that lack the part

    @property
    def incomplete(self) -> bool:
        """Does the reader miss something that an examinee saw?"""
        return any(name not in ("area", "key", "back_translation") for key, name in self.held_back)


def to_discuss(review: Review, sitting: Sitting | None = None) -> list[Entry]:
    """The agenda's items, with a bundle's in its place."""
    entries = [entry for entry in agenda(review, sitting) if entry.cases and not entry.skipped]
    return list(
        {
            (entry.test.id, item): replace(entry, item=item) for entry in entries for item in entry.items
        }.values()
    )


def blinded(review: Review, sitting: Sitting | None = None) -> Iterator[Blinded]:
    """Each test's agenda items and as many unflagged ones again, in test order."""
    wanted, heard = (
        {entry.key for entry in to_discuss(review, sitting)},
        {*heard_in(review, cases(review), sitting)},
    )
    for test in review.tests:
        own = [item for item in test.source.items if (test.id, item) in wanted]
        every = by_test(review)[test.id]
        if not own and heard.isdisjoint(every):
            continue
        flagged = {item for case in every for item in case.comparison.flagged}
        others = [item for item in test.source.items if item not in flagged and (test.id, item) not in wanted]
        chosen = {*own, *_lookalikes(test, own, flagged, others, sitting.areas if sitting else ())}
        content = _comparable(test, [item for item in test.source.items if item in chosen])
        parts = {item: _parts(about) for item, about in content.items()}
        lacking = {
            part: [item for item in parts if part not in parts[item]]
            for part in sorted(set[Part]().union(*parts.values()))
        }
        common = {part for part, items in lacking.items() if not items}
        shown = replace(test, content={item: _only(each, common) for item, each in content.items()})
        yield Blinded(
            test,
            every,
            [Entry(shown, item, every, heard) for item in content],
            len(chosen) - len(own),
            {part: items for part, items in lacking.items() if items},
        )


def _lookalikes(
    test: Test, own: Sequence[str], flagged: set[str], others: Sequence[str], areas: Sequence[str]
) -> list[str]:
    """Unflagged items to mix in: each agenda item's double, and then more from the sitting's content areas.

    Every flagged item has a double of its own, so what two sittings' packets share or don't is mixed too.
    The draw hangs on the test's id, which the packet does not hold.
    """
    content = {item: test.content.get(item, ItemContent()) for item in test.source.items}
    parts = {item: _parts(about) for item, about in content.items()}
    usual = set.intersection(*(parts[item] for item in own)) if own else set()
    drawn = sorted(others, key=lambda item: sha256(f"{test.id}{item}".encode()).digest())
    spare, doubles = list(drawn), {}
    for item in [*sorted(flagged), *(item for item in own if item not in flagged)][: len(drawn)]:
        likeness = {
            other: (len(parts[item] - parts[other]), content[other].area != content[item].area)
            for other in spare
        }
        doubles[item] = min(spare, key=likeness.__getitem__)
        spare.remove(doubles[item])
    first, taken = {doubles.get(item) for item in own}, {*doubles.values()}

    def turn(item: str) -> tuple[object, ...]:
        elsewhere = bool(areas) and content[item].area not in areas
        return elsewhere, len(usual - parts[item]), item not in first, not parts[item], item in taken

    return sorted(drawn, key=turn)[: max(len(own), FEWEST_ITEMS - len(own))]


def _comparable(test: Test, items: Sequence[str]) -> dict[str, ItemContent]:
    """The items' content. If only some have a version for all groups, the reference group's stands in."""
    content = {item: test.content.get(item, ItemContent()) for item in items}
    if not any("" in about.versions for about in content.values()):
        return content
    references = [version_key(pair.group, pair.reference) for pair in test.plan.pairs]

    def with_common(about: ItemContent) -> ItemContent:
        key = next((key for key in ("", *references) if key in about.versions), "")
        return replace(
            about, versions={"" if name == key else name: own for name, own in about.versions.items()}
        )

    return {item: with_common(about) for item, about in content.items()}


def _parts(about: ItemContent) -> set[Part]:
    parts = {
        (key, name) for key, version in about.versions.items() for name, own in vars(version).items() if own
    }
    return parts | {AREA} if about.area else parts


def _only(about: ItemContent, parts: set[Part]) -> ItemContent:
    """The versions come in one order, whatever that of the files that they were loaded from."""
    shown = {
        key: Version(**{name: own for name, own in vars(about.versions[key]).items() if (key, name) in parts})
        for key in sorted(about.versions)
    }
    return ItemContent(
        {key: own for key, own in shown.items() if own != Version()}, about.area if AREA in parts else ""
    )
