"""A label as a set of terms, spelled so that its variants compare equal."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from webdir.text.grammar import MIN_STEM, grammar_of
from webdir.text.words import morphemes, tidy

MIN_COMPOUND_HEAD = 5

_JOINING_MARK = re.compile(r"[&+/,、・|]")


class Terms(NamedTuple):
    words: tuple[str, ...]
    """In order, without numbers and articles."""
    minor: frozenset[str]
    """Those of them that say little: words of grammar, fillers, and asides in brackets."""
    joint: int = 0
    """Where it joins several things, as "Venue & Hotels" does, the number of words before the last of them."""
    heads: tuple[str, ...] = ()
    """The words by how likely each is what the label is about: "history" in "Brief History of the Lab"."""


@lru_cache(maxsize=1 << 15)
def terms(label: str, language: str) -> Terms:
    """`language` is that of the label's site."""
    grammar, plain = grammar_of(language), tidy(label)
    words: list[str] = []
    minor, joint, end = set(), 0, 0
    phrases: list[list[str]] = [[]]
    for morpheme in grammar.split(label):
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
            is_aside = plain.rfind("(", 1, end) > plain.rfind(")", 0, end)
            if not morpheme.is_content or word in grammar.fillers or is_aside:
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


@lru_cache(maxsize=1 << 14)
def sources(label: str) -> tuple[str, ...]:
    """The terms from which the label's loan words come."""
    if label.isascii():
        return ()
    loans = (morpheme.source for morpheme in morphemes(label) if morpheme.source)
    return tuple(word for source in loans for word in terms(source, "en").words)
