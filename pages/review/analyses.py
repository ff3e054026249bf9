"""What is dear to compute: each test's results and the trust check. They are saved with the review.

Each goes by a basis, a hash of all that it depends on, so that nothing stale is ever taken.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import TypeVar
from weakref import WeakKeyDictionary

from difcore.notes import Note
from difcore.responses import Responses
from difcore.settings import Settings
from difcore.simulation.study import Progress
from difcore.simulation.trust import Trust, trust_of, why_no_check
from difcore.stats.analysis import Comparison
from difcore.stats.findings import Findings, findings_of, recounted
from difcore.stats.removal import TotalScores
from difcore.version import __version__
from pages.review.model import Review, Test

T = TypeVar("T")
REMEMBERED = 3  # for each data set, so that going back to the last settings is instant

_results: WeakKeyDictionary[Responses, dict[Hashable, tuple[Findings, ...]]] = WeakKeyDictionary()
_summed: WeakKeyDictionary[Responses, dict[Hashable, TotalScores]] = WeakKeyDictionary()
_counted: WeakKeyDictionary[Findings, Findings] = WeakKeyDictionary()
_checks: dict[str, Trust] = {}
_lock = threading.RLock()


def analyzed(review: Review, progress: Progress | None = None) -> Review:
    """The review with its results, and with the trust checks that were run since it was saved."""
    tests = []
    for done, test in enumerate(review.tests):
        if progress:
            progress(done / len(review.tests))
        results = results_of(test, review.settings)
        bases = (_check_basis(test, each) for each in results)
        checks = {basis: _checks[basis] for basis in bases if basis in _checks} | {**test.checks}
        basis = _basis(test, review.settings) if test.responses else ""
        tests.append(replace(test, stored=results, basis=basis, checks=checks))
    return replace(review, tests=tuple(tests))


def results_of(test: Test, settings: Settings) -> tuple[Findings, ...]:
    """Each comparison's findings, without count tables."""
    if test.responses is None or test.basis == (basis := _basis(test, settings)):
        return test.stored
    with _lock:
        known = _results.setdefault(test.responses, {})
        return _remembered(known, basis, partial(_analyze, test, test.responses, settings))


def counted(test: Test, results: Findings) -> Findings:
    """The findings with count tables, unless the test is a reviewer's copy."""
    if test.responses is None:
        return results
    with _lock:
        if results not in _counted:
            _counted[results] = recounted(results, test.responses)
        return _counted[results]


def total_scores(responses: Responses, comparison: Comparison) -> TotalScores:
    """The last few are kept: each may hold a copy of the scores."""
    with _lock:
        known = _summed.setdefault(responses, {})
        return _remembered(known, comparison, lambda: TotalScores(responses, comparison))


def known_trust(test: Test, results: Findings) -> Trust | Note | None:
    """The check's result, or why there can be none; None if it is still to be run."""
    basis = _check_basis(test, results)
    return test.checks.get(basis) or _checks.get(basis) or why_no_check(results.comparison)


def check_trust(test: Test, results: Findings, progress: Progress) -> None:
    """Simulates for some seconds, unless the result is known or there can be none."""
    if not known_trust(test, results) and isinstance(trust := trust_of(results.comparison, progress), Trust):
        _checks[_check_basis(test, results)] = trust


def _analyze(test: Test, responses: Responses, settings: Settings) -> tuple[Findings, ...]:
    found = {whole.results_only(): whole for whole in findings_of(responses, test.plan, settings)}
    _counted.update(found)
    return tuple(found)


def _basis(test: Test, settings: Settings) -> str:
    assert test.responses
    plan = replace(test.plan, cut_score=None, bundles=dict(test.plan.bundles))
    return _hash(__version__, test.source.fingerprint, test.responses.lowest_scores, settings, plan)


def _check_basis(test: Test, results: Findings) -> str:
    found = results.comparison
    return _hash(
        results.version, test.source.fingerprint, found.pair, found.settings, sorted(found.not_in_anchor)
    )


def _hash(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()[:32]


def _remembered(known: dict[Hashable, T], key: Hashable, make: Callable[[], T]) -> T:
    known[key] = known.pop(key) if key in known else make()
    if len(known) > REMEMBERED:
        del known[next(iter(known))]
    return known[key]
