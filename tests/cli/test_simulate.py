import io

import pandas as pd
import pytest

from difcore.cli import main


@pytest.fixture
def simulate(capsys):
    def run(*arguments):
        assert main(["simulate", *arguments]) == 0
        out, err = capsys.readouterr()
        return pd.read_csv(io.StringIO(out)), err

    return run


def test_the_papers_study_prints_the_papers_columns(simulate):
    table, said = simulate("--study", "gierl-2000", "--replications", "1", "--seed", "2")
    assert ",".join(table) == "moderate,large,n_per_group,focal_mean,method,type_1_error,power"
    assert len(table) == 108
    assert "216 rates" in said


def test_a_question_gives_its_table_and_its_sentence(simulate):
    table, said = simulate("--study", "agreement", "--replications", "2")
    assert len(table) == 27
    assert said.startswith("These figures are averages")


def test_a_study_of_ones_own_compares_settings_on_the_same_data(simulate):
    changed = "recommended purify=none methods=mh no-lr-balance-groups"
    design = ["--length", "12", "--n-focal", "200", "--focal-mean", "-0.5", "--replications", "5"]
    table, _ = simulate("--study", "own", *design, "--compare", "papers", "--compare", changed)
    assert set(zip(table["length"], table["n_focal"], table["focal_mean"], strict=True)) == {(12, 200, -0.5)}
    power = table.set_index(["settings", "method"])["power"]
    assert list(power[changed].index) == ["mh", "verdict"]
    assert power[changed]["verdict"] == power["papers"]["mh"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "--study"),
        (["--study", "gierl"], "gierl-2000"),
        (["--study", "gierl-2000", "--length", "20"], "Leave out --length"),
        (["--study", "gierl-2000", "--replications", "9000"], "too large"),
        (["--study", "gierl-2000", "--seed", "x"], "--seed"),
        (["--study", "own", "--compare", "paper"], '"paper" in --compare'),
        (["--study", "own", "--compare", "alpha=2"], "--alpha must be"),
    ],
)
def test_bad_input_gets_one_plain_message(arguments, said, capsys):
    assert main(["simulate", *arguments]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert said in err
