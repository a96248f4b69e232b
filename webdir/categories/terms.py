"""Text to terms: the words that rules speak of."""

import re
import unicodedata
from collections.abc import Iterable
from operator import add

LONGEST_COMPOUND = 3

_ASCII_TERM = re.compile(r"[A-Z]+[a-z]*|[a-z]+")
_ALPHANUMERIC = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_JAPANESE = re.compile("([\u3005\u3041-\u30fa\u30fc\u3400-\u9fff]+)")


def split_terms(text: str) -> list[str]:
    """The runs of letters, cut again where lower case turns to upper, without case or accents.

    >>> split_terms("MailingLists/Über_uns2")
    ['mailing', 'lists', 'uber', 'uns']
    """
    if text.isascii():
        return " ".join(_ASCII_TERM.findall(text)).lower().split()
    terms = []
    for position, run in enumerate(_JAPANESE.split(_without_accents(text))):
        terms += _japanese_terms(run) if position % 2 else _alphabetic_terms(run)
    return terms


def with_compounds(terms: list[str]) -> list[str]:
    """The terms, and each two and three neighbours run together, so that `about-us` meets `aboutus`."""
    if len(terms) < 2:
        return terms
    pairs = list(map(add, terms, terms[1:]))
    return [*terms, *pairs, *map(add, pairs, terms[2:])]


def has_term(texts: Iterable[str], term: str) -> bool:
    """Whether the term or compound is in one of the texts, as a rule would find it."""
    wanted = squeeze(term)
    return any(wanted in with_compounds(split_terms(text)) for text in texts)


def fold(text: str) -> str:
    """Without case or accents."""
    return text.lower() if text.isascii() else _without_accents(text).casefold()


def squeeze(text: str) -> str:
    """Letters and digits alone, folded: one spelling for `About_Us`, `about-us` and `aboutus`."""
    folded = fold(text)
    return folded if folded.isalnum() else "".join(_ALPHANUMERIC.findall(folded))


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def _alphabetic_terms(text: str) -> list[str]:
    spaced = []
    for previous, character in zip(" " + text, text, strict=False):
        if previous.islower() and character.isupper():
            spaced.append(" ")
        # Indic and Thai vowels are marks, not letters, yet stand inside words.
        spaced.append(character if unicodedata.category(character)[0] in "LM" else " ")
    return "".join(spaced).casefold().split()


def _japanese_terms(text: str) -> list[str]:
    from webdir.text.words import japanese_tagger  # Most runs never meet Japanese, and need not load it.

    return [word.surface for word in japanese_tagger()(text)]
