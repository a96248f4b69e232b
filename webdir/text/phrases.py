"""Stop phrases: anchor texts that say where a link lies, not what it leads to."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

_NOT_A_WORD = re.compile(r"[\W_]+")


@lru_cache(maxsize=1 << 17)
def bare(text: str) -> str:
    """The letters and digits of a text, so that "Read more »" and "READ MORE…" compare equal."""
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


@cache
def shipped_phrases(kind: str) -> frozenset[str]:
    """One list of `phrases.toml`, in every language."""
    languages = tomllib.loads(files("webdir.text").joinpath("phrases.toml").read_text(encoding="utf-8"))
    return frozenset(bare(phrase) for lists in languages.values() for phrase in lists.get(kind, ()))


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
