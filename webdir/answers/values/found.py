"""A value in a text, and what the finders of all types share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from webdir.answers.knowledge import data_file, listed

NOTATION = data_file("notation")
LETTER = "[A-Za-zÀ-ɏЀ-ӿ]"
"""Of a script that has spaces between its words."""
DIGIT = re.compile("[0-9]")

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "￥￡　\xa0\u202f\u2009", "¥£    "
)


class Part(Enum):
    WHOLE = auto()
    START = auto()
    END = auto()


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    """Where it stands in the text. Both ends of a range have the place of the whole range."""
    value: str
    part: Part = Part.WHOLE
    currency: str = ""
    is_inferred: bool = False
    """Whether something was supplied that the text does not say: a date's year, or that a number is a price."""


@dataclass(frozen=True, slots=True)
class Conventions:
    """What a page takes for granted when it writes a value."""

    language: str = "en"
    country: str = ""
    """The last part of its host's name."""
    around: date | None = None
    """A day near those that it writes without a year."""
    is_day_first: bool | None = None
    """How it means 3/4, if that is known."""
    currency: str | None = None
    """Where bare numbers are prices, as in a table of fees: their currency, or "" if it is not named."""


def same_width(text: str) -> str:
    """The text without full-width Latin or special spaces. Each character stays in its place."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def any_of(words: str | Iterable[str]) -> str:
    """A pattern for any of the words, which does not match inside a longer word."""
    patterns = []
    for word in sorted(listed(words) if isinstance(words, str) else words, key=lambda word: (-len(word), word)):
        patterns.append(re.escape(word) + (f"(?!{LETTER})" if re.match(LETTER, word[-1]) else ""))
    return f"(?:{'|'.join(patterns)})"


def overlaps(start: int, end: int, others: Iterable[Found]) -> bool:
    return any(other.start < end and start < other.end for other in others)


RANGE = any_of(NOTATION["range"])
