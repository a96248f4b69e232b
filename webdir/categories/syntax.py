"""The parser's knowledge, read from `syntax.toml`."""

import re
import tomllib
from importlib.resources import files

_SYNTAX = tomllib.loads(files(__package__).joinpath("syntax.toml").read_text("utf-8"))

DEFAULT_FILE = re.compile(_SYNTAX["default_file"], re.IGNORECASE)
LANGUAGE_DIRECTORY = re.compile(_SYNTAX["language_directory"], re.IGNORECASE)
LANGUAGE_ENDINGS: tuple[str, ...] = tuple(_SYNTAX["language_endings"])
IDLE_PARAMETER = re.compile(_SYNTAX["idle_parameter"], re.IGNORECASE)
COMPRESSIONS: list[str] = _SYNTAX["compressions"]

OWNER_MARKS: dict[str, str] = _SYNTAX["owners"]["marks"]
OWNER_DIRECTORIES: frozenset[str] = frozenset(_SYNTAX["owners"]["directories"])
ACCOUNT_HOSTS: frozenset[str] = frozenset(_SYNTAX["owners"]["accounts"])
NOT_ACCOUNTS: frozenset[str] = frozenset(_SYNTAX["owners"]["not_accounts"])
SUBDOMAIN_HOSTS: frozenset[str] = frozenset(_SYNTAX["owners"]["subdomains"])

_CONCEPTS = "|".join(f"(?P<{name}>{pattern.removeprefix('(?x)')})" for name, pattern in _SYNTAX["concepts"].items())
CONCEPT = re.compile(f"(?<![a-z0-9])(?=[a-z]*[-_.]?[0-9])(?:{_CONCEPTS})(?![a-z0-9])", re.VERBOSE | re.ASCII)
