"""`dif-review simulate`: a study's results as CSV on standard output, or in a file."""

import sys
from argparse import ArgumentParser
from dataclasses import fields

from difcore.cli import output
from difcore.cli.arguments import CommandError, Parser, add_choice, add_settings, flag, given, take_settings
from difcore.notes import Choice
from difcore.settings import PRESETS, Settings
from difcore.simulation import gierl, study
from difcore.simulation.own import Scenario
from difcore.simulation.questions import QUESTIONS

PAPER, OWN = "gierl-2000", "own"


def run(argv: list[str]) -> int:
    options = given(_parser().parse_args(argv))
    output.check([out := options.pop("out", None)])
    name, replications, seed = (options.pop(key) for key in ("study", "replications", "seed"))
    if name != OWN and options:
        raise CommandError("fixed_design", study=name, choice=Choice(next(iter(options))))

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
    output.write(table, out, "Results")
    return 0


def _run(chosen: study.Study) -> study.Results:
    def show(done: float) -> None:
        print(f"\rSimulating: {done:.0%}", end="\n" if done == 1 else "", file=sys.stderr, flush=True)

    return study.run(chosen, show if sys.stderr.isatty() else None)


def _settings(text: str) -> Settings:
    """The settings that --compare names. Each word is a preset, or a flag without its dashes."""
    parser = Parser(prog="dif-review simulate", allow_abbrev=False, add_help=False)
    add_settings(parser)
    flags = [f"--preset={word}" if word in PRESETS else flag(word) for word in text.split()]
    options, unknown = parser.parse_known_args(flags)
    if unknown:
        raise CommandError("bad_comparison", word=unknown[0].removeprefix("--"), presets=PRESETS)
    return take_settings(given(options))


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
    output.add_out(parser)
    for choice in fields(study.Study):
        if choice.metadata:
            add_choice(parser, choice, f"Default: {choice.default}", default=choice.default)
    own = parser.add_argument_group(f"the design of --study {OWN}")
    for choice in fields(Scenario):
        add_choice(own, choice, f"Default: {choice.default}")
    own.add_argument(
        "--compare",
        action="append",
        metavar="SETTINGS",
        help='Settings to try; can be repeated. A preset, then any changes, as in "papers purify=two-step". '
        "The changes are the settings flags of dif-review analyze. Default: recommended",
    )
    return parser
