"""Read, check and edit the settings file."""

import difflib
import os
import re
import tomllib
from collections.abc import Callable
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from sayonce_config.atomic import write_atomically
from sayonce_config.errors import SayonceError, describe
from sayonce_config.settings import Server, Settings
from sayonce_config.text import read_text

# In words, for the keys that a pattern checks.
_EXPECTED = {"name": "Expected a lower-case name", "url": "Expected an http:// or https:// address"}


def commented_defaults() -> str:
    return resources.files("sayonce_config").joinpath("defaults.toml").read_text("utf-8")


def load(path: Path) -> Settings:
    """The settings in force: the defaults, then the file, then the environment."""
    settings = _parse(_read(path), path)
    port = os.environ.get("SAYONCE_PORT")
    if not port:
        return settings
    if not (port.isascii() and port.isdigit() and int(port) <= 65535):
        raise SayonceError(
            f"SAYONCE_PORT is {port!r}, which is not a port.",
            "Set it to a number up to 65535, or to 0 for any free port.",
        )
    return msgspec.structs.replace(settings, server=Server(port=int(port)))


def as_table(settings: Settings) -> dict[str, dict[str, Any]]:
    table: dict[str, dict[str, Any]] = msgspec.json.decode(msgspec.json.encode(settings))
    return table


def as_toml(settings: Settings) -> str:
    return tomli_w.dumps(as_table(settings))


def value_of(settings: Settings, key: str) -> Any:
    section, _, name = key.partition(".")
    try:
        return as_table(settings)[section][name]
    except KeyError:
        raise SayonceError(f"There is no setting `{key}`.", _suggest(key)) from None


def change(path: Path, key: str, value: str | None, check: Callable[[Settings], None]) -> Settings:
    """Set one key, or with None put it back to its default. The file's comments stay."""
    import tomlkit  # slow to import, and only this needs it

    default = value_of(Settings(), key)
    section, _, name = key.partition(".")
    text = _read(path) or commented_defaults()
    _parse_toml(text, path)
    document = tomlkit.parse(text)
    table = document.setdefault(section, tomlkit.table())
    if value is None:
        table.pop(name, None)
    else:
        table[name] = _typed(value, default)
    text = tomlkit.dumps(document)
    settings = _parse(text, path)
    check(settings)
    write_atomically(path, text.encode(), mode=0o600)
    return settings


def _typed(value: str, default: object) -> object:
    if isinstance(default, str):
        return value
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return [part.strip() for part in value.split(",")] if isinstance(default, list) else value


def _read(path: Path) -> str:
    try:
        return read_text(path)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SayonceError(f"{path} cannot be read: {describe(error)}.") from None


def _parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SayonceError(
            f"{path} is not valid TOML: {error}.",
            "Correct that line, or delete the file to get the defaults.",
        ) from None


def _parse(text: str, path: Path) -> Settings:
    try:
        return msgspec.convert(_parse_toml(text, path), Settings)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        key = place.rstrip("`")
    if unknown := re.search(r"unknown field `(.*)`", problem):
        key = f"{key}.{unknown[1]}".lstrip(".")
        raise SayonceError(f"{path}: there is no setting `{key}`.", _suggest(key))
    if "matching regex" in problem:
        problem = _EXPECTED.get(key.rpartition(".")[2], "Expected a path inside the project")
    raise SayonceError(
        f"{path}: `{key}` has a wrong value. {problem}.",
        "Correct it, or remove the line to get the default; `sayonce config defaults` explains"
        " each setting.",
    )


def _suggest(key: str) -> str:
    table = as_table(Settings())
    keys = [f"{section}.{name}" for section, names in table.items() for name in names]
    misplaced = [known for known in keys if known.endswith("." + key.rpartition(".")[2])]
    close = misplaced or difflib.get_close_matches(key, [*keys, *table], n=1)
    guess = f"Did you mean `{close[0]}`? " if close else ""
    return f"{guess}`sayonce config defaults` lists the settings."
