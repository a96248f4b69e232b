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
    joint: int = 0
    """Where it joins several things, as "Venue & Hotels" does, the number of words before the last of them."""


@lru_cache(maxsize=1 << 17)
def terms(label: str) -> Terms:
    words: list[str] = []
    minor, joint, end, plain = set(), 0, 0, tidy(label)
    for morpheme in morphemes(label):
        word = _spelled(morpheme.lemma)
        if word in _listed("joiners") or _JOINING_MARK.search(plain, end, morpheme.start):
            joint = len(words)
        end = morpheme.end
        is_silent = word in _listed("joiners") or word in _listed("articles") or (words and word in _listed("linkers"))
        if not is_silent and not word.isdigit() and word not in words:
            words.append(word)
            if not morpheme.is_content or word in _listed("fillers"):
                minor.add(word)
    return Terms(tuple(words), frozenset(minor), joint if joint < len(words) else 0)


@lru_cache(maxsize=1 << 17)
def sources(label: str) -> tuple[str, ...]:
    """The terms from which the label's loan words come."""
    return tuple(word for morpheme in morphemes(label) if morpheme.source for word in terms(morpheme.source).words)


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(map(_spelled, shipped_phrases(kind)))


@lru_cache(maxsize=1 << 17)
def _spelled(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))
    return _ENDING.sub(lambda ending: _ENDINGS[ending[0]], word)
