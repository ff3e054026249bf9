"""A simulated mathematics test in English and French, with DIF planted in five items.

In example_items.csv, `french` and `girls` are added to an item's difficulty for that group. The right
option stands first and the most tempting wrong one second; they are rotated from item to item.
"""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from difcore.notes import Note
from difcore.responses import OMITTED, Choices, Grouping, Responses
from difcore.simulation.model import chance_correct
from difcore.simulation.own import PLAN, first_data_set
from difcore.simulation.study import Study
from difcore.stats.plan import Pair, Plan
from pages.review.content.model import ItemContent, Version, version_key
from pages.review.model import Review, Test

SEED = 2
SIZES = {"English": 1500, "French": 1100}
OPTIONS = ("A", "B", "C", "D")
BACK_TRANSLATIONS = {
    "Q7": "How many millions make one trillion?",
    "Q15": "A rectangle is 6 cm by 4 cm. What is the sum of its four sides in cm?",
    "Q22": "Six pupils scored 4, 6, 6, 7, 9 and 10. How many scored more than 7?",
    "Q31": "What is the mode (the most frequent value) of 2, 3, 3, 6 and 11?",
}


def example_review() -> Review:
    lines = Path(__file__).with_name("example_items.csv").read_text("utf-8").splitlines()
    items = {f"Q{number}": row for number, row in enumerate(csv.DictReader(lines, delimiter=";"), start=1)}
    rng = np.random.default_rng(SEED)
    keys = rng.integers(len(OPTIONS), size=len(items))
    plan = Plan((Pair("language", "English", "French"), Pair("gender", "Boys", "Girls")))
    test = Test.of("Mathematics", _responses(items, keys.tolist(), rng), plan, "Simulated example")
    content = {
        item: _content(item, row, key) for (item, row), key in zip(items.items(), keys.tolist(), strict=True)
    }
    return Review("Example: a simulated mathematics test", (replace(test, content=content),))


def example_csv() -> str:
    """The example's scores, as a response file holds them."""
    responses = example_review().tests[0].responses
    assert responses is not None
    groups = {name: np.take(own.labels, own.codes) for name, own in responses.groupings.items()}
    scores = dict(zip(responses.items, responses.scores.clip(0), strict=True))
    return pd.DataFrame(groups | scores).to_csv(index=False)


def simulated_review(study: Study) -> Review:
    """A study's first data set, under the first of its settings."""
    name = f"Simulated test, seed {study.seed}"
    test = Test.of(name, first_data_set(study), PLAN, "Simulation")
    return Review(name, (test,), next(iter(study.settings.values())))


def _responses(items: dict[str, dict[str, str]], keys: list[int], rng: np.random.Generator) -> Responses:
    a, b, for_french, for_girls = (
        np.array([[float(row[name] or 0)] for row in items.values()])
        for name in ("a", "b", "french", "girls")
    )
    french = np.repeat(np.arange(2, dtype=np.int16), list(SIZES.values()))
    girl = rng.integers(2, size=len(french), dtype=np.int16)
    shift = for_french * french + for_girls * girl
    right = rng.random(shift.shape) < chance_correct(rng.normal(-0.2 * french), a, b + shift, 0.18)
    # Those whom the wording puts at a disadvantage go for the tempting option.
    tempted = rng.random(shift.shape) < np.where(shift > 0, 0.72, 0.42)
    wrong = np.where(tempted, 1, rng.integers(2, 4, shift.shape))
    chosen = (np.where(right, 0, wrong) + np.array(keys)[:, None]) % len(OPTIONS)
    omitted = ~right & (rng.random(shift.shape) < 0.04)
    scores, codes = (np.where(omitted, OMITTED, values).astype(np.int8) for values in (right, chosen))
    return Responses(
        tuple(items),
        scores,
        {"language": Grouping(tuple(SIZES), french), "gender": Grouping(("Boys", "Girls"), girl)},
        (0,) * len(items),
        Choices((OPTIONS,) * len(items), tuple((OPTIONS[key],) for key in keys), codes),
        notes=(Note("simulated_example"),),
    )


def _content(item: str, row: dict[str, str], key: int) -> ItemContent:
    options = row["options"].split("|")
    english = Version(text=row["English"], options=(*options[-key:], *options[:-key]), key=OPTIONS[key])
    french = replace(english, text=row["French"], back_translation=BACK_TRANSLATIONS.get(item, ""))
    return ItemContent(
        {version_key("language", "English"): english, version_key("language", "French"): french}, row["area"]
    )
