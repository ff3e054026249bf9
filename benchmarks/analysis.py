"""difcore.analyze beside its peers, and how it grows: python -m benchmarks.analysis"""

import sys
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

import difcore
from benchmarks import peers
from benchmarks.timing import best_of, report, simulated_frame

UNPURIFIED = difcore.Settings(purify="none", ability_check=False)


def analyze(frame: pd.DataFrame, settings: difcore.Settings = UNPURIFIED, **choices: object) -> pd.DataFrame:
    return difcore.analyze(frame, items="Q*", group="group", reference=0, settings=settings, **choices).items


def arrays(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.ascontiguousarray(frame.drop(columns="group")), frame["group"].to_numpy()


def against_peers() -> None:
    shapes = [(4000, 50, 0.5, 1 / 25), (100_000, 60, 0.5, 1 / 150), (600, 12, 0.5, None)]
    for examinees, items, focal_share, target in (*shapes, (5000, 400, 0.5, None), (50_000, 35, 0.03, None)):
        frame = simulated_frame(examinees, items, focal_share=focal_share)
        name = f"{examinees:,} × {items}, {focal_share:.0%} focal"
        ours = best_of(partial(analyze, frame), 15)
        report(f"{name} / peer stack", ours, best_of(partial(peers.all_three, *arrays(frame)), 2), target)
        report(f"{name} / mirt's SIBTEST alone", ours, best_of(partial(peers.sibtest, *arrays(frame))), 0.5)


def with_the_model() -> None:
    defaults = difcore.Settings()
    for examinees, items in ((2000, 40), (600, 14), (20_000, 60)):
        frame = simulated_frame(examinees, items)
        ours, peer = (
            best_of(partial(analyze, frame, defaults)),
            best_of(partial(peers.wald, *arrays(frame)), 3),
        )
        report(f"{examinees:,} × {items}, the defaults / mirt's Wald test", ours, peer, 0.5)
    for examinees, items in ((5000, 40), (100_000, 100), (5000, 400)):
        frame = simulated_frame(examinees, items)
        total = frame.filter(like="Q").sum(axis=1) + np.random.default_rng(3).normal(0, items / 10, examinees)
        essay = frame.assign(Q0=(25 + 9 * (total - total.mean()) / total.std()).round().clip(0, 50))
        compare_costs(
            f"{examinees:,} × {items}, with an essay / without", cost(essay, scored="Q0"), cost(frame), 2
        )


def cost(frame: pd.DataFrame, **choices: object) -> tuple[float, float]:
    """Seconds and peak MB, under the defaults."""
    run = partial(analyze, frame, difcore.Settings(), **choices)
    seconds = best_of(run, 3)
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def compare_costs(name: str, more: tuple[float, float], less: tuple[float, float], target: float) -> None:
    for unit, *both in zip(("s", "MB"), more, less, strict=True):
        report(f"{name}, {unit}", *both, target)


def operational() -> None:
    frame = simulated_frame(20_000, 30, categories=5)
    peer = 10 * best_of(partial(peers.ordered_models, *arrays(frame), items=3), 1)
    report(
        "20,000 × 30, five categories / OrderedModel (from 3 items)",
        best_of(partial(analyze, frame)),
        peer,
        0.01,
    )
    rng = np.random.default_rng(2)
    for examinees, items, booklets in ((20_000, 30, 3), (5000, 175, 14), (200_000, 60, 6)):
        frame = simulated_frame(examinees, items)
        plain, name = best_of(partial(analyze, frame), 9), f"{examinees:,} × {items}"
        weighted = frame.assign(weight=rng.lognormal(0, 0.5, examinees))
        report(f"{name}, weights / plain", best_of(partial(analyze, weighted, weight="weight"), 9), plain, 3)
        absent = (np.arange(items) - rng.integers(booklets, size=(examinees, 1))) % booklets > 1
        rotated = frame.drop(columns="group").mask(absent).join(frame["group"])
        ours = best_of(partial(analyze, rotated, blank="not-presented"), 9)
        report(f"{name}, {booklets} booklets / plain", ours, plain, 3)


def many_groups() -> None:
    for examinees, items, groups in ((20_000, 40, 21), (300_000, 60, 11), (42_000, 500, 21)):
        frame = simulated_frame(examinees, items, groups=groups, focal_share=1 - 1 / groups)
        peer = (groups - 1) * best_of(partial(peers.all_three, *arrays(frame[frame["group"] < 2])), 1)
        name = f"{examinees:,} × {items}, {groups} groups / peer stack (from one pair)"
        report(name, best_of(partial(analyze, frame), 3), peer)


def growth() -> None:
    steps = [((10_000, 50), (100_000, 50)), ((100_000, 50), (1_000_000, 50)), ((4000, 20), (4000, 200))]
    steps += [((4000, 50), (4000, 500)), ((100_000, 50), (100_000, 500)), ((5000, 200), (5000, 2000))]
    for small, large in steps:
        name = "{:,} × {} / {:,} × {}".format(*large, *small)
        compare_costs(name, cost(simulated_frame(*large)), cost(simulated_frame(*small)), 12)


if __name__ == "__main__":
    parts = {"peers": against_peers, "model": with_the_model, "operational": operational}
    parts |= {"groups": many_groups, "growth": growth}
    for part in sys.argv[1:] or parts:
        parts[part]()
