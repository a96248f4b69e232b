"""What a language's file says of how its labels are split, spelled and put together."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from webdir.text.phrases import language_file
from webdir.text.words import HANGUL, JAPANESE, Morpheme, morphemes, tidy

MIN_STEM = 4

_LISTS = ("joiners", "articles", "linkers", "prepositions", "fillers")
_SYLLABLE = re.compile(f"[{JAPANESE}{HANGUL}]")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


class Grammar:
    """That of one language, and of the English and Japanese that turn up on sites in any other."""

    def __init__(self, language: str) -> None:
        own, *_ = files = [language_file(code) for code in (language, "en", "ja")]
        self.has_head_first: bool = own.get("head_first", False)
        self._spellings = [(re.compile(old), new) for file in files for old, new in file.get("spellings", {}).items()]
        self._inflection = re.compile(rf"(?<=.{{{MIN_STEM}}})(?:{'|'.join(own.get('inflections', ()))})$")
        # No tokenizer here splits Chinese or Korean alike in every context, but their characters carry meaning.
        listed = sorted((word for kind in _LISTS for word in own.get(kind, ())), key=len, reverse=True)
        self._characters = own.get("by_characters") and re.compile("|".join([*listed, _SYLLABLE.pattern]))
        self.spelled = lru_cache(maxsize=1 << 17)(self._spelled)
        self.joiners, self.articles, self.linkers, self.prepositions, self.fillers = (
            {self.spelled(form) for file in files for word in file.get(kind, ()) for form in _forms(word)}
            for kind in _LISTS
        )

    def split(self, label: str) -> Iterable[Morpheme]:
        if not self._characters:
            return morphemes(label)
        plain = tidy(label)
        others = (one for one in morphemes(label) if not _SYLLABLE.match(plain, one.start))
        found = (
            Morpheme(*one.span(), one[0], is_noun=True, is_content=True) for one in self._characters.finditer(plain)
        )
        return sorted([*others, *found])

    def _spelled(self, word: str) -> str:
        if not word.isascii():
            word = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))
        for old, new in self._spellings:
            word = old.sub(new, word)
        return self._inflection.sub("", word, count=1)


grammar_of = cache(Grammar)


def _forms(word: str) -> list[str]:
    """As listed, and as it is read in a label."""
    return [word, *(read.lemma for read in morphemes(word) if word.isascii() and read.end - read.start == len(word))]
