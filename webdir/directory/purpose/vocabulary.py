"""Vocabulary files: the purposes that pages have, what sites call them, and where they usually belong."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import networkx as nx

from webdir.errors import WebdirError
from webdir.helpers.toml_tables import check_format, check_keys, strings
from webdir.helpers.user_files import read_toml

FORMAT = 1
EVERY_SITE = ""
"""The kind of a file that names none."""
ANY_LANGUAGE = ""
"""The language of a name that is given as plain text."""
USUAL_KIND, NEAR_TIE = 0.5, 0.8
"""A kind overrules what is said of every site if it fits the sites that well, and nearly as well as the best."""

_FOLDER = files(__package__).joinpath("vocabularies")
_KEY = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LANGUAGE = re.compile(r"[a-z]{2,3}")


@dataclass(frozen=True, slots=True)
class Statement:
    """What one file says of one purpose."""

    key: str
    kind: str
    names: dict[str, str]
    synonyms: dict[str, tuple[str, ...]]
    cues: tuple[str, ...]
    parent: str | None
    """Empty for a top folder, and None where the file does not say."""
    is_kind_of_parent: bool
    is_off: bool
    is_shipped: bool


@dataclass(frozen=True, slots=True)
class Purpose:
    key: str
    names: dict[str, str]
    synonyms: tuple[tuple[str, str], ...] = ()
    """Each after its language."""
    cues: tuple[str, ...] = ()
    """Words in the text of such a page, in lower case."""
    parent: str = ""
    is_kind_of_parent: bool = False
    """Then its page can answer for a site that has none for the parent: "Faculty" for "People"."""
    is_named_by_user: bool = False
    is_expected: bool = False
    """Every site may have it, or the kind that these sites are of."""

    def plain_phrases(self, language: str = "") -> list[str]:
        """Its names, and the phrases that are neither vague nor open, in one language or in all."""
        texts = {}
        for code, text in (*self.names.items(), *self.synonyms):
            if language in ("", code) and not text.endswith(("?", "*")):
                texts[text.casefold()] = text
        return list(texts.values())


class Vocabulary:
    def __init__(
        self, *, shipped: bool = True, extra_files: Iterable[Traversable] = (), without_kinds: Collection[str] = ()
    ) -> None:
        """`without_kinds` serves to train and measure the scorer on kinds of site that the vocabulary lacks."""
        self._is_shipped, self._without_kinds = shipped, without_kinds
        self.statements = self._shipped_in("")
        extra = {path: list(_read(path, is_shipped=False)) for path in extra_files}
        self.statements += [statement for stated in extra.values() for statement in stated]
        for path, stated in extra.items():
            _check_references(path, stated, self.statements)

    def for_languages(self, languages: Collection[str]) -> "Vocabulary":
        """With the shipped phrases of these further languages. Those of the rest would only add false friends."""
        wider = copy(self)
        codes = sorted(folder.name for folder in _FOLDER.iterdir() if folder.name in languages)
        wider.statements = self.statements + [statement for code in codes for statement in self._shipped_in(code)]
        return wider

    def english_names(self) -> list[str]:
        return sorted({statement.names["en"] for statement in self.statements if "en" in statement.names})

    def _shipped_in(self, language: str) -> list[Statement]:
        shipped = _shipped(language) if self._is_shipped else []
        return [statement for statement in shipped if statement.kind not in self._without_kinds]

    def purposes(self, kinds: Mapping[str, float]) -> dict[str, Purpose]:
        """Each purpose as it is for sites of these kinds: a user's word first, then that of the kind that fits best."""

        best = max([USUAL_KIND, *kinds.values()])
        general = max(USUAL_KIND, best * NEAR_TIE)

        def authority(statement: Statement) -> tuple[bool, float]:
            return not statement.is_shipped, kinds.get(statement.kind, 0) if statement.kind else general

        def applies(statement: Statement) -> bool:
            return authority(statement) >= (False, USUAL_KIND)

        def switches_off(statement: Statement) -> bool:
            return statement.is_off and authority(statement) >= (False, best)

        by_key: dict[str, list[Statement]] = {}
        for statement in sorted(self.statements, key=authority):
            by_key.setdefault(statement.key, []).append(statement)
        on = {key: stated for key, stated in by_key.items() if not any(map(switches_off, stated))}
        purposes = {}
        for key, stated in on.items():
            placed = next((one for one in reversed(stated) if one.parent is not None), stated[-1])
            synonyms = []
            for statement in filter(applies, stated):
                for language, texts in statement.synonyms.items():
                    synonyms += [(language, text) for text in texts]
            purposes[key] = Purpose(
                key,
                names={language: name for one in stated for language, name in one.names.items()},
                synonyms=tuple(synonyms),
                cues=tuple(dict.fromkeys(cue.casefold() for one in stated if applies(one) for cue in one.cues)),
                parent=placed.parent if placed.parent and placed.parent in on else "",
                is_kind_of_parent=placed.is_kind_of_parent,
                is_named_by_user=any(one.names and not one.is_shipped for one in stated),
                is_expected=any(map(applies, stated)),
            )
        return purposes


@cache
def _shipped(language: str = "") -> list[Statement]:
    """English and Japanese are in the top folder, and each further language in one of its own."""
    folder = _FOLDER.joinpath(language)
    paths = sorted((path for path in folder.iterdir() if path.name.endswith(".toml")), key=str)
    return [statement for path in paths for statement in _read(path, is_shipped=True)]


def _read(path: Traversable, *, is_shipped: bool) -> Iterator[Statement]:
    document = read_toml(path)
    check_keys(document, ("format", "kind", "purpose"), str(path))
    check_format(document.get("format", FORMAT), FORMAT, path)
    kind, tables = document.get("kind", EVERY_SITE), document.get("purpose", {})
    if not isinstance(kind, str):
        raise WebdirError(f"{path}: kind must be text, not {kind!r}")
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise WebdirError(f"{path}: begin each purpose with a line such as [purpose.opening-hours]")
    for key, table in tables.items():
        yield _statement(key, table, kind, is_shipped, f"{path}, purpose {key!r}")


def _statement(key: str, table: dict[str, Any], kind: str, is_shipped: bool, where: str) -> Statement:
    if not _KEY.fullmatch(key):
        raise WebdirError(f"{where}: a key is lower-case ASCII letters, digits and hyphens")
    languages = [name for name in table if _LANGUAGE.fullmatch(name) and name != "off"]
    check_keys(table, ("name", "parent", "kind_of", "cues", "off", "en", "ja", *languages), where)
    names = table.get("name", {})
    names = {ANY_LANGUAGE: names} if isinstance(names, str) else names
    if not isinstance(names, dict) or not all(isinstance(name, str) and name.strip() for name in names.values()):
        raise WebdirError(f'{where}: write name = "Text", or name = {{ en = "Text", ja = "..." }}')
    parent = table.get("kind_of", table.get("parent"))
    if ("kind_of" in table and "parent" in table) or not isinstance(parent, str | None):
        raise WebdirError(f"{where}: give one key of a purpose, as either parent or kind_of")
    if not isinstance(is_off := table.get("off", False), bool):
        raise WebdirError(f"{where}: off must be true or false, not {is_off!r}")
    synonyms = {language: strings(table, language, where) for language in languages}
    return Statement(
        key, kind, names, synonyms, strings(table, "cues", where), parent, "kind_of" in table, is_off, is_shipped
    )


def _check_references(path: Traversable, stated: list[Statement], everything: list[Statement]) -> None:
    named = {statement.key for statement in everything if statement.names}
    for statement in stated:
        where = f"{path}, purpose {statement.key!r}"
        if statement.key not in named:
            raise WebdirError(f"{where}: no vocabulary has this purpose, so it needs a name")
        if statement.parent and statement.parent not in named:
            raise WebdirError(f"{where}: no vocabulary has its parent, {statement.parent!r}")
    parents = nx.DiGraph((statement.key, statement.parent) for statement in stated if statement.parent)
    if cycle := next(nx.simple_cycles(parents), None):
        raise WebdirError(f"{path}: purposes are each other's parents: {', '.join(sorted(cycle))}")
