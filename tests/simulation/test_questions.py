import pytest

from difcore.simulation.ability import WITH, WITHOUT
from difcore.simulation.questions import QUESTIONS
from difcore.simulation.study import run


def answer(name, replications):
    question = QUESTIONS[name]
    table = question.table(run(question.study(replications)))
    return table, question.sentence(table)


def test_purification_helps_against_one_sided_dif():
    table, sentence = answer("purification", 6)
    wrong = table[table["dif_percent"] < 60].groupby(["direction", "purify"])["wrong_calls"].mean()
    none, once, iterative = wrong["one-sided"][["none", "two-step", "iterative"]]
    assert none > once > iterative
    assert wrong["balanced"].max() < 4
    assert f"{once:.1f} with two-step, {iterative:.1f} with iterative" in sentence


def test_only_the_interaction_finds_curves_that_cross_in_the_middle():
    table, sentence = answer("non-uniform", 15)
    power = table[table["n_per_group"] == 1000].pivot(index="method", columns="dif", values="power")
    middle = power["crossing in the middle"]
    assert middle.drop("lr_nonuniform").max() < 0.2 < 0.4 < middle["lr_nonuniform"]
    assert power["uniform"].drop("lr_nonuniform").min() > 0.7
    assert f"{middle['lr_nonuniform']:.0%} in the middle" in sentence


def test_agreement_grows_with_the_groups():
    table, sentence = answer("agreement", 15)
    small, _, large = table.groupby("n_per_group")["correlation"].mean()
    assert 0.9 < small < large
    assert f"from {small:.2f} to {large:.2f}" in sentence


def test_the_regions_add_up_to_the_rules():
    table, sentence = answer("regions", 10)
    pooled = table[table["n_per_group"] == "all"].set_index("flagged_by")
    items, truly = pooled["items_per_test"], pooled["share_with_dif"]
    # The regions go by the letters alone, and the rules also ask for the ability check.
    assert 0 < items.iloc[:7].sum() - items["any"] < 0.5
    assert 0 <= items.iloc[:4].sum() - items["two"] < 0.5
    assert truly["all"] > truly["any"] > truly["sibtest"]
    assert f"{truly['mh+sibtest+lr']:.0%} truly have DIF" in sentence


@pytest.mark.parametrize("name", QUESTIONS)
def test_one_replication_still_gives_a_sentence(name):
    assert "nan" not in answer(name, 1)[1]


def test_the_ability_check_ends_false_flags_at_a_cost_in_power():
    table, sentence = answer("ability-check", 8)
    without, checked = (table[table["settings"] == name].reset_index() for name in (WITHOUT, WITH))
    assert checked["type_1_error"].mean() < 0.04 < 0.2 < without["type_1_error"].mean()
    assert checked["power"].mean() < without["power"].mean()
    assert f"to {checked['type_1_error'][0]:.0%}. The share" in sentence
