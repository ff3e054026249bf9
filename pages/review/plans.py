"""A plan: a review's set-up as TOML. Each test takes the keywords of `difcore.analyze`, and a few more."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import PurePath
from typing import Annotated, Any, get_args, get_origin

import msgspec
import tomli_w

from difcore.choices import check_value
from difcore.errors import InputError
from difcore.keywords import TYPED_KEY
from difcore.notes import Note, Wording, keyword
from difcore.reading.cells import fold
from difcore.reading.recipe import Recipe, Spec, Texts
from difcore.reading.source import Source
from difcore.settings import PRESETS, Settings
from pages.review.decisions import CAUSES
from pages.review.errors import DASHBOARD, ReviewError
from pages.review.model import Review, Test

PLAN = Wording(keyword, *DASHBOARD.files)
Keywords = dict[str, Any]
_Value = str | int | float | bool
_Values = _Value | list[_Value]
_Names = str | Annotated[list[str], msgspec.Meta(min_length=1)]


def _kind(declared: Any) -> Any:
    """What TOML may give for a field of `Recipe`."""
    if get_origin(declared) is Mapping:
        return dict[str, dict[str, _Value] if get_origin(get_args(declared)[1]) is Mapping else _Values]  # type: ignore[misc]
    return _Values if declared in (Texts, Spec) else _Value


OF_TEST: dict[str, Any] = {
    each.name: _kind(each.type) for each in fields(Recipe) if each.name != "key_in_order"
} | {
    **dict.fromkeys(("name", "groups"), str),
    **dict.fromkeys(("data", "content"), _Names),
    **dict.fromkeys(("not_in_anchor", "field_test"), _Values),
    **dict.fromkeys(("reference", "focal", "key"), _Values | dict[str, _Values]),
    **dict.fromkeys(("layout", "item_map"), str | list[list[_Value]]),
    "bundles": dict[str, _Values],
    "group_names": dict[str, dict[str, str]],
    "cut_score": float,
}
OF_PLAN = {
    "title": str,
    "causes": list[str],
    "settings": dict,
    "defaults": dict,
    "test": list[dict[str, Any]],
}
OF_SETTINGS: dict[str, Any] = {each.name: _Values for each in fields(Settings)} | {"preset": str}
NEEDED = ("data", "group", "reference")
# Another year's or another subject's file has other rows, and other items under the same names.
_OF_ONE_FILE = ("items", "not_in_anchor", "field_test", "bundles", "cut_score", "skip_rows", "keep_rows")


@dataclass(frozen=True)
class Mistake:
    """`where` is a test's name or a section's."""

    where: str
    key: str
    problem: Note

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.where, self.key]))
        return ": ".join(filter(None, [place, PLAN.words(self.problem)]))


class Mistakes(list[Mistake]):
    @contextmanager
    def at(self, where: str, key: str) -> Iterator[None]:
        """Notes a problem in the block, and goes on after it."""
        try:
            yield
        except InputError as error:
            self.append(Mistake(where, key, error.problem))


@dataclass(frozen=True)
class Wanted:
    """One test of a plan. `faulty` are the keys that were given wrongly, and so are not among the keywords.

    With choices made for another file, `like` has that file's items and `unused` its other columns.
    """

    name: str
    keywords: Keywords
    faulty: Collection[str] = ()
    like: tuple[str, ...] | None = None
    unused: Collection[str] = ()

    def files(self, key: str) -> list[str]:
        """The files' names under a key. A typed key or an inline table is none."""
        value = self.keywords.get(key, [])
        if isinstance(value, str):
            return [value] if key != "key" or not TYPED_KEY.fullmatch(value) else []
        return list(value) if key in ("data", "content") else []


@dataclass(frozen=True)
class Programme:
    title: str
    tests: tuple[Wanted, ...]
    settings: Settings = field(default_factory=Settings)
    causes: tuple[str, ...] = CAUSES
    mistakes: tuple[Mistake, ...] = ()


def read_plan(file: Source) -> Programme:
    """What is wrong in the plan is left out, and listed."""
    mistakes = Mistakes()
    try:
        given = tomllib.loads(file.read().decode("utf-8-sig") if file.size else "")
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise ReviewError("plan_unreadable", file=file.name, cause=str(error)) from error
    plan = _checked(given, OF_PLAN, "", mistakes)
    settings = _settings(_checked(plan.get("settings", {}), OF_SETTINGS, "[settings]", mistakes), mistakes)
    defaults = _checked(plan.get("defaults", {}), OF_TEST, "[defaults]", mistakes)
    if not given.get("test"):
        mistakes.append(Mistake("", "", Note("plan_no_tests")))
    tests: list[Wanted] = []
    for number, own in enumerate(plan.get("test", []), start=1):
        data = own.get("data")
        name = " ".join(str(own.get("name", "")).split()) or (
            PurePath(data).stem if isinstance(data, str) else f"Test {number}"
        )
        sound, every = _checked(own, OF_TEST, name, mistakes), plan.get("defaults", {}) | own
        keywords = {key: value for key, value in defaults.items() if key not in own} | sound
        mistakes += [Mistake(name, key, Note("plan_key_missing")) for key in NEEDED if key not in every]
        if any(fold(other.name) == fold(name) for other in tests):
            mistakes.append(Mistake(name, "name", Note("plan_name_twice")))
        tests.append(Wanted(name, keywords, {*every, *NEEDED} - {*keywords}))
    title = plan.get("title", "").strip() or PurePath(file.name).stem
    causes = tuple(dict.fromkeys(filter(None, plan.get("causes", CAUSES))))
    return Programme(title, tuple(tests), settings, causes, tuple(mistakes))


def _checked(given: Keywords, kinds: Mapping[str, Any], where: str, mistakes: Mistakes) -> Keywords:
    sound = {}
    for key, value in given.items():
        with mistakes.at(where, key):
            if key not in kinds:
                raise ReviewError("plan_unknown_key", close="".join(get_close_matches(key.lower(), kinds, 1)))
            try:
                sound[key] = msgspec.convert(value, kinds[key])
            except msgspec.ValidationError as error:
                raise ReviewError("plan_wrong_kind", cause=str(error)) from error
    return sound


def _settings(given: Keywords, mistakes: Mistakes) -> Settings:
    settings, changes = Settings(), Keywords()
    with mistakes.at("[settings]", "preset"):
        if (preset := given.get("preset", "recommended").lower()) not in PRESETS:
            raise ReviewError("plan_no_preset", allowed=PRESETS)
        settings = PRESETS[preset]
    for each in (each for each in fields(Settings) if each.name in given):
        value: Any = tuple(own) if isinstance(own := given[each.name], list) else own
        with mistakes.at("[settings]", each.name):
            check_value(each, value)
            changes[each.name] = each.type(value) if each.type in (int, float, bool) else value
    with mistakes.at("[settings]", ""):
        return replace(settings, **changes)
    return settings


def plan_text(review: Review) -> str:
    """The plan that builds this review again from its files, but for its item content."""
    tests = [{"name": test.name, **keywords_of(test)} for test in review.tests]
    shared = {
        key: value
        for key, value in tests[0].items()
        if key != "data" and len(tests) > 1 and all(own.get(key) == value for own in tests)
    }
    changes = {
        name: {key: value for key, value in vars(review.settings).items() if value != getattr(preset, key)}
        for name, preset in PRESETS.items()
    }
    preset = min(changes, key=lambda name: len(changes[name]))
    head: Keywords = {
        "title": review.title,
        "causes": review.causes,
        "settings": {"preset": preset, **changes[preset]},
        "defaults": shared,
    }
    own = [{key: value for key, value in test.items() if key not in shared} for test in tests]
    return tomli_w.dumps(
        {key: value for key, value in head.items() if value not in ({}, CAUSES)} | {"test": own}
    )


def keywords_of(test: Test) -> Keywords:
    recipe, plan, files = test.source.recipe or Recipe(items=test.source.items), test.plan, test.source.files
    columns = {pair.group: pair.reference for pair in plan.pairs}
    focal = {column: [pair.focal for pair in plan.pairs if pair.group == column] for column in columns}
    if test.responses:  # all the other groups need no naming, and may be more next time
        focal = {
            name: own
            for name, own in focal.items()
            if own != [label for label in test.responses.groupings[name].labels if label != columns[name]]
        }
    chosen = {
        "data": files if len(files) > 1 else "".join(files) or f"{test.name}.csv",
        **vars(recipe),
        "key": recipe.key or recipe.key_in_order,
        "key_in_order": None,
        "group": list(columns),
        "reference": list(columns.values()),
        "focal": focal,
        "group_names": {
            column: names for column, names in test.group_names.items() if names and column in columns
        },
        **{name: value for name, value in vars(plan).items() if name != "pairs"},
    }
    return {key: value for key, value in msgspec.json.decode(msgspec.json.encode(chosen)).items() if value}


def carried_over(test: Test, name: str, **files: Any) -> Wanted:
    """A test's choices for other files, without those that hang on its own rows and items."""
    kept = {key: value for key, value in keywords_of(test).items() if key not in _OF_ONE_FILE}
    return Wanted(name, kept | files, like=test.source.items)


def programme_like(earlier: Review) -> Programme:
    """An earlier review's set-up. A key is not carried over, but asked for as a file."""
    tests = []
    for test in earlier.tests:
        given, files = keywords_of(test), test.source.files
        namesakes = [other for other in earlier.tests if other is not test and other.source.files == files]
        beside = {item for other in namesakes for item in other.source.items}
        stem = PurePath(files[0]).stem if len(files) == 1 and not namesakes else test.name
        anew: Keywords = {key: f"{stem}_{key}.csv" for key in ("key", "item_map") if key in given}
        if not beside.isdisjoint(test.source.items):  # so those were other files of the same name
            anew["data"], beside = [f"{test.name}/{name}" for name in files], set()
        tests.append(replace(carried_over(test, test.name, **anew), unused=beside))
    return Programme(earlier.title, tuple(tests), earlier.settings, earlier.causes)
