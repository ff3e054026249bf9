"""What the commands share: flags made from declared choices, and messages that name those flags."""

import shlex
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import Field, fields, replace
from pathlib import Path
from typing import Any, NoReturn

from difcore.errors import InputError
from difcore.notes import MESSAGES, Wording
from difcore.reading.recipe import Recipe
from difcore.settings import PRESETS, Settings

_FLAGS = {each.name: each.metadata["flag"] for each in fields(Recipe) if "flag" in each.metadata}


def flag(choice: str, value: str = "") -> str:
    name = "--" + _FLAGS.get(choice, choice).replace("_", "-")
    return f"{name} {shlex.quote(value)}" if value else name


COMMAND = Wording(flag, MESSAGES, Path(__file__).with_name("messages.toml"))


class CommandError(InputError):
    wording = COMMAND


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CommandError("bad_arguments", message=message[0].upper() + message[1:], command=self.prog)


def user_path(name: str) -> Path:
    """Windows PowerShell passes ~ on as it is."""
    return Path(name).expanduser()


def commas(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def add_choice(group: Any, choice: Field[Any], more_help: str = "", **options: Any) -> None:
    """Adds a field's flag. It is None unless given."""
    about, default = choice.metadata, choice.default
    if choice.type is bool:
        options |= {
            "action": "store_true" if choice.name.startswith("no_") else BooleanOptionalAction,
            "default": None,
        }
    elif "choices" in about and isinstance(default, tuple):
        options |= {"type": commas, "metavar": ",".join(about["choices"])}
    elif "choices" in about:
        options["choices"] = about["choices"]
    elif "bounds" in about:
        options |= {"type": choice.type, "metavar": "N"}
    else:
        options.setdefault("metavar", about["metavar"])
    help = f"{about['label']}. {about['help']} {more_help}".replace("%", "%%")
    group.add_argument(flag(choice.name), dest=choice.name, help=help, **options)


def add_settings(group: Any) -> None:
    group.add_argument("--preset", choices=PRESETS, default="recommended", help="default: recommended")
    for setting in fields(Settings):
        add_choice(group, setting)


def given(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if value is not None}


def take_settings(options: dict[str, Any]) -> Settings:
    """Removes the preset and its changes from the options."""
    changes = {each.name: options.pop(each.name) for each in fields(Settings) if each.name in options}
    return replace(PRESETS[options.pop("preset")], **changes)
