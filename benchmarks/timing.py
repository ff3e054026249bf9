"""What the benchmarks share: simulated inputs, a stopwatch and one way to print a ratio."""

import compileall
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from difcore.simulation.model import chance_correct

# An install has bytecode, as the peers do, even where Python is told to write none.
for package in ("difcore", "pages"):
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)


def best_of(run: Callable[[], object], repeats: int = 5) -> float:
    """The shortest time in seconds, which other work on the machine disturbs least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def report(name: str, ours: float, peer: float, target: float | None = None) -> None:
    """`target` is the most that ours / peer may be: 1 / 25 asks for 25 times faster."""
    ratio = ours / peer
    said = f"{ratio:.2f}×" if ratio > 0.2 else f"{1 / ratio:.0f}× faster"
    goal = "" if target is None else f"{target:.2f}×" if target > 0.2 else f"{1 / target:.0f}× faster"
    verdict = "" if target is None else f"  (target {goal}: {'met' if ratio <= target else 'MISSED'})"
    print(f"{name:<62} {ours:8.4f} against {peer:8.4f}  {said}{verdict}", flush=True)


def simulated_frame(
    examinees: int,
    items: int,
    *,
    groups: int = 2,
    focal_share: float = 0.5,
    categories: int = 2,
    seed: int = 1,
) -> pd.DataFrame:
    """Columns Q1, Q2, … and `group` (0 is the reference). Every tenth item is harder for the other groups."""
    rng = np.random.default_rng(seed)
    group = np.where(rng.random(examinees) < focal_share, rng.integers(1, groups, examinees), 0)
    ability = rng.normal(-0.3 * (group > 0), 1)
    columns = {}
    for item in range(items):
        a, b = rng.uniform(0.6, 1.3), rng.normal() + 0.6 * (item % 10 == 0) * (group > 0)
        draw = rng.random(examinees)
        steps = np.linspace(-1, 1, categories - 1) * (categories > 2)
        passed = (draw < chance_correct(ability, a, b + step, 0.15 * (categories == 2)) for step in steps)
        columns[f"Q{item + 1}"] = sum(step.astype(np.int64) for step in passed)
    return pd.DataFrame({**columns, "group": group})
