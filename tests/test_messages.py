"""Every note and problem has a sentence in each interface, with the remedy in that interface's terms."""

import ast
import inspect
import pickle
import re
from dataclasses import fields
from string import Formatter

import pytest

import difcore
from difcore.cli.arguments import COMMAND
from difcore.notes import messages
from difcore.reading.recipe import Recipe
from difcore.simulation.own import Scenario
from pages.review.errors import DASHBOARD, LABELS
from tests.browser.driver import CHECKOUT

SOURCE = [
    path.read_text("utf-8") for name in ("difcore", "pages") for path in (CHECKOUT / name).rglob("*.py")
]
MESSAGES = messages(*COMMAND.files, *DASHBOARD.files)
MAKERS = {"Note", "InputError", "CommandError", "ReviewError", "FileError"}


def test_each_note_is_given_the_facts_that_its_sentence_needs():
    calls = [node for text in SOURCE for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    made = [call for call in calls if getattr(call.func, "id", "") in MAKERS]
    assert len(made) > 150
    for call in made:
        if isinstance(kind := call.args[0], ast.Constant):
            required = re.sub(r"\[.*?\]", "", MESSAGES[kind.value])
            needed = {name for _, name, _, _ in Formatter().parse(required) if name and name[0] != "@"}
            given = {keyword.arg for keyword in call.keywords}
            assert None in given or needed <= given | {"reference", "focal"}, kind.value


def test_each_sentence_is_used():
    code = "".join(SOURCE)
    assert [kind for kind in MESSAGES if f'"{kind}"' not in code and not kind.startswith("too_few_")] == []


def test_the_dashboard_has_a_label_for_each_choice_and_shows_no_flag():
    shown = " ".join(messages(*DASHBOARD.files).values())
    assert "--" not in shown
    assert set(re.findall(r"\{@(\w+)", shown)) <= set(LABELS)


def test_one_problem_in_three_interfaces():
    with pytest.raises(difcore.InputError) as raised:
        Scenario(focal_mean=9)
    problem = pickle.loads(pickle.dumps(raised.value)).problem
    assert str(raised.value).startswith("`focal_mean` must be")
    assert COMMAND.words(problem).startswith("--focal-mean must be")
    assert DASHBOARD.words(problem).startswith("“Gap in ability” must be")


def test_each_reading_choice_is_a_keyword():
    keywords = {*inspect.signature(difcore.analyze).parameters, "key_in_order"}
    assert {each.name for each in fields(Recipe)} <= keywords
