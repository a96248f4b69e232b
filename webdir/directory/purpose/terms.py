"""A label as a set of terms, spelled so that its variants compare equal."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from webdir.text.phrases import language_file
from webdir.text.words import morphemes, tidy

MIN_STEM = 4
MIN_COMPOUND_HEAD = 5

_JOINING_MARK = re.compile(r"[&+/,、・|]")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


class Terms(NamedTuple):
    words: tuple[str, ...]
    """In order, without numbers and articles."""
    minor: frozenset[str]
    """Those of them that say little: words of grammar and fillers."""
    joint: int = 0
    """Where it joins several things, as "Venue & Hotels" does, the number of words before the last of them."""
    heads: tuple[str, ...] = ()
    """The words by how likely each is what the label is about: "history" in "Brief History of the Lab"."""


class _Grammar:
    """That of one language, and of the English and Japanese that turn up on sites in any other."""

    def __init__(self, language: str) -> None:
        own, *_ = files = [language_file(code) for code in (language, "en", "ja")]
        self.has_head_first: bool = own.get("head_first", False)
        self._spellings = [(re.compile(old), new) for file in files for old, new in file.get("spellings", {}).items()]
        self._inflection = re.compile(rf"(?<=.{{{MIN_STEM}}})(?:{'|'.join(own.get('inflections', ()))})$")
        self.spelled = lru_cache(maxsize=1 << 17)(self._spelled)
        self.joiners, self.articles, self.linkers, self.prepositions, self.fillers = (
            {self.spelled(form) for file in files for word in file.get(kind, ()) for form in _forms(word)}
            for kind in ("joiners", "articles", "linkers", "prepositions", "fillers")
        )

    def _spelled(self, word: str) -> str:
        if not word.isascii():
            word = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))
        for old, new in self._spellings:
            word = old.sub(new, word)
        return self._inflection.sub("", word, count=1)


_grammar = cache(_Grammar)


def _forms(word: str) -> list[str]:
    """As listed, and as it is read in a label."""
    return [word, *(read.lemma for read in morphemes(word) if word.isascii() and read.end - read.start == len(word))]


@lru_cache(maxsize=1 << 17)
def terms(label: str, language: str) -> Terms:
    """`language` is that of the label's site."""
    grammar, plain = _grammar(language), tidy(label)
    words: list[str] = []
    minor, joint, end = set(), 0, 0
    phrases: list[list[str]] = [[]]
    for morpheme in morphemes(label):
        word = grammar.spelled(morpheme.lemma)
        if word in grammar.joiners or _JOINING_MARK.search(plain, end, morpheme.start):
            joint = len(words)
        end = morpheme.end
        if word in grammar.linkers or word in grammar.prepositions:
            phrases.append([])
        is_silent = word in grammar.joiners or word in grammar.articles or (words and word in grammar.linkers)
        if not is_silent and not word.isdigit() and word not in words:
            words.append(word)
            phrases[-1].append(word)
            if not morpheme.is_content or word in grammar.fillers:
                minor.add(word)
    heads = tuple(word for phrase in phrases for word in (phrase if grammar.has_head_first else reversed(phrase)))
    return Terms(tuple(words), frozenset(minor), joint if joint < len(words) else 0, heads)


def split_compounds(label: Terms, known: Collection[str]) -> Terms:
    """Split each unknown word that ends in a known one: a "Vereinsgeschichte" is a "Geschichte"."""
    if not known:
        return label
    parts = {word: _parts(word, known) for word in label.words}
    return Terms(
        tuple(dict.fromkeys(part for word in label.words for part in parts[word])),
        label.minor,
        len({part for word in label.words[: label.joint] for part in parts[word]}),
        tuple(parts[word][-1] for word in label.heads),
    )


def _parts(word: str, known: Collection[str]) -> tuple[str, ...]:
    cuts = () if word in known else range(MIN_STEM, len(word) - MIN_COMPOUND_HEAD + 1)
    if not (cut := next((cut for cut in cuts if word[cut:] in known), 0)):
        return (word,)
    # A letter or two may link the parts, as the "s" does above.
    return next((word[:end] for end in (cut, cut - 1, cut - 2) if word[:end] in known), word[:cut]), word[cut:]


@lru_cache(maxsize=1 << 17)
def sources(label: str) -> tuple[str, ...]:
    """The terms from which the label's loan words come."""
    loans = (morpheme.source for morpheme in morphemes(label) if morpheme.source)
    return tuple(word for source in loans for word in terms(source, "en").words)
