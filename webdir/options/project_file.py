"""`webdir.toml`: the settings of the directory that is kept in the current folder.

It is only read from the current folder, so its paths, which are relative to itself, need no change.
"""

import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean
from webdir.helpers.toml_tables import check_format, check_keys
from webdir.helpers.user_files import read_toml
from webdir.options import PREFIX, Options

FORMAT = 1
PROJECT_FILE = Path("webdir.toml")
PRIORITY = 17
"""In Scrapy's settings: above webdir's defaults (`addon`, 15), and beneath a host project's (`project`, 20)."""

_TYPES = {field.name: field.type for field in fields(Options)}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f]")
_PATHS = (Path, Path | None, tuple[Path, ...])
_LISTS = (tuple[str, ...], tuple[Path, ...])


def project_settings(path: Path = PROJECT_FILE) -> dict[str, Any]:
    """By the names that Scrapy's settings have. Empty where there is no such file."""
    if not path.exists() and not path.is_symlink():
        return {}
    settings: dict[str, Any] = {}
    for typed, value, is_scrapys in _assignments(read_toml(path), path):
        name = _plain(typed)
        if is_scrapys and not _is_meant_for_webdir(typed):
            setting = name.upper()
        else:
            _check_known(name, path)
            setting, value = PREFIX + name.upper(), _as_text(name, value, path)
        if setting in settings:
            raise WebdirError(f"{path}: {typed} is given twice")
        settings[setting] = value
    try:
        Options.from_settings(settings)
    except WebdirError as error:
        in_its_words = re.sub(rf"{PREFIX}\w+", lambda name: _plain(name[0]), str(error))
        raise WebdirError(f"{path}: {in_its_words}") from error
    return settings


def _assignments(document: dict[str, Any], path: Path) -> list[tuple[str, Any, bool]]:
    """Each key with its value, and whether it stands under `[scrapy]`."""
    assignments = []
    for key, value in document.items():
        if _plain(key) == "format":
            check_format(value, FORMAT, path)
        elif _plain(key) != "scrapy":
            assignments.append((key, value, False))
        elif isinstance(value, dict):
            assignments += [(inner, its_value, True) for inner, its_value in value.items()]
        else:
            raise WebdirError(f"{path}: begin Scrapy's settings with the line [scrapy]")
    return assignments


def _plain(key: str) -> str:
    return re.sub(r"[-\s]", "_", key.strip().upper()).removeprefix(PREFIX).lower()


def _is_meant_for_webdir(key: str) -> bool:
    """A line that is added at the end of the file stands under `[scrapy]`, whatever it is meant for."""
    if _plain(key) in _TYPES or key.upper().startswith(PREFIX):
        return True
    return not key.isupper() and not _is_scrapys(_plain(key)) and bool(did_you_mean(key, list(_TYPES), cutoff=0.8))


def _is_scrapys(name: str) -> bool:
    from scrapy.settings import default_settings  # most commands need not wait for Scrapy

    return hasattr(default_settings, name.upper())


def _check_known(name: str, path: Path) -> None:
    if name not in _TYPES and _is_scrapys(name):
        raise WebdirError(f"{path}: {name.upper()} is a setting of Scrapy's: put it under the line [scrapy]")
    check_keys({name: None}, _TYPES, str(path))


def _as_text(name: str, value: object, path: Path) -> str | list[str]:
    """As on a command line, so that `max_pages = true` is refused and does not count as 1."""
    values = value if isinstance(value, list) else [value]
    takes_list = name == "sites" or _TYPES[name] in _LISTS
    if any(isinstance(item, list | dict) for item in values) or (isinstance(value, list) and not takes_list):
        raise WebdirError(f"{path}: {name} must be {'text or a list of texts' if takes_list else 'a single value'}")
    if isinstance(value, bool) and _TYPES[name] is not bool:
        raise WebdirError(f"{path}: {name} cannot be true or false")
    texts = [str(item).strip() for item in values]
    if _CONTROL_CHARACTER.search("".join(texts)) and (name == "sites" or _TYPES[name] in _PATHS):
        raise WebdirError(f"{path}: {name} has a backslash that TOML takes for an escape: write / in paths")
    return texts if isinstance(value, list) and name != "sites" else ",".join(texts)
