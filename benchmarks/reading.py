"""Reading against the bare library calls, and the whole command against pandas.

python -m benchmarks.reading [frames] [formats] [command] [means] [growth]
"""

import gzip
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat
import xlsxwriter
from pyarrow import parquet
from python_calamine import CalamineWorkbook

from benchmarks.timing import best_of, report, simulated_frame
from difcore.reading.recipe import Recipe
from tests.reading.xls import write_xls
from tests.simulated import read

RECIPE = Recipe(items="Q*", group=("group",))
ITSELF = [sys.executable, "-m", "benchmarks.reading"]
COMMAND = [sys.executable, "-c", "import sys; from difcore.cli import main; sys.exit(main())", "analyze"]
GROUPS = ["--group", "group", "--reference", "0"]


def write_csv(frame, path):
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, options)


def write_xlsx(frame, path):
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([list(frame), *frame.to_numpy().tolist()]):
            sheet.write_row(at, 0, row)


def bare_csv(path, names):
    types = dict.fromkeys(names, pa.binary(1))
    return pyarrow.csv.read_csv(path, convert_options=pyarrow.csv.ConvertOptions(column_types=types))


def bare_workbook(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


def as_letters(frame):
    """A is right, and the wrong answers are spread over B to D."""
    rng = np.random.default_rng(1)
    letters = {
        name: pd.Categorical.from_codes((1 - frame[name]) * rng.integers(1, 4, len(frame)), list("ABCD"))
        for name in frame.columns[:-1]
    }
    return frame.assign(**letters)


def frames(folder):
    for examinees, items in ((4_000, 50), (100_000, 60)):
        frame = simulated_frame(examinees, items)
        ours, peer = best_of(partial(read, frame, RECIPE), 20), best_of(partial(frame.astype, np.int8), 20)
        report(f"DataFrame {examinees:,} × {items} to Responses, against astype(int8)", ours, peer)


def formats(folder):
    for rows in (5_000, 200_000):
        frame = simulated_frame(rows, 30)
        kinds = {
            "csv": (write_csv, partial(bare_csv, names=list(frame))),
            "parquet": (pd.DataFrame.to_parquet, parquet.read_table),
            "sav": (pyreadstat.write_sav, partial(pyreadstat.read_sav, user_missing=True)),
            "dta": (pyreadstat.write_dta, partial(pyreadstat.read_dta, user_missing=True)),
            "xlsx": (write_xlsx, bare_workbook),
            "xls": (write_xls, bare_workbook),
        }
        for suffix, (write, bare) in kinds.items():
            path = str(folder / f"responses.{suffix}")
            written = frame[:65_000] if suffix == "xls" else frame  # the format holds no more
            write(written, path)
            repeats = 2 if rows > 5_000 and suffix.startswith("xl") else 4
            ours, peer = best_of(partial(read, path, RECIPE), repeats), best_of(partial(bare, path), repeats)
            name = f".{suffix} {len(written):,} × 30 to Responses, against the bare call"
            report(name, ours, peer, max(1.5, (peer + 0.1) / peer))


def run(*arguments):
    """The process's peak memory in MB, where the system tells."""
    process = subprocess.Popen(
        list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    if not hasattr(os, "wait4"):
        assert process.wait() == 0
        return None
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def write_inputs(folder):
    write_csv(simulated_frame(4_000, 50), folder / "small.csv")
    frame = simulated_frame(1_000_000, 100)
    write_csv(frame, folder / "scores.csv")
    write_csv(as_letters(frame), folder / "letters.csv")
    write_csv(pd.DataFrame({"item": frame.columns[:-1], "key": "A"}), folder / "key.csv")
    wide = simulated_frame(200_000, 50).reset_index(names="id")
    write_csv(wide.melt(["id", "group"], var_name="item", value_name="score"), folder / "long.csv")


def command(folder):
    # In a process of its own, since a child's peak memory starts from its parent's.
    run(*ITSELF, "write_inputs", folder)
    items = ["--items", "Q*"]
    cases = [
        ("4,000 × 50, against importing pandas", "small.csv", items, 2.5),
        ("1,000,000 × 100, against pandas.read_csv", "scores.csv", items, 1.6),
        ("1,000,000 × 100 by key, against pandas.read_csv", "letters.csv", ["--key", folder / "key.csv"], 2),
        ("200,000 × 50 long, against pandas.read_csv", "long.csv", ["--long", "id,item,score"], 1.5),
    ]
    for name, file, flags, target in cases:
        small = file == "small.csv"
        code = "import pandas" if small else f"import pandas; pandas.read_csv({str(folder / file)!r})"
        ours, peer = (
            partial(run, *COMMAND, folder / file, *GROUPS, *flags),
            partial(run, sys.executable, "-c", code),
        )
        repeats = 8 if small else 2
        report(f"Command, {name}", best_of(ours, repeats), best_of(peer, repeats), target)
        if not small and (memory := ours()):
            report("    its peak memory in MB, against 1,000", memory, 1_000, 1 if target else None)


def means(folder):
    """Each general means at a million rows, against the command on the same responses in a plain file."""
    frame = simulated_frame(1_000_000, 40).reset_index(names="id")
    items, plain = frame.columns[1:-1], ["--items", "Q*", *GROUPS]
    write_csv(frame, folder / "plain.csv")
    text = (folder / "plain.csv").read_bytes()
    body = text.partition(b"\n")[2]
    write_csv(frame.assign(**(70 - 60 * frame[items])), folder / "codes.csv")
    write_csv(frame.assign(**(2.5 * frame[items])), folder / "marks.csv")
    write_csv(frame.drop(columns="group"), folder / "scores.csv")
    write_csv(frame[["id", "group"]].sample(frac=1, random_state=1), folder / "roster.csv")
    write_csv(frame.assign(n=1), folder / "counted.csv")
    (folder / "bare.csv").write_bytes(body)
    (folder / "spaces.txt").write_bytes(text.replace(b",", b" "))
    (folder / "plain.csv.gz").write_bytes(gzip.compress(text, 1))
    (folder / "rows.csv").write_bytes(text + b"Total," + b"500000," * 40 + b"\n1000000\n")
    cases = {
        "codes.csv": [*plain, "--recode", "10=1", "--recode", "70=0"],
        "scores.csv": [*plain, "--groups", folder / "roster.csv", "--id", "id"],
        "counted.csv": [*plain, "--count", "n"],
        "bare.csv": ["--no-header", "--items", "V2:V41", "--group", "V42", "--reference", "0"],
        **dict.fromkeys(["marks.csv", "spaces.txt", "plain.csv.gz", "rows.csv"], plain),
    }
    peer = best_of(partial(run, *COMMAND, folder / "plain.csv", *plain), 3)
    for name, flags in cases.items():
        report(
            f"Command, {name} / the plain file",
            best_of(partial(run, *COMMAND, folder / name, *flags), 2),
            peer,
        )


def growth(folder):
    def cost(examinees, items):
        run(*ITSELF, "write", file := folder / "grown.csv", examinees, items)
        analyze = partial(run, *COMMAND, file, *GROUPS, "--items", "Q*")
        return best_of(analyze, 2), analyze()

    steps = [((100_000, 100), (1_000_000, 100)), ((4000, 50), (4000, 500)), ((200_000, 50), (200_000, 500))]
    for small, large in (*steps, ((5000, 200), (5000, 2000))):
        name = "Command, {:,} × {:,} / {:,} × {}".format(*large, *small)
        for unit, more, less in zip(("s", "MB"), cost(*large), cost(*small), strict=True):
            if more:
                report(f"{name}, {unit}", more, less, 12)


if __name__ == "__main__":
    if sys.argv[1:2] == ["write_inputs"]:
        write_inputs(Path(sys.argv[2]))
    elif sys.argv[1:2] == ["write"]:
        write_csv(simulated_frame(*map(int, sys.argv[3:])), Path(sys.argv[2]))
    else:
        # Those that measure memory come first, while this process is small.
        for part in (command, growth, means, frames, formats):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                with tempfile.TemporaryDirectory() as folder:
                    part(Path(folder))
