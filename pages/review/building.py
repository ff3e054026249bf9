"""From one test of a plan to a test of a review. It goes on past a mistake, so as to find the others."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from difcore.errors import InputError
from difcore.keywords import chosen_items, pairs_of, reading_choices, recipe_of
from difcore.notes import Note
from difcore.reading import cells, side
from difcore.reading.formats import load
from difcore.reading.groups import find_label, labels_of
from difcore.reading.items import choose_items
from difcore.reading.read import find_groups, to_responses
from difcore.reading.recipe import Recipe
from difcore.reading.roster import join
from difcore.reading.shapes import arrange
from difcore.reading.source import Source
from difcore.reading.table import Table
from difcore.responses import Responses
from difcore.settings import Settings
from difcore.stats.plan import Plan
from pages.loading.columns import propose_columns
from pages.loading.items import is_numbered, item_like, stem
from pages.review.analyses import results_of
from pages.review.content.delivery import read_content
from pages.review.content.merge import merge, with_statuses
from pages.review.errors import ReviewError
from pages.review.model import Test
from pages.review.plans import Mistakes, Wanted

Find = Callable[[str], Sequence[Source]]  # the files that a name or a pattern in the plan stands for
FILE_KEYS = ("data", "key", "groups", "layout", "item_map", "content")
_INLINE = {"layout": ["name", "start", "width"], "item_map": ["group", "column", "item", "key"]}
_COLUMN_KEYS = ("group", "weight", "match", "count")
_AFTER_READING = {
    "name",
    "reference",
    "focal",
    "not_in_anchor",
    "field_test",
    "bundles",
    "cut_score",
    "group_names",
    "content",
}


class Builder:
    """Makes one test. `notes` are for the user's eyes alone, since they may show ids."""

    def __init__(self, wanted: Wanted, find: Find, mistakes: Mistakes) -> None:
        self.wanted, self.keywords, self.find, self.mistakes = wanted, dict(wanted.keywords), find, mistakes
        self.earlier_mistakes = 0
        self.notes: list[Note] = []

    def build(self, settings: Settings) -> Test | None:
        """The test with its results at hand, or None if anything is wrong."""
        self.earlier_mistakes = len(self.mistakes)
        with self._at("data"):
            files = self._files()
            if (recipe := self._recipe(files)) is None or not files["data"]:
                return None
            tables = load(files["data"], recipe)
            for roster in files["groups"]:
                tables, self.notes = join(tables, side.read_beside(roster, recipe.encoding), recipe)
            if self.wanted.like is not None:
                recipe = self._fitted(recipe, tables)
            responses = self._responses(tables, recipe)
            names = [file.name for file in files["data"]]
            test = Test.of(
                self.wanted.name,
                responses,
                self._plan(responses, tables),
                ", ".join(PurePath(name).name for name in names),
                recipe,
            )
            test = self._with_content(self._with_names(test.read_from(names)), files["content"])
            test = self._with_cut_score(test, responses)
            if self._is_sound() and not self.wanted.faulty:
                results_of(test, settings)  # here, so that a failure is among the mistakes
                return test
        return None

    def _at(self, key: str) -> AbstractContextManager[None]:
        return self.mistakes.at(self.wanted.name, key)

    def _wrong_keys(self) -> set[str]:
        return {each.key for each in self.mistakes[self.earlier_mistakes :]}

    def _is_sound(self) -> bool:
        return not self._wrong_keys()

    def _files(self) -> dict[str, list[Source]]:
        files: dict[str, list[Source]] = {key: [] for key in FILE_KEYS}
        for key in FILE_KEYS:
            for name in self.wanted.files(key):
                with self._at(key):
                    files[key] += self.find(name)
        return files

    def _recipe(self, files: dict[str, list[Source]]) -> Recipe | None:
        choices, encoding = [], self.keywords.get("encoding")
        for key, value in self.keywords.items():
            with self._at(key):
                if self.wanted.files(key) and key in FILE_KEYS:
                    value = next(iter(files[key]), None)
                elif key in _INLINE:
                    value = pd.DataFrame([dict(zip(_INLINE[key], row, strict=False)) for row in value])
                if value is not None:
                    choices.append(reading_choices(key, value, encoding and str(encoding)))
        if not self._wrong_keys().isdisjoint(("data", "groups", "layout", "item_map")):
            return None
        with self._at(""):
            return recipe_of(choices)
        return None

    def _fitted(self, recipe: Recipe, tables: Sequence[Table]) -> Recipe:
        """Another file's choices, without the values that this one lacks, and with its own items.

        Where it has items that are named as those were, any others may be another subject's.
        """

        def present(column: str, values: Any) -> list[str]:
            found = {cells.fold(label) for table in tables for label in labels_of(table.column(column))}
            return [value for value in values if cells.fold(value) in found]

        leave_out = {column: tuple(present(column, values)) for column, values in recipe.leave_out.items()}
        merged = {
            column: {value: own[value] for value in present(column, own)}
            for column, own in recipe.merge.items()
        }
        recipe = replace(recipe, leave_out=leave_out, merge=merged)
        parts = arrange(tables, recipe)
        columns, others = propose_columns(parts), {*recipe.person_columns, *self.wanted.unused}
        earlier = {*(self.wanted.like or ())}
        families = set(map(stem, earlier))
        akin = {name for name in columns.possible if stem(name) in families}
        likely = ({*akin, *earlier} if akin else {*columns.items, *earlier}) - others
        items = tuple(dict.fromkeys(name for part in parts for name in part.columns if name in likely))
        if passed_over := [name for name in columns.possible if name not in {*items, *others}]:
            self.notes.append(Note("columns_passed_over", names=passed_over))
        if akin and (new := [name for name in items if name not in earlier]):
            self.notes.append(Note("items_added", names=new))
        return replace(recipe, items=items, scored=tuple(name for name in items if name in recipe.scored))

    def _responses(self, tables: Sequence[Table], recipe: Recipe) -> Responses:
        """After a mistake, a stand-in with the items and the groups, to check the other keys by."""
        parts = arrange(tables, recipe)
        for key in _COLUMN_KEYS:
            for name in recipe.group if key == "group" else filter(None, [getattr(recipe, key)]):
                with self._at(key):
                    for part in parts:
                        part.column(name)
        items = list(parts[0].columns)
        if {*self.wanted.faulty, *self._wrong_keys()}.isdisjoint(("items", "key")):
            with self._at("items"):
                items = choose_items(parts, recipe)
                if self.wanted.like is None:  # otherwise `_fitted` has said so
                    self._note_left_out(parts, items, recipe)
        if {*self.wanted.faulty, *self._wrong_keys()} <= _AFTER_READING:
            with self._at("data"):
                return to_responses(tables, recipe)
        groupings = {}
        with suppress(InputError):
            groupings = find_groups(
                tables, replace(recipe, weight=None, match=None, match_reliability=None, count=None)
            )
        return Responses(tuple(items), np.zeros((len(items), 0), np.int8), groupings, (0,) * len(items))

    def _note_left_out(self, parts: Sequence[Table], items: Sequence[str], recipe: Recipe) -> None:
        """A plan that lists last year's items would pass over this year's new ones."""
        families = {stem(name) for name in items if is_numbered(name)}
        used = {*items, *recipe.person_columns}
        columns = {name: own for part in parts for name, own in part.columns.items()}
        akin = {name: own for name, own in columns.items() if name not in used and stem(name) in families}
        if names := item_like(akin):
            self.notes.append(Note("not_among_items", names=names))

    def _plan(self, responses: Responses, tables: Sequence[Table]) -> Plan:
        plan, given = Plan(()), self.keywords
        if responses.groupings and "reference" in given:
            with self._at("reference"):
                pairs_of(responses, tables, given["reference"], ())
                with self._at("focal"):
                    plan = Plan(pairs_of(responses, tables, given["reference"], given.get("focal", ())))
        chosen: dict[str, Any] = {"bundles": {}}
        for key in ("not_in_anchor", "field_test"):
            with self._at(key):
                chosen[key] = chosen_items(given.get(key, ()), responses.items)
        for name, spec in given.get("bundles", {}).items():
            with self._at("bundles"):
                chosen["bundles"][name] = chosen_items(spec, responses.items)
        return replace(plan, **chosen)

    def _with_names(self, test: Test) -> Test:
        """A name for a group that this test lacks is no mistake, so that all tests can share the names."""
        assert test.responses
        groupings, names = test.responses.groupings, {}
        for column, given in self.keywords.get("group_names", {}).items() if groupings else ():
            with self._at("group_names"):
                if column not in groupings:
                    raise ReviewError("no_such_name", column=column, pattern=False, columns=groupings)
                labels = groupings[column].labels
                own = {find_label(value, labels, {}): name.strip() for value, name in given.items()}
                names[column] = {label: own[label] for label in labels if own.get(label)}
                if len({cells.fold(own.get(label) or label) for label in labels}) < len(labels):
                    raise ReviewError("group_names_alike", column=column)
        return replace(test, group_names=names)

    def _with_content(self, test: Test, files: Sequence[Source]) -> Test:
        for file in files:
            with self._at("content"):
                delivery = read_content(test, [file])
                if delivery.notes and not delivery.pieces:
                    raise ReviewError(delivery.notes[0].kind, **delivery.notes[0].facts)
                content, clashes = merge(test, delivery.pieces)
                marked = {*test.plan.field_test, *with_statuses(test, delivery.pieces).field_test}
                plan = replace(test.plan, field_test=tuple(filter(marked.__contains__, test.source.items)))
                test = replace(test, content=content, plan=plan)
                self.notes += [
                    *delivery.notes,
                    *(Note("content_clashes", file=file.name, item=each.piece.item) for each in clashes[:1]),
                ]
        return test

    def _with_cut_score(self, test: Test, responses: Responses) -> Test:
        cut, tops = self.keywords.get("cut_score"), responses.ranges + responses.lowest_scores
        highest = int(tops[[item not in test.plan.field_test for item in responses.items]].sum())
        with self._at("cut_score"):
            if cut is not None and responses.examinees and not 0 < cut <= highest:
                raise ReviewError("bad_cut_score", highest=highest)
        return replace(test, plan=replace(test.plan, cut_score=cut))
