"""The simulation against its targets: `python -m benchmarks.simulation [paper|one-sided|trust|speed]...`"""

import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks.timing import best_of, report
from difcore.methods import METHODS
from difcore.settings import PRESETS
from difcore.simulation import gierl
from difcore.simulation.outcome import VERDICT
from difcore.simulation.own import PLAN, Scenario, first_data_set
from difcore.simulation.study import run
from difcore.simulation.trust import Trust, error_rates, trust_of
from difcore.stats.analysis import analyze_responses

DEFAULTS = {"recommended": PRESETS["recommended"]}


def check(name: str, value: float, most: float) -> None:
    print(f"{name:<62} {value:8.4f}  (target {most:.3g}: {'met' if value <= most else 'MISSED'})", flush=True)


def paper() -> None:
    """The distance from the published rates: the worst of the three methods, for each seed."""
    for seed in range(1, 6):
        worst = gierl.distances(gierl.beside_the_paper(run(gierl.paper_study(seed=seed)))).max()
        check(f"Seed {seed}: mean difference in power", worst["power"], 0.03)
        check(f"Seed {seed}: mean difference in Type I error", worst["type_1_error"], 0.01)
        check(f"Seed {seed}: largest difference", worst["largest"], 0.09)


def one_sided() -> None:
    """The paper's conditions with DIF in 20–40% of the items and 500 or 1,000 per group, made one-sided."""
    study = gierl.paper_study()
    conditions = tuple(
        replace(each, design=each.design.one_sided())
        for each in study.conditions
        if each.design.has_dif.mean() <= 0.4 and min(each.design.sizes) >= 500
    )
    rates = run(replace(study, conditions=conditions, settings={**study.settings, **DEFAULTS})).rates()
    wrong = rates.groupby(["settings", "method"])["wrong_calls"].mean()
    single, ours = wrong["papers"][list(METHODS)], wrong["recommended"][VERDICT]
    print(f"Wrong calls per test: {single.round(2).to_dict()} unpurified, {ours:.2f} by default")
    check("One-sided DIF: the defaults' wrong calls / the best method's", ours / single.min(), 1 / 3)


def trust(data_sets: int = 20) -> None:
    """The check sees one data set, with or without DIF; the truth is 150 runs on the true items."""
    for length, size, gap in ((40, 250, -0.5), (40, 1000, -0.5), (14, 1000, -1.5), (14, 250, -1.5)):
        errors, seconds = [], []
        for percent in (0, 15):
            scenario = Scenario(length, size, size, gap, percent)
            clean = replace(scenario.design(), shift=np.zeros(length))
            truth = error_rates(clean, PRESETS["recommended"], 150, seed=0)
            for seed in range(data_sets // 2):
                responses = first_data_set(scenario.study(DEFAULTS, seed=seed + 100))
                (comparison,) = analyze_responses(responses, PLAN, PRESETS["recommended"]).comparisons
                start, found = time.perf_counter(), trust_of(comparison)
                seconds.append(time.perf_counter() - start)
                assert isinstance(found, Trust)
                errors.append(np.abs(np.subtract((found.false_flags, found.moderate, found.large), truth)))
        name = f"{length} items, {size:,} per group, gap {-gap}"
        flags, power = np.array(errors)[:, 0], np.array(errors)[:, 1:].max(axis=1)
        print(
            f"{name}: {np.median(seconds):.1f} s a check; mean errors {flags.mean():.2f}, {power.mean():.3f}"
        )
        check(f"  worst error in false flags ({(flags <= 1).sum()} of {data_sets} within)", flags.max(), 1)
        check(f"  worst error in power ({(power <= 0.1).sum()} of {data_sets} within)", power.max(), 0.1)


def speed() -> None:
    """The whole study on one thread, against the peers on one data set of each condition."""
    from benchmarks import peers

    study = gierl.paper_study()
    designs = [condition.design for condition in study.conditions]
    samples = [(each.draw(1, 0, 0).T.astype(int), np.repeat([0, 1], each.sizes)) for each in designs]
    peers.all_three(*samples[0])  # pays for its imports
    peer = best_of(lambda: [peers.all_three(*sample) for sample in samples], 1) * study.replications
    report("The paper's study, 3,600 data sets", best_of(lambda: run(study, threads=1), 2), peer, 1 / 50)


if __name__ == "__main__":
    parts = {"paper": paper, "one-sided": one_sided, "trust": trust, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
