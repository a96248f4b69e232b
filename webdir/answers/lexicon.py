"""The words of a question or a label as terms, so that "notified" matches "Notification" and 通知."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from webdir.answers.knowledge import data_file, listed
from webdir.answers.values.dates import calendar_names
from webdir.answers.values.found import RANGE, any_of
from webdir.text.phrases import phrases_by_language
from webdir.text.words import JAPANESE, japanese_tagger, tidy

STEM_LENGTH = 6
MIN_COMPOUND_LENGTH = 11
"""An unknown word of this length may be a compound, such as "Mitgliedsbeitrag"."""

CONCEPTS = data_file("concepts")
ROLES = {role: frozenset(listed(names)) for role, names in CONCEPTS["roles"].items()}

_TOKEN = re.compile(rf"([{JAPANESE}]+)|\d+(?:st|nd|rd|th)?|[^\W\d_{JAPANESE}]+|[%〒]")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])")
_MONTH = any_of(calendar_names("en", "months"))
_DAY = r"\d\d?(?!\d)(?:st|nd|rd|th)?"
_IN_FIGURES = r"\d+(?:[:/.,-]\d+)+|\d+ ?(?:[年月時分]|日(?![目間券])(?: ?\(.{1,3}\))?|[ap]\.?m\b)"
_WHEN = re.compile(rf"(?=[\djfmasond])(?:{_IN_FIGURES}|\b{_MONTH}\.? {_DAY}|\b{_DAY} {_MONTH})")
"""Days and times, whose numbers are not those of "Day 1" or "2nd round"."""
_ORDINALS = listed(CONCEPTS["roles"]["ordinals"])
_HIRAGANA = re.compile("[ぁ-ゟ]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e)$")
_PLURAL = re.compile(r"(?<=..[^su])s$")
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_WEEK = listed(CONCEPTS["roles"]["week"])


class Term(NamedTuple):
    """A word, or a phrase of the lexicon."""

    spelling: str
    concepts: frozenset[str]


class Terms(NamedTuple):
    """All that a text has, for looking things up."""

    terms: frozenset[Term]
    spellings: frozenset[str]
    concepts: frozenset[str]


@lru_cache(maxsize=1 << 14)
def terms_of(text: str) -> Terms:
    terms = frozenset(filter(None, read_terms(text)))
    concepts = frozenset().union(*(term.concepts for term in terms))
    if not concepts.isdisjoint(_WEEK):
        concepts |= _days_between(text)
    return Terms(terms, frozenset(term.spelling for term in terms), concepts)


def read_terms(text: str) -> Iterator[Term | None]:
    """The terms in their order, with None for each word of grammar."""
    phrases, longest = _phrases()
    words = _words(text)
    stems = tuple(map(_stem, words))
    position = 0
    while position < len(stems):
        length = longest.get(stems[position], 0)
        while length and stems[position : position + length] not in phrases:
            length -= 1
        if length:
            yield phrases[stems[position : position + length]]
            if len(words[position]) >= MIN_COMPOUND_LENGTH:
                yield from _compound_head(words[position])
        elif words[position].isdecimal():
            yield _number(words[position], words[position - 1] if position else "")
        else:
            yield _unlisted(words[position])
            yield from _compound_head(words[position])
        position += length or 1


def _words(text: str) -> list[str]:
    words = []
    for match in _TOKEN.finditer(_WHEN.sub(" ; ", _CAMEL_CASE.sub(" ", tidy(text)).casefold())):
        if match[1]:
            words += [word.surface for word in japanese_tagger()(match[1])]
        else:
            words.append(match[0])
    return words


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """Cutting words short is crude, but it joins "notified" and "notification", and does so in any language."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))
    if word in _whole_words() or word.isdigit():
        return word
    word = _PLURAL.sub("", word)
    return word if word in _whole_words() else _ENDING.sub("", word)[:STEM_LENGTH]


def _number(digits: str, word_before: str) -> Term | None:
    """A small number after a word counts the thing. Any other says nothing of what a value is for."""
    if len(digits) > 2 or not int(digits) or not word_before.isalpha() or _unlisted(word_before) is None:
        return None
    return Term(str(int(digits)), frozenset({_ORDINALS[min(int(digits), len(_ORDINALS)) - 1]}))


@lru_cache(maxsize=1 << 16)
def _unlisted(word: str) -> Term | None:
    is_grammar = word in _function_words() or _HIRAGANA.fullmatch(word) or (len(word) == 1 and word.isascii())
    return None if is_grammar else Term(_stem(word), frozenset())


@lru_cache(maxsize=1 << 16)
def _compound_head(word: str) -> tuple[Term, ...]:
    """The known word that a long one ends in."""
    if len(word) >= MIN_COMPOUND_LENGTH:
        for start in range(4, len(word) - 4):
            if word[start:] in _compound_heads():
                return (_phrases()[0][(_stem(word[start:]),)],)
    return ()


def _days_between(text: str) -> set[str]:
    days: set[str] = set()
    for ends in re.findall(rf"(?=\b(\w+)\.?\s*{RANGE}\s*(\w+))", tidy(text)):
        places = []
        for end in ends:
            for term in filter(None, read_terms(end)):
                places += [_WEEK.index(day) for day in term.concepts if day in _WEEK]
        if len(places) == 2:
            length = (places[1] - places[0]) % len(_WEEK)
            days.update((_WEEK * 2)[places[0] : places[0] + length])
    return days


@cache
def _whole_words() -> frozenset[str]:
    return frozenset(listed(CONCEPTS["whole"]))


@cache
def _function_words() -> frozenset[str]:
    by_language = phrases_by_language("function_words")
    # Longer words of other languages may be English nouns.
    short = {word for words in by_language.values() for word in words if len(word) <= 3}
    return by_language["en"] | by_language["de"] | short | frozenset(listed(CONCEPTS["idle"]))


@cache
def _compound_heads() -> frozenset[str]:
    """The lexicon's German nouns, which it writes with a capital."""
    heads: set[str] = set()
    for words in CONCEPTS["concepts"].values():
        heads.update(word.casefold() for word in listed(words) if word.istitle() and word.isalpha())
    return frozenset(heads)


@cache
def _phrases() -> tuple[dict[tuple[str, ...], Term], dict[str, int]]:
    """Each phrase by its stems, and for each stem the length of the longest phrase that begins with it."""
    concepts: dict[tuple[str, ...], set[str]] = {}
    for concept, words in CONCEPTS["concepts"].items():
        for phrase in listed(words):
            concepts.setdefault(tuple(map(_stem, _words(phrase))), set()).add(concept)
    for phrase, names in CONCEPTS["phrases"].items():
        concepts.setdefault(tuple(map(_stem, _words(phrase))), set()).update(listed(names))
    longest: dict[str, int] = {}
    for stems in concepts:
        longest[stems[0]] = max(len(stems), longest.get(stems[0], 0))
    return {stems: Term(" ".join(stems), frozenset(names)) for stems, names in concepts.items()}, longest
