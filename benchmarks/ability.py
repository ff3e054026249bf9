"""False flags and power, without and with the ability check: python -m benchmarks.ability [SEED]

Every simulated test has items of its own. The real data are read from ../shared.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import difcore
from difcore.simulation import published
from difcore.simulation.ability import SETTINGS, in_booklets, in_two_stages, random_test
from difcore.simulation.gierl import LENGTH, paper_design
from difcore.simulation.model import Design
from difcore.simulation.outcome import Calls
from difcore.simulation.study import simulate

SEED = int(sys.argv[1]) if sys.argv[1:] else 1
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
KINDS: dict[str, Callable[[Design], Design]] = {
    "plain": lambda design: design,
    "weighted": lambda design: replace(design, weight_sds=(0.5, 0.5)),
    "booklets": in_booklets,
    "partial credit": lambda design: replace(
        design, c=0 * design.c, steps=np.tile([0.6, 1.2], (len(design.a), 1))
    ),
}


def calls(designs: list[Design]) -> list[Calls]:
    return simulate([designs], list(SETTINGS.values()), SEED)[0]


def row(name: str, make: Callable[[int, int], Design], tests: int, most: float) -> None:
    """`make` takes the number of items with large DIF, and a seed."""
    seeds = range(1000 * SEED, 1000 * SEED + tests)
    clean, planted = (calls([make(dif_items, seed) for seed in seeds]) for dif_items in (0, 2))
    without, checked = (each.flagged.mean() for each in clean)
    found = " to ".join(f"{each.flagged[each.has_dif].mean():.0%}" for each in planted)
    verdict = "met" if checked <= most else "MISSED"
    print(
        f"{name:<44} clean {without:.1%} to {checked:.1%} (at most {most:.0%}: {verdict}); large DIF {found}",
        flush=True,
    )


def simulated() -> None:
    for size, most in ((1000, 0.03), (250, 0.05)):
        for kind, turn in KINDS.items():
            for length in (10, 20, 40):
                pool = 2 * length if kind == "booklets" else length

                def make(dif_items: int, seed: int, size=size, pool=pool, turn=turn) -> Design:
                    return turn(random_test(pool, (size, size), 1.5, dif_items, seed))

                row(f"{length} items, {kind}, {size:,} a group, gap 1.5", make, 600 // length, most)
    row(
        "Two stages, 2,000 a group, gap 1.5",
        lambda *more: in_two_stages(random_test(60, (2000, 2000), 1.5, *more)),
        12,
        0.03,
    )
    row(
        "1,000 items, 1,000 a group, gap 1.5",
        lambda *more: random_test(1000, (1000, 1000), 1.5, *more),
        2,
        0.03,
    )
    row("40 items, 3,000 and 200, gap 0.5", lambda *more: random_test(40, (3000, 200), 0.5, *more), 100, 0.05)


def second_paper() -> None:
    keys = [key for key in published.RATES if key[0] + key[1] <= 0.4 * LENGTH and key[2] >= 500]
    for name, turn in (("balanced", lambda design: design), ("one-sided", Design.one_sided)):
        series = [[turn(paper_design(*key))] * 15 for key in keys]
        found = zip(*simulate(series, list(SETTINGS.values()), SEED), strict=True)
        wrong = [np.mean([(each.flagged != each.has_dif).sum(axis=1) for each in own]) for own in found]
        print("The second paper's tests, {}: {:.2f} to {:.2f} wrong calls".format(name, *wrong), flush=True)


def real_splits() -> None:
    """Some items of a real test, in groups that the score on the other items alone decides."""
    pirls = (
        pd.read_csv(DATA / "pirls.csv").query("country in ('AUT', 'DEU')").filter(like="R31").replace(9, 0)
    )
    rng, shares = np.random.default_rng(SEED), []
    for _ in range(30):
        items = rng.choice(pirls.columns, 14, replace=False).tolist()
        rest = pirls.drop(columns=items).sum(axis=1)
        focal = rng.random(len(rest)) < 1 / (1 + np.exp(3 * (rest - rest.mean()) / rest.std()))
        frame = pirls[items].assign(group=focal * 1)
        found = (
            difcore.analyze(frame, items=items, group="group", reference=0, settings=each)
            for each in SETTINGS.values()
        )
        shares.append([(each.items["verdict"] == "flagged").mean() for each in found])
    print("Real splits of PIRLS: {:.1%} to {:.1%} flagged (at most 10%)".format(*np.mean(shares, axis=0)))


if __name__ == "__main__":
    real_splits()
    second_paper()
    simulated()
