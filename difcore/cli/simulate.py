"""`dif-review simulate`: a study's results as CSV on standard output."""

import sys
from argparse import ArgumentParser
from dataclasses import fields, replace

from difcore.cli.arguments import Parser, add_settings
from difcore.errors import InputError
from difcore.export import to_csv
from difcore.settings import PRESETS, Settings
from difcore.simulation import gierl, study
from difcore.simulation.own import Scenario
from difcore.simulation.questions import QUESTIONS

PAPER, OWN = "gierl-2000", "own"


def run(argv: list[str]) -> int:
    options = {name: value for name, value in vars(_parser().parse_args(argv)).items() if value is not None}
    name, replications, seed = (options.pop(key) for key in ("study", "replications", "seed"))
    if name != OWN and options:
        flag = next(iter(options)).replace("_", "-")
        raise InputError(f"The study {name} has its own design. Leave out --{flag}, or use --study {OWN}.")

    if name == OWN:
        settings = {text: _settings(text) for text in options.pop("compare", ["recommended"])}
        table = _run(Scenario(**options).study(settings, replications, seed)).rates()
    elif name == PAPER:
        table = gierl.beside_the_paper(_run(gierl.paper_study(replications, seed)))
        print(gierl.summary(table), file=sys.stderr)
        table = table[list(gierl.COLUMNS)]
    else:
        question = QUESTIONS[name]
        table = question.table(_run(question.study(replications, seed)))
        print(question.sentence(table), file=sys.stderr)
    sys.stdout.write(to_csv(table))
    return 0


def _run(chosen: study.Study) -> study.Results:
    def show(done: float) -> None:
        print(f"\rSimulating: {done:.0%}", end="\n" * (done == 1), file=sys.stderr, flush=True)

    return study.run(chosen, show if sys.stderr.isatty() else None)


def _settings(text: str) -> Settings:
    """Each word is a preset, or one of analyze's settings flags without its dashes."""
    parser = Parser(prog="dif-review simulate", allow_abbrev=False, add_help=False)
    add_settings(parser)
    flags = [
        f"--preset={word}" if word in PRESETS else f"--{word.replace('_', '-')}" for word in text.split()
    ]
    options, unknown = parser.parse_known_args(flags)
    if unknown:
        word = unknown[0].removeprefix("--")
        raise InputError(
            f'"{word}" in --compare is neither a preset ({", ".join(PRESETS)}) nor a '
            'setting. Write, for example, --compare "papers purify=two-step".'
        )
    chosen = {name: value for name, value in vars(options).items() if value is not None}
    return replace(PRESETS[chosen.pop("preset")], **chosen)


def _parser() -> ArgumentParser:
    parser = Parser(
        prog="dif-review simulate",
        usage="%(prog)s --study NAME [--seed N] [--replications N] [options]",
        description="Analyzes simulated tests, whose true DIF is known, and prints the error rates as CSV.",
        allow_abbrev=False,
    )
    questions = " ".join(f"{name}: {question.title}" for name, question in QUESTIONS.items())
    parser.add_argument(
        "--study",
        required=True,
        choices=(PAPER, *QUESTIONS, OWN),
        metavar="NAME",
        help=f"{PAPER}: the study of Gierl, Jodoin and Ackerman. {questions} {OWN}: a design of your own.",
    )
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--replications", type=int, default=100, metavar="N", help="per condition; default: 100"
    )
    own = parser.add_argument_group(f"the design of --study {OWN}")
    for choice in fields(Scenario):
        about = choice.metadata
        own.add_argument(
            f"--{choice.name.replace('_', '-')}",
            type=type(choice.default),
            choices=about.get("choices"),
            metavar=None if "choices" in about else "N",
            help=f"{about['label']}. {about['help']} Default: {choice.default}".replace("%", "%%"),
        )
    own.add_argument(
        "--compare",
        action="append",
        metavar="SETTINGS",
        help='Settings to try; can be repeated. A preset, then any changes, as in "papers purify=two-step". '
        "The changes are the settings flags of dif-review analyze. Default: recommended",
    )
    return parser
