"""Text to terms: the words that rules speak of."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from operator import add

LONGEST_COMPOUND = 3

# Nearly all URLs are ASCII, for which translating bytes is several times as fast as a regular expression.
_NOT_ALPHANUMERIC = bytes(code for code in range(256) if not bytes([code]).isalnum())
_SPACE_OUT_SYMBOLS = bytes.maketrans(_NOT_ALPHANUMERIC, b" " * len(_NOT_ALPHANUMERIC))
_SPACE_OUT_NON_LETTERS = _SPACE_OUT_SYMBOLS.translate(bytes.maketrans(b"0123456789", b" " * 10))
_CASE_CHANGE = re.compile("[A-Z](?<=[a-z].)")  # with the capital first, since capitals are few
_ALPHANUMERIC = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_JAPANESE = re.compile("([\u3005\u3041-\u30fa\u30fc\u3400-\u9fff]+)")


def split_terms(text: str) -> list[str]:
    """The runs of letters, cut again where lower case turns to upper, without case or accents.

    >>> split_terms("MailingLists/Über_uns2")
    ['mailing', 'lists', 'uber', 'uns']
    """
    if text.isascii():
        if text.isalpha() and text.islower():
            return [text]
        lowered = text if text.islower() else _CASE_CHANGE.sub(_after_a_space, text).lower()
        return lowered.encode().translate(_SPACE_OUT_NON_LETTERS).decode().split()
    terms: list[str] = []
    for position, run in enumerate(_JAPANESE.split(_without_accents(text))):
        is_japanese = position % 2 == 1  # `split` puts what its group matched at the odd positions.
        terms += _japanese_terms(run) if is_japanese else _alphabetic_terms(run)
    return terms


def _after_a_space(match: re.Match[str]) -> str:
    return " " + match[0]


def count_words(text: str) -> int:
    """The words that separators set apart. Changes of case do not count, or a random id would have many words."""
    if text.isascii():
        if text.isalpha():
            return 1
        pieces = text.encode().translate(_SPACE_OUT_SYMBOLS).split()
        return sum(map(bytes.isalpha, pieces))
    return len(split_terms(text))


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
    if text.isascii():
        return text.lower().encode().translate(None, _NOT_ALPHANUMERIC).decode()
    return "".join(_ALPHANUMERIC.findall(fold(text)))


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


@lru_cache(maxsize=1024)
def _japanese_terms(text: str) -> tuple[str, ...]:
    from webdir.text.words import japanese_tagger  # Most runs never meet Japanese, and need not load it.

    return tuple(word.surface for word in japanese_tagger()(text))
