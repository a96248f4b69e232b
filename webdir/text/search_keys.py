"""How the published site's search compares words.

The browser does the searching, with `assets/matching.js`. That script folds text and cuts it into keys exactly as
this module does, so a change to one needs the same change to the other.
"""

import re
import unicodedata
from collections.abc import Iterable
from itertools import combinations, filterfalse
from operator import add

from webdir.text.phrases import language_file

KEY_LENGTH = 6

_UNSPACED = "\u0e01-\u0e5b\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""Thai, Japanese, Chinese and Korean, in which spaces do not show where a word ends."""
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_SAME_SOUND = dict(zip("ぁぃぅぇぉっゃゅょゎς", "あいうえおつやゆよわσ", strict=True)) | {"ー": ""}


class _Folding(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if "ァ" <= character <= "ヶ":
            character = chr(code - 0x60)
        elif unicodedata.category(character)[0] not in "LMN" and character not in "+#":
            character = " "
        self[code] = _SAME_SOUND.get(character, character)
        return self[code]


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Without the differences that nobody means: case, width, accents, kinds of kana, and punctuation.

    >>> folded("Café-Ｂar"), folded("ソフトウェア") == folded("そふとうえあ")
    ('cafe bar', True)
    """
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return bare.lower().translate(_FOLDING)


def search_keys(texts: Iterable[str]) -> set[str]:
    """The start of each word, and each two neighbouring characters of a script without spaces.

    >>> sorted(search_keys(["Bordeaux研究室"]))
    ['bordea', '研究', '究室']
    """
    tokens = set(" ".join(texts).split())
    # ASCII is folded many times quicker when it stands by itself.
    plain = folded(" ".join(filter(str.isascii, tokens)))
    other = folded(" ".join(filterfalse(str.isascii, tokens)))
    words = plain.split() + _UNSPACED_RUN.sub(" ", other).split()
    keys = {word[:KEY_LENGTH] for word in words if len(word) > 1}
    for run in _UNSPACED_RUN.findall(other):
        keys.update(map(add, run, run[1:]))
    return keys


def shard_of(key: str, shards: int) -> int:
    """By its first two characters, so that all the keys that begin with a part of a word are in one shard."""
    return (ord(key[0]) * 31 + ord(key[1])) % shards


def word_forms(languages: Iterable[str]) -> dict[str, object]:
    """What the browser must know of these languages to find a word by its other forms."""
    english = language_file("en")
    plurals = list(english["plurals"])
    minor_words: set[str] = set()
    for code in sorted({"en", *languages}):
        file = language_file(code)
        if file.get("inflections"):
            plurals += combinations(["", *map(folded, file["inflections"])], 2)
        for kind in ("articles", "linkers", "joiners", "prepositions"):
            minor_words.update(map(folded, file.get(kind, ())))
    return {
        "plurals": plurals,
        "notPlurals": english["not_plurals"],
        "variants": english["variants"],
        "minorWords": sorted(minor_words),
        "particles": "".join(language_file("ja")["particles"]),
    }
