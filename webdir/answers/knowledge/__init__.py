"""What the search for answers knows of languages, in the data files beside this module."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale, UnknownLocaleError


@cache
def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def listed(text: str) -> list[str]:
    """The files write a list of words as one text with commas, which is easier to read."""
    return [" ".join(word.split()) for word in text.split(",") if word.strip()]


@cache
def locale_of(language: str) -> Locale:
    try:
        return Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return Locale("en")
