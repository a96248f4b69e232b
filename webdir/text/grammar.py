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
    """One language's rules, together with those of English and Japanese, which turn up on sites in any language."""

    def __init__(self, language: str) -> None:
        own = language_file(language)
        self._files = [own, language_file("en"), language_file("ja")]
        self.has_head_first: bool = own.get("head_first", False)
        self._spellings = []
        for file in self._files:
            for old, new in file.get("spellings", {}).items():
                self._spellings.append((re.compile(old), new))
        endings = "|".join(own.get("inflections", ()))
        self._inflection = re.compile(rf"(?<=.{{{MIN_STEM}}})(?:{endings})$")
        # No tokenizer here splits Chinese or Korean alike in every context, but their characters carry meaning.
        self._characters = None
        if own.get("by_characters"):
            listed = [word for kind in _LISTS for word in own.get(kind, ())]
            self._characters = re.compile("|".join([*sorted(listed, key=len, reverse=True), _SYLLABLE.pattern]))
        self.spelled = lru_cache(maxsize=1 << 17)(self._spelled)
        self.joiners = self._words("joiners")
        self.articles = self._words("articles")
        self.linkers = self._words("linkers")
        self.prepositions = self._words("prepositions")
        self.fillers = self._words("fillers")

    def split(self, label: str) -> Iterable[Morpheme]:
        if not self._characters:
            return morphemes(label)
        plain = tidy(label)
        found = [morpheme for morpheme in morphemes(label) if not _SYLLABLE.match(plain, morpheme.start)]
        for match in self._characters.finditer(plain):
            found.append(Morpheme(*match.span(), match[0], is_noun=True, is_content=True))
        return sorted(found)

    def _words(self, kind: str) -> set[str]:
        """One of the files' lists, spelled as the words of a label are."""
        words: set[str] = set()
        for file in self._files:
            for word in file.get(kind, ()):
                words.update(map(self.spelled, _forms(word)))
        return words

    def _spelled(self, word: str) -> str:
        if not word.isascii():
            word = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))
        for old, new in self._spellings:
            word = old.sub(new, word)
        return self._inflection.sub("", word, count=1)


grammar_of = cache(Grammar)


def _forms(word: str) -> list[str]:
    """The word as it is listed, and its lemma, which is what a label is read as."""
    if not word.isascii():
        return [word]
    return [word, *(read.lemma for read in morphemes(word) if read.end - read.start == len(word))]
