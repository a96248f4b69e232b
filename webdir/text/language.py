"""The language of a page that declares none, or the wrong one."""

import re
from functools import lru_cache

from webdir.text.phrases import phrases_by_language
from webdir.text.words import HANGUL, KANA

SAMPLE_LENGTH = 400
MIN_FUNCTION_WORDS, MIN_FUNCTION_SHARE = 4, 0.12
"""Prose has more of its language's words of grammar than this; a related language or a list of names has fewer."""

# Kanji alone may be Chinese or a Japanese list of names; the caller knows the site.
HAN = "han"
_SCRIPTS = [
    ("ja", re.compile(f"[{KANA}]+")),
    ("ko", re.compile(f"[{HANGUL}]+")),
    (HAN, re.compile("[\u4e00-\u9fff]+")),
]


def language(text: str, declared: str = "") -> str:
    """A language code, or `HAN`. The text overrules a declaration of English, since themes ship with one.

    >>> language("Wir freuen uns auf die Tagung und das Programm", "en-us")
    'de'
    """
    shown = evident_language(text)
    declared = declared.partition("-")[0]
    if declared in ("ja", "zh", "ko"):
        if shown in ("ja", "ko") or (len(text) > 100 and text.isascii()):
            return shown or "en"
        return declared
    if declared in ("", "en") or shown in ("ja", "ko", HAN):
        return shown or "en"
    return declared


@lru_cache(maxsize=1 << 12)  # a site's pages are asked about again and again
def evident_language(text: str) -> str:
    """The language that the script or the words of grammar show, or nothing."""
    sample = text[:SAMPLE_LENGTH]
    if not sample.isascii():
        for code, script in _SCRIPTS:
            if sum(map(len, script.findall(sample))) * 20 > len(sample):
                return code
    words = sample.lower().split()
    # Each word counts once, since "de" and "a" are frequent in many languages.
    distinct = set(words)
    found = {code: known & distinct for code, known in phrases_by_language("function_words").items()}
    best = max(found, key=lambda code: len(found[code]))
    if len(found[best]) < MIN_FUNCTION_WORDS:
        return ""
    return best if sum(word in found[best] for word in words) >= MIN_FUNCTION_SHARE * len(words) else ""
