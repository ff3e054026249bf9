import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import difcore
from difcore.cli import main

PLAIN = ["--items", "Q*", "--group", "sex", "--reference", "f"]


@pytest.fixture
def frame():
    rng = np.random.default_rng(5)
    right = rng.normal(size=(600, 1)) + rng.logistic(size=(600, 10)) > 0
    frame = pd.DataFrame(right.astype(int), columns=[f"Q{at}" for at in range(1, 11)])
    return frame.assign(sex=rng.choice(["F", "M"], 600), age=rng.integers(20, 80, 600), site=[1, 2, 3] * 200)


@pytest.fixture
def file(frame, tmp_path):
    frame.to_csv(tmp_path / "test.csv", index=False)
    return tmp_path / "test.csv"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main(["analyze", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def table(out):
    return pd.read_csv(io.StringIO(out))


def test_the_command_prints_what_python_returns(frame, file, run):
    status, out, _ = run(file, *PLAIN, "--preset", "papers", "--lr-balance-groups", "--alpha", "0.01")
    settings = difcore.Settings(purify="none", sibtest_variance="separate", lr_min_log_odds=0, alpha=0.01)
    items = difcore.analyze(frame, items="Q*", group="sex", reference="F", settings=settings).items
    assert status == 0
    for name in ("mh_delta", "sibtest_p", "lr_delta_r2"):
        assert table(out)[name].tolist() == pytest.approx(items[name].tolist(), rel=1e-14)


def test_several_group_columns(file, run):
    groups = ["--group", "age", "--reference", "under 65", "--group", "site", "--reference", "1.0"]
    _, out, _ = run(
        file, *PLAIN, *groups, "--cut", "age=65", "--merge", "site", "far", "2,3", "--focal", "site=FAR"
    )
    assert table(out).focal.unique().tolist() == ["M", "65 and over", "far"]


def test_a_group_by_its_spss_code_or_label(frame, tmp_path):
    labels = {"site": {1: "North", 2: "South", 3: "East"}}
    pyreadstat.write_sav(frame, str(tmp_path / "test.sav"), variable_value_labels=labels)
    items = difcore.analyze(tmp_path / "test.sav", items="Q*", group="site", reference=1, focal="east").items
    assert set(zip(items.reference, items.focal, strict=True)) == {("North", "East")}


def test_bundles_and_the_anchor(file, run, tmp_path):
    (tmp_path / "items.csv").write_text("item,passage\nQ1,Bees\nQ2,bees\nQ3,")
    bundles = ["--bundles", tmp_path / "items.csv", "--bundle-column", "passage", "--bundle", "End=Q8:Q10"]
    _, out, _ = run(file, *PLAIN, *bundles, "--bundles-out", tmp_path / "out.csv", "--not-in-anchor", "Q4")
    assert pd.read_csv(tmp_path / "out.csv").bundle.tolist() == ["Bees", "End"]
    assert not table(out).set_index("item").in_matching_score["Q4"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--focal", "X"], 'no group "X"'),
        (["--alpha", "2"], "alpha"),
        (["--purify", "twice"], "invalid choice"),
        (["--group", "site"], "one reference group for each"),
        (["--key", "absent.csv"], "absent.csv cannot be opened"),
        (["--leave-out", "site"], "COLUMN=VALUE"),
        (["--omitted", "9", "--not-reached", "9.0"], "two meanings"),
        (["--bundle", "a=Q1,Q2"], "--bundles-out"),
    ],
)
def test_a_problem_is_one_line_and_status_2(flags, message, file, run):
    status, out, err = run(file, *PLAIN, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_output_is_utf8_and_formulas_stay_text(frame, tmp_path):
    frame.replace({"sex": {"M": "=男"}}).to_csv(tmp_path / "test.csv", index=False)
    code = "import sys; from difcore.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "analyze", tmp_path / "test.csv", *PLAIN]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert ",'=男," in done.stdout.decode()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as closed:
        closed.stdout.close()
        assert b"Error" not in closed.stderr.read()


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("msatb", "--items Item* --group gender --reference 0 --blank omitted"),
        ("hci", "--items Item* --group gender --reference 0"),
        ("fims", "--items M1* --group country --reference 1"),
    ],
)
def test_answers_with_their_key_give_the_scored_table(name, flags, shared, run):
    data = shared / "data"
    keyed = run(data / f"{name}_answers.csv", "--key", data / f"{name}_key.csv", *flags.split())
    assert keyed[:2] == (0, run(data / f"{name}.csv", *flags.split())[1])


def test_pirls_needs_its_nines_explained(shared, run):
    arguments = [shared / "data" / "pirls.csv", "--items", "R31*", "--group", "country", "--reference", "AUT"]
    status, _, err = run(*arguments)
    assert status == 2
    assert "--omitted 9" in err
    assert len(table(run(*arguments, "--omitted", "9", "--weight", "studwgt")[1])) == 3 * 35
