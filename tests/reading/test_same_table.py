"""One test, in every format and shape and with each kind of untidiness, gives one table."""

import pandas as pd
import pyreadstat
import pytest

import difcore
from tests.reading.xls import write_xls

CHOICES = {"items": "Q*", "group": "language", "reference": "English"}


@pytest.fixture
def check(scored):
    expected = difcore.analyze(scored, **CHOICES).items

    def check(data, **choices):
        analysis = difcore.analyze(data, **{**CHOICES, **choices})
        pd.testing.assert_frame_equal(analysis.items.drop(columns="group"), expected.drop(columns="group"))
        return analysis

    return check


def write_labelled(write):
    labels = {"language": {1: "English", 2: "Français"}}
    return lambda frame, path: write(
        frame.assign(language=(frame.language != "English") + 1), str(path), variable_value_labels=labels
    )


def write_cover_sheet(frame, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Spring sitting": []}).to_excel(book, sheet_name="Cover", index=False)
        frame.to_excel(book, sheet_name="Results", index=False, startrow=3, startcol=2)


def as_floats(frame):
    return frame.astype(dict.fromkeys(frame.columns[2:], float))


FORMATS = {
    "plain.csv": lambda frame, path: frame.to_csv(path, index=False),
    "index.csv": lambda frame, path: frame.to_csv(path),
    "quoted.csv": lambda frame, path: frame.to_csv(path, index=False, quoting=1),
    "bom.csv": lambda frame, path: frame.to_csv(path, index=False, encoding="utf-8-sig"),
    "french.csv": lambda frame, path: as_floats(frame).to_csv(
        path, index=False, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n"
    ),
    "unicode.txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "book.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "cover.xlsx": write_cover_sheet,
    "book.xls": write_xls,
    "labels.sav": write_labelled(pyreadstat.write_sav),
    "labels.dta": write_labelled(pyreadstat.write_dta),
    "plain.parquet": lambda frame, path: frame.to_parquet(path),
    "typed.parquet": lambda frame, path: frame.astype(
        {"Q1": bool, "Q2": float, "language": "category"}
    ).to_parquet(path),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats(name, scored, check, tmp_path):
    FORMATS[name](scored, tmp_path / name)
    check(tmp_path / name)


@pytest.mark.parametrize("dtype", [float, bool, str, object, "Int64", "category", "boolean", "int8[pyarrow]"])
def test_column_types(dtype, scored, check):
    check(scored.astype(dict.fromkeys(scored.columns[2:], dtype)))


def each_line(change):
    return lambda text: "\n".join(map(change, text.splitlines()))


UNTIDY = {
    "titles": lambda text: "Spring sitting; all schools\nExported,2026-05-01\n\n" + text,
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\nS0100", "\n\n  \n" + "," * 13 + "\nS0100") + "\n\n",
    "empty columns": each_line(lambda line: f",{line},,"),
    "separator after the data": lambda text: text.replace("\n", ",\n").replace("Q12,", "Q12"),
    "spaces": lambda text: text.replace(",", " , "),
    "decimals": lambda text: text.replace(",1", ",1.0"),
    "late decimal": lambda text: text[:-1] + ".0\n",
    "truth": lambda text: text.replace(",1", ",TRUE").replace(",0", ",false"),
    "spellings": lambda text: text.replace("English", "english ", 3).replace("Français", "FRANÇAIS.", 2),
    "header again": lambda text: text.replace("S0200", text.splitlines()[0] + "\nS0200"),
    "totals": lambda text: text + "Total,," + ",".join(["217"] * 12),
    "totals as a group": lambda text: text.replace("S0200", ",English Total" + ",99" * 12 + "\nS0200"),
    "means": lambda text: text + "Mean,English" + ",0.5" * 12,
    "footnote": lambda text: text + ",Source: the board" + "," * 12,
    "quotes after spaces": lambda text: text.replace(",English", ', "English"'),
    "short totals": lambda text: text + "Total: 400 students",
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_untidiness(kind, scored, check, tmp_path):
    text = UNTIDY[kind](scored.to_csv(index=False, lineterminator="\n"))
    (tmp_path / "test.csv").write_text(text, encoding="utf-8")
    notes = " ".join(check(tmp_path / "test.csv").notes)
    assert ("merged" in notes) == (kind == "spellings")
    assert "S0" not in notes


def test_long(scored, check, tmp_path):
    long = scored.melt(["id", "language"], var_name="item", value_name="score").assign(seconds=range(4800))
    long.sort_values("id", kind="stable").to_csv(tmp_path / "long.csv", index=False)
    check(tmp_path / "long.csv", long=("id", "item", "score"), items=())


def test_strings_of_scores(scored, check, tmp_path):
    strings = scored[["id", "language"]].assign(marks=scored.iloc[:, 2:].astype(str).sum(axis=1))
    strings.to_csv(tmp_path / "strings.csv", index=False)
    check(tmp_path / "strings.csv", string="marks", key={f"Q{at}": 1 for at in range(1, 13)})


def test_fixed_width(answers, key, check, tmp_path):
    lines = [f"{id}{language:<9}{''.join(rest)}" for id, language, *rest in answers.to_numpy()]
    (tmp_path / "vendor.dat").write_text("\r\n".join(lines), encoding="cp1252", newline="")
    layout = pd.DataFrame({"Name": ["id", "language", "answers"], "Start": [1, 6, 15], "Width": [5, 9, 12]})
    check(tmp_path / "vendor.dat", layout=layout, string="answers", key=key)


def test_one_file_per_group(scored, check, tmp_path):
    scored[:200].drop(columns="language").to_csv(tmp_path / "English.csv", index=False)
    scored[200:].drop(columns="language").iloc[:, ::-1].to_excel(tmp_path / "Français.xlsx", index=False)
    check([tmp_path / "English.csv", tmp_path / "Français.xlsx"], group="file")


def test_item_map(answers, key, check):
    """The French form has its items in reverse, and each option one letter on."""
    items, shift = list(key), dict(zip("ABCD", "BCDA", strict=True))
    french = answers[200:].rename(columns=dict(zip(items, items[::-1], strict=True))).replace(shift)
    rows = [("english", item, item, key[item]) for item in items]
    rows += [
        ("Français", column, item, shift[key[item]]) for column, item in zip(items[::-1], items, strict=True)
    ]
    item_map = pd.DataFrame(rows, columns=["group", "column", "item", "key"])
    check(pd.concat([answers[:200], french]), item_map=item_map)


def test_keys(answers, key, check, tmp_path):
    pd.DataFrame({"Item": list(key), "Key": list(key.values())}).to_csv(tmp_path / "tall.csv", index=False)
    pd.DataFrame([key]).to_excel(tmp_path / "flat.xlsx", index=False)
    for given in (tmp_path / "tall.csv", tmp_path / "flat.xlsx", key, list(key.values())):
        check(answers, key=given)
    check(pd.concat([pd.DataFrame([{"id": "Key", "language": None, **key}]), answers]), key_row="KEY")
