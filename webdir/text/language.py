"""The language of a page that declares none, or the wrong one."""

import re

from webdir.text.phrases import phrases_by_language

SAMPLE_LENGTH = 400

# Kanji alone may be Chinese or a Japanese list of names; the caller knows the site.
HAN = "han"
_SCRIPTS = [
    ("ja", re.compile("[\u3041-\u30fa]")),
    ("ko", re.compile("[\uac00-\ud7a3]")),
    (HAN, re.compile("[\u4e00-\u9fff]")),
]


def language(text: str, declared: str = "") -> str:
    """A language code, or `HAN`. The script overrules a declaration, since themes ship with one that nobody changes.

    >>> language("Wir freuen uns auf die Tagung und das Programm")
    'de'
    """
    sample, declared = text[:SAMPLE_LENGTH], declared.partition("-")[0]
    if not sample.isascii():
        for code, script in _SCRIPTS:
            if len(script.findall(sample)) * 20 > len(sample):
                return declared if code == HAN and declared in ("ja", "zh", "ko") else code
    if declared and not (declared in ("ja", "zh", "ko") and len(sample) > 100 and text.isascii()):
        return declared
    words = sample.lower().split()
    grammars = phrases_by_language("function_words")
    return max(grammars, key=lambda code: sum(word in grammars[code] for word in words))
