from dataclasses import replace

import numpy as np
import pytest

from difcore.simulation.gierl import paper_design
from difcore.simulation.model import chance_correct


def test_the_curve_uses_the_normal_metric():
    assert chance_correct(0.5, 1.2, 0.5, 0.2) == pytest.approx(0.6)
    assert chance_correct(1, 1, 0, 0) == pytest.approx(0.8455347)


def test_each_group_answers_by_its_own_curves_and_ability():
    design = replace(paper_design(6, 2, 1, -0.5), sizes=(30_000, 20_000))
    ability, weights = np.polynomial.hermite_e.hermegauss(41)
    groups = np.split(design.draw(1), [30_000], axis=1)
    for scores, mean, parameters in zip(groups, (0, -0.5), design.parameters(), strict=True):
        expected = weights @ chance_correct(ability[:, None] + mean, *parameters) / weights.sum()
        np.testing.assert_allclose(scores.mean(axis=1), expected, atol=0.012)


def test_one_sided_dif_gives_the_focal_group_the_larger_difficulty():
    design = paper_design(12, 4, 500, 0)
    np.testing.assert_array_equal(
        design.one_sided().parameters()[:, 1], np.sort(design.parameters()[:, 1], axis=0)
    )


@pytest.mark.parametrize("crossing", [False, True])
def test_both_kinds_of_dif_have_the_papers_area_between_the_curves(crossing):
    ability = np.linspace(-25, 25, 5001)
    design = replace(paper_design(18, 6, 500, 0), crossing=crossing)
    reference, focal = (chance_correct(ability[:, None], *group) for group in design.parameters())
    area = np.trapezoid(np.abs(focal - reference), ability, axis=0)
    np.testing.assert_allclose(area, [0] * 16 + [0.4] * 18 + [0.8] * 6, atol=1e-4)
    assert np.allclose((focal - reference).sum(axis=0), 0, atol=1e-3) == crossing
