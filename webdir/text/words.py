"""Morphemes and nouns: Japanese through fugashi, other scripts by their word breaks and an English lexicon."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from webdir.text.phrases import shipped_phrases

JAPANESE = "\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
KANA = "\u3041-\u30fa"
HANGUL = "\uac00-\ud7a3"

# Python's \w leaves out combining marks, without which Indic, Thai and Arabic words fall apart.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0971-\u0dff\u0e31-\u0e4e"
_RUN = re.compile(rf"([{JAPANESE}]+)|(?:[^\W_{JAPANESE}]|[{_MARKS}])+")
_KANJI = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
_SPACED_JAPANESE = re.compile(rf"(?<![{JAPANESE}])(?:[{JAPANESE}] +)+[{JAPANESE}](?![{JAPANESE}])")
_JAPANESE_GRAMMAR = frozenset({"助詞", "助動詞", "補助記号", "記号", "空白", "接続詞", "連体詞"})


class Morpheme(NamedTuple):
    start: int
    end: int
    """Where it stands in the text, as `tidy` spells that."""
    lemma: str
    """The dictionary form, in lower case. An English verb keeps its ending: "Releasing" is not "Releases"."""
    is_noun: bool
    is_content: bool
    """False for numbers, particles, articles and other words of grammar."""
    source: str = ""
    """The word that a Japanese loan word comes from: "member" for メンバー."""


def tidy(text: str) -> str:
    """Text in its plain form: no full-width Latin, half-width kana, letter-spaced Japanese or runs of space."""
    if text.isascii():
        return " ".join(text.split())
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    return _SPACED_JAPANESE.sub(lambda spaced: spaced[0].replace(" ", ""), text)


@lru_cache(maxsize=1 << 15)
def morphemes(text: str) -> tuple[Morpheme, ...]:
    """The words of a text in any mix of scripts.

    >>> [morpheme.lemma for morpheme in morphemes("Papersの一覧")]
    ['paper', 'の', '一覧']
    """
    found: list[Morpheme] = []
    for run in _RUN.finditer(tidy(text)):
        if run[1]:
            found += _japanese(run[1], run.start())
        else:
            found.append(Morpheme(run.start(), run.end(), *_word(run[0].casefold())))
    return tuple(found)


def nouns(text: str) -> frozenset[str]:
    return frozenset(morpheme.lemma for morpheme in morphemes(text) if morpheme.is_noun)


@lru_cache(maxsize=1 << 12)
def reading(text: str) -> str:
    """A Japanese text with its kanji in katakana, or nothing for a text without kanji.

    >>> reading("研究室 2"), reading("メンバー")
    ('ケンキュウシツ 2', '')
    """
    if not _KANJI.search(text):
        return ""
    return " ".join(_read_aloud(run[1]) if run[1] else run[0] for run in _RUN.finditer(tidy(text)))


def _read_aloud(run: str) -> str:
    return "".join(word.feature.kana or word.surface for word in japanese_tagger()(run))


@cache
def japanese_tagger() -> Any:
    """The one fugashi tagger. It is told its dictionary, or it would prefer a full UniDic that happens to be there."""
    import fugashi
    import unidic_lite

    # Without -r it reads the settings of the `unidic` package, which has none until its dictionary is downloaded.
    return fugashi.Tagger(f'-r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')


def _japanese(run: str, start: int) -> Iterator[Morpheme]:
    for word in japanese_tagger()(run):
        feature, end = word.feature, start + len(word.surface)
        # UniDic glosses loan words after a hyphen: メンバー-member.
        lemma, _, source = (feature.lemma or word.surface).partition("-")
        is_noun = feature.pos1 == "名詞" and feature.pos2 != "数詞"
        is_content = feature.pos1 not in _JAPANESE_GRAMMAR and feature.pos2 != "数詞" and lemma != "御"
        # The lemma of a name is its reading, which would make different names one.
        lemma = word.surface if feature.pos2 == "固有名詞" else lemma
        yield Morpheme(start, end, lemma, is_noun, is_content, source.lower() if source.isascii() else "")
        start = end


@lru_cache(maxsize=1 << 17)
def _word(word: str) -> tuple[str, bool, bool]:
    """Lemma, and whether it is a noun and a content word. A word that the lexicon lacks is taken for a noun."""
    from lemminflect import getAllLemmas

    if word.isdigit() or word in shipped_phrases("function_words"):
        return word, False, False
    lemmas: dict[str, tuple[str, ...]] = getAllLemmas(word)
    if not lemmas:
        is_plural = word.isascii() and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
        return word[:-1] if is_plural else word, True, True
    return lemmas.get("NOUN", (word,))[0], "NOUN" in lemmas, True
