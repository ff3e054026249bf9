"""What the commands' parsers share."""

from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import fields
from typing import Any, NoReturn

from difcore.errors import InputError
from difcore.settings import PRESETS, Settings


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def add_settings(group: Any) -> None:
    group.add_argument("--preset", choices=PRESETS, default="recommended", help="default: recommended")
    for setting in fields(Settings):
        about, default = setting.metadata, setting.default
        kind: dict[str, Any]
        if isinstance(default, tuple):
            kind = {"type": commas, "metavar": ",".join(about["choices"])}
        elif isinstance(default, bool):
            kind = {"action": BooleanOptionalAction}
        elif "choices" in about:
            kind = {"choices": about["choices"]}
        else:
            kind = {"type": type(default), "metavar": "N"}
        help = f"{about['label']}. {about['help']}".replace("%", "%%")
        group.add_argument(f"--{setting.name.replace('_', '-')}", help=help, **kind)
