"""What a visitor wants to see of a page, by what its folder is about. `cues.toml` has the words and patterns."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from webdir.directory.model import Folder
from webdir.text.words import HANGUL, JAPANESE

WIDE_RUN = re.compile(f"[{JAPANESE}{HANGUL}]+")


@dataclass(frozen=True, slots=True)
class Cue:
    subject: re.Pattern[str]
    """Finds the words by which a folder or a heading says that it is about such values."""
    value: re.Pattern[str]
    bare_cell: re.Pattern[str] | None
    """What else counts as a value in a table that is about the subject."""
    is_required: bool
    """Whether a passage without such a value is of no use to the folder."""


def cue_of(folder: Folder) -> Cue | None:
    """By the folder's name, or else by a third of its synonyms, which still tell when an editor has renamed it."""
    for names in ([folder.name], folder.synonyms):
        for cue in _cues():
            fitting = sum(bool(cue.subject.search(name)) for name in names)
            if names and 3 * fitting >= len(names):
                return cue
    return None


@cache
def _cues() -> list[Cue]:
    tables = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
    cues = []
    for table in tables.values():
        subject = _any_of(word if WIDE_RUN.match(word) else rf"\b{word}\b" for word in table["folders"])
        bare_cell = _any_of(table["cells"]) if "cells" in table else None
        cues.append(Cue(subject, _any_of(table["lines"]), bare_cell, table.get("required", False)))
    return cues


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)
