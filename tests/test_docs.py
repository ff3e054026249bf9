"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import difcore
from difcore.reading.source import Source
from pages.review.content.delivery import read_content
from pages.review.example import example_review
from tests.browser.driver import CHECKOUT, COMMAND
from tests.simulated import responses, table

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
TEXT = "\n".join(page.read_text("utf-8") for page in PAGES)


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```", TEXT, re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """With the responses.csv that the examples speak of."""
    frame = responses(harder={1: 1})
    frame["language"] = frame.pop("group").map({"R": "English", "F": "French"})
    frame.to_csv(tmp_path / "responses.csv", index=False)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "block", [*blocks("sh"), *re.findall(r"`(dif-review simulate --study [\w-]+)`", TEXT)]
)
def test_commands(folder, block):
    program, *arguments = shlex.split(block.replace("\\\n", " "))
    assert program == "dif-review"
    arguments += ["--replications", "2"] * (arguments[0] == "simulate")
    environment = os.environ | ({"PYTHONPATH": str(CHECKOUT)} if len(COMMAND) > 1 else {})
    with Path("out.csv").open("w") as out:
        subprocess.run([*COMMAND, *arguments], stdout=out, env=environment, check=True)
    assert len(pd.read_csv("out.csv")) > 1


@pytest.mark.parametrize("block", blocks("python"))
def test_python(folder, block, capsys):
    exec(block, {})
    assert "Q1" in capsys.readouterr().out


@pytest.mark.parametrize("block", blocks("csv"))
def test_content_tables(block):
    delivery = read_content(example_review().tests[0], [Source("items.csv", block.encode())])
    assert delivery.pieces
    assert not delivery.notes


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_column_of_the_results_is_described():
    described = (CHECKOUT / "docs" / "command.md").read_text("utf-8")
    assert [name for name in table(responses(), difcore.Settings()) if f"`{name}`" not in described] == []


@pytest.mark.parametrize("block", blocks("toml"))
def test_plans(folder, block):
    Path("plan.toml").write_text(block, "utf-8")
    environment = os.environ | ({"PYTHONPATH": str(CHECKOUT)} if len(COMMAND) > 1 else {})
    for line in re.findall(r"^dif-review ((?:build|report) [a-z].*)", TEXT, re.MULTILINE):
        subprocess.run([*COMMAND, *line.split()], env=environment, check=True)
    assert len(pd.read_csv("reports/results.csv")) == 12
