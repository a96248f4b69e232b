"""A label as a set of terms, spelled so that its variants compare equal."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from webdir.text.phrases import shipped_phrases
from webdir.text.words import morphemes, tidy

_JOINING_MARK = re.compile(r"[&+/,、・|]")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
# British endings, and the long vowel that Japanese loan words may or may not end in.
_ENDINGS = {"isation": "ization", "ise": "ize", "iser": "izer", "ising": "izing", "mme": "m", "tre": "ter", "our": "or"}
_ENDINGS |= {"ogue": "og", "ence": "ense", "ー": ""}
_ENDING = re.compile(rf"(?<=...)(?:{'|'.join(_ENDINGS)})$")


class Terms(NamedTuple):
    words: tuple[str, ...]
    """In order, without numbers and articles."""
    minor: frozenset[str]
    """Those of them that say little: words of grammar and fillers."""
    is_compound: bool
    """Whether it joins several things, as "Venue & Hotels" does."""


@lru_cache(maxsize=1 << 17)
def terms(label: str) -> Terms:
    words, minor = [], set()
    is_compound = bool(_JOINING_MARK.search(tidy(label)))
    for morpheme in morphemes(label):
        word = _spelled(morpheme.lemma)
        if word in _listed("joiners"):
            is_compound = True
        elif word not in _listed("articles") and not word.isdigit():
            words.append(word)
            if not morpheme.is_content or word in _listed("fillers"):
                minor.add(word)
    return Terms(tuple(dict.fromkeys(words)), frozenset(minor), is_compound)


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(map(_spelled, shipped_phrases(kind)))


@lru_cache(maxsize=1 << 17)
def _spelled(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))
    return _ENDING.sub(lambda ending: _ENDINGS[ending[0]], word)
