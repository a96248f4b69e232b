"""Checking the tables of users' TOML files, and writing values for such files."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean


def check_format(version: object, known: int, path: object) -> None:
    """Refuse a file of another format. People also write its number in quotes, or as 1.0."""
    if str(version) not in (f"{known}", f"{known}.0"):
        raise WebdirError(f"{path} has format {version!r}; this version of webdir reads format {known}")


def check_keys(table: Mapping[str, Any], known: Collection[str], where: str) -> None:
    """Refuse a misspelt key, which would otherwise be ignored in silence."""
    for key in table:
        if key not in known:
            hint = did_you_mean(key, list(known), cutoff=0.72) or f" (known keys: {', '.join(known)})"
            raise WebdirError(f"{where}: unknown key {key!r}{hint}")


def strings(table: Mapping[str, Any], key: str, where: str) -> tuple[str, ...]:
    """The value of a key that takes one string or a list of them."""
    value = table.get(key, [])
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item.strip() for item in values):
        raise WebdirError(f"{where}: {key} must be text or a list of texts, not {value!r}")
    return tuple(item.strip() for item in values)


def toml_value(value: str | bool | list[str]) -> str:
    """The value as it is written after `key = `.

    >>> print(toml_value(['say "hi"', "案内"]))
    ["say \\"hi\\"", "案内"]
    """
    # JSON's strings are valid in TOML, except that TOML wants DEL escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
