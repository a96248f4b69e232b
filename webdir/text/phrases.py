"""The word lists of `languages/`, above all stop phrases: link texts such as "next" that do not describe a page."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

MAX_NOTICE_LENGTH = 1000
NOTICE_OPENING = 200
MAX_LANGUAGE_NAME_LENGTH = 40

_NOT_A_WORD = re.compile(r"[\W_]+")


@lru_cache(maxsize=1 << 15)
def bare(text: str) -> str:
    """The letters and digits of a text, so that "Read more »" and "READ MORE…" compare equal."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


@cache
def _languages() -> dict[str, dict[str, Any]]:
    """English comes first, as the language to assume where nothing speaks for another."""
    paths = {path.name.removesuffix(".toml"): path for path in files("webdir.text").joinpath("languages").iterdir()}
    return {code: tomllib.loads(paths[code].read_text(encoding="utf-8")) for code in ("en", *sorted(paths))}


def language_file(code: str) -> dict[str, Any]:
    """What `languages/` says of a language, which for most is nothing."""
    return _languages().get(code, {})


@cache
def phrases_by_language(kind: str) -> dict[str, frozenset[str]]:
    return {code: frozenset(map(bare, lists.get(kind, ()))) for code, lists in _languages().items()}


@cache
def shipped_phrases(kind: str) -> frozenset[str]:
    """One of the lists in `languages/`, in every language."""
    return frozenset().union(*phrases_by_language(kind).values())


def without_greeting(title: str) -> str:
    """A site's name from its start page's title: "Welcome to the Museum" is "Museum"."""
    for lists in _languages().values():
        for greeting in map(re.escape, lists.get("greetings", ())):
            title = re.sub(rf"^{greeting}\s+(?=.)|(?<=\S)\s*{greeting}\W*$", "", title, flags=re.IGNORECASE)
    return title


def names_a_language(text: str) -> bool:
    """Whether it is the label of a language switch, which may give the name in two languages.

    >>> [names_a_language(text) for text in ("Deutsch (German)", "German", "Rules (English)", "English (BA)")]
    [True, False, False, False]
    """
    if len(text) > MAX_LANGUAGE_NAME_LENGTH:
        return False
    name, _, gloss = text.replace("（", "(").partition("(")
    names = {bare(name), bare(gloss)} - {""}
    others = names - shipped_phrases("languages")
    # By itself, a name such as "German" is as likely that of a course.
    return others != names and all(other in _english_language_names() for other in others)


@cache
def _english_language_names() -> frozenset[str]:
    from babel import Locale

    return frozenset(map(bare, Locale("en").languages.values()))


def is_removal_notice(text: str) -> bool:
    """Whether a page's text only says that the page is gone.

    >>> is_removal_notice("At its author's wish, this page has been removed.")
    True
    """
    if len(text) > MAX_NOTICE_LENGTH:
        return False
    opening = bare(text[:NOTICE_OPENING])
    return any(notice in opening for notice in shipped_phrases("removal_notices"))


def folder_for_the_rest(language: str) -> str:
    return str((language_file(language) or language_file("en"))["the_rest"][0])


@dataclass(frozen=True, slots=True)
class StopPhrases:
    stop: frozenset[str]
    home: frozenset[str]

    @classmethod
    def load(cls, extra: Iterable[str] = ()) -> "StopPhrases":
        return cls(shipped_phrases("stop") | {bare(phrase) for phrase in extra}, shipped_phrases("home"))

    def drops(self, text: str, *, to_start_page: bool = False) -> bool:
        """Whether the text says nothing of its target. "Home" and "Top" do say something of a site's start page."""
        letters = bare(text)
        return not letters or letters in self.stop or (letters in self.home and not to_start_page)
