"""The tables of `conventions.toml`."""

import tomllib
from importlib.resources import files

_TABLES = tomllib.loads(files(__package__).joinpath("conventions.toml").read_text(encoding="utf-8"))

URLS: dict[str, list[str]] = _TABLES["urls"]
MARKUP: dict[str, str] = _TABLES["markup"]
