"""Telling what changes by itself from what a visitor relies on. The words are in `noise.toml`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files

from babel.dates import get_day_names, get_month_names

MAX_LETTERS_BESIDE_VALUE = 4
"""A unit or a time zone, as in "1 March AoE"."""

_NAME = re.compile(r"\{([a-z_]+)\}")
_SAME_SIGNS = str.maketrans("‘’“”‐‑–—−〜", "''\"\"-----~")


@dataclass(frozen=True, slots=True)
class Patterns:
    price: re.Pattern[str]
    value: re.Pattern[str]
    deadline: re.Pattern[str]
    cue: re.Pattern[str]
    noise: re.Pattern[str]
    stamp: re.Pattern[str]
    counter_label: re.Pattern[str]
    rotating: re.Pattern[str]


@cache
def patterns() -> Patterns:
    data = tomllib.loads(files(__package__).joinpath("noise.toml").read_text(encoding="utf-8"))
    months, weekdays = {"sept"}, set[str]()
    for language in data["languages"]:
        months.update(get_month_names("wide", locale=language).values())
        months.update(get_month_names("abbreviated", locale=language).values())
        weekdays.update(get_day_names("wide", locale=language).values())
    written = {"month": _any_word(months), "weekday": _any_word(weekdays)}
    for name, alternatives in data["patterns"].items():
        written[name] = _NAME.sub(lambda found: written[found[1]], f"(?:{'|'.join(alternatives)})")
    return Patterns(*(re.compile(written[field.name], re.IGNORECASE) for field in fields(Patterns)))


def _any_word(words: set[str]) -> str:
    spellings = sorted({word.lower().rstrip(".") for word in words}, key=lambda word: (-len(word), word))
    return rf"(?:{'|'.join(map(re.escape, spellings))})\b"


def normalised(text: str) -> str:
    """Without the differences of case, width, spacing and typography."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SAME_SIGNS).casefold().split())


def steady(text: str) -> str:
    """The normalised text without its counters and time stamps.

    >>> steady("Fee: $200 (last updated 3 May 2027)")
    'fee: $200 ()'
    """
    text = patterns().noise.sub("", normalised(text))
    return text if patterns().deadline.search(text) else patterns().stamp.sub("", text)


def has_value(text: str) -> bool:
    """Whether it has a price, a date, a weekday or a time."""
    return bool(patterns().value.search(text))


def has_cue(text: str) -> bool:
    """Whether it speaks of a fee, a deadline, a time or a place."""
    return bool(patterns().cue.search(text))


def is_bare_value(text: str) -> bool:
    """Whether it is a value or a number that says nothing of what it stands for."""
    rest, values = patterns().value.subn("", text)
    if not values and not any(map(str.isdigit, text)):
        return False
    # One character of Japanese or Chinese says as much as several letters.
    letters = sum(1 if letter < "\u3000" else 3 for letter in rest if letter.isalpha())
    return letters <= (MAX_LETTERS_BESIDE_VALUE if values else MAX_LETTERS_BESIDE_VALUE - 1)
