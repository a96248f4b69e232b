"""Days and ranges of days, as YYYY-MM-DD.

Parsers of dates guess a missing year and read "March 19-23" as one day. So the notations are matched here, with CLDR's
names for months and weekdays, and a date whose year or order cannot be settled is left out.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from babel import Locale

from webdir.answers.knowledge import listed, locale_of
from webdir.answers.values.found import DIGIT, LETTER, NOTATION, RANGE, Conventions, Found, Part, any_of, overlaps
from webdir.page.content import Text

MAX_RANGE_DAYS = 370

_WORDS = NOTATION["date"]
_AND = any_of(NOTATION["and"])
_YEAR = r"(?:1[6-9]|20)\d\d"
_BETWEEN_ENDS = re.compile(rf"\s*(?:[\d:]{{4,5}}\s*)?{RANGE}\s*", re.IGNORECASE)
_BETWEEN_DAYS = re.compile(rf"\s*{_AND}\s*", re.IGNORECASE)
_SLASHED = re.compile(r"(?<![\d/.])(\d\d?)/(\d\d?)(?!\d)")


@dataclass(frozen=True, slots=True)
class _Written:
    """A date as far as the text gives it."""

    start: int
    end: int
    year: int | None
    month: int
    day: int
    last_day: int | None = None
    """Of a range within the month."""
    weekday: int | None = None
    may_be_swapped: bool = False
    """Whether the month might be the day, as in 3/4."""


@cache
def calendar_names(language: str, unit: str) -> dict[str, int]:
    """The numbers of the `months` or the `days` of the week, by their names in the language and in English."""
    numbers = dict(_WORDS["more_months" if unit == "months" else "more_weekdays"])
    for locale in (locale_of(language), Locale("en")):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in getattr(locale, unit)[context][width].items():
                    if re.match(LETTER, name):
                        numbers[name.lower().rstrip(".")] = number
    if unit == "days":
        numbers |= {name: number for number, name in Locale("ja").days["format"]["abbreviated"].items()}
    return numbers


@cache
def _notations(language: str) -> list[re.Pattern[str]]:
    """The surest first: a later one is not tried where an earlier one has matched."""
    weekdays = any_of(name for name in calendar_names(language, "days") if re.match(LETTER, name))
    before = rf"(?:(?<!{LETTER})(?P<weekday>{weekdays})\.?,?\s*(?:the\s)?)?"
    after = rf"(?:\s*\(\s*(?P<weekday_after>{weekdays}|[月火水木金土日])[^()]{{0,4}}\))?"
    month = rf"(?<!{LETTER})(?P<month>{any_of(calendar_names(language, 'months'))})\.?"
    ending, of = any_of(_WORDS["ordinal_endings"]), any_of(_WORDS["before_month_or_year"])
    day = rf"(?P<day>\d\d?)(?!\d|:\d)(?:\s?{ending})?"
    to_day = (
        rf"(?:\s*(?:{RANGE}|{_AND})\s*(?:{weekdays}\.?,?\s*)?(?:the\s)?(?P<last_day>\d\d?)(?!\d|:\d)(?:\s?{ending})?)?"
    )
    year = rf"(?:(?:\s*,\s*|\s+{of}\s+|[\s-]*)(?P<year>{_YEAR})(?!\d))?"
    not_a_day = rf"(?!\s*(?:[ap]\.?m\b|{any_of(calendar_names(language, 'months'))}\.?(?!\s*\d\d?\b)))"
    era = rf"(?P<era>{'|'.join(_WORDS['eras'])})\s*(?P<era_year>\d\d?|元)"
    more_days = rf"(?:\s*(?:{RANGE}|{_AND}|,)\s*(?P<last_day>\d\d?)\s*日(?!間|目)(?:\s*\([^()]{{1,4}}\))?)*"
    patterns = [
        rf"(?:(?:(?P<year>{_YEAR})|{era})\s*年\s*)?(?<!\d)(?P<month>\d\d?)\s*月\s*(?P<day>\d\d?)\s*"
        rf"(?:日|(?=[-~〜・,]\s*\d\d?\s*日)){after}{more_days}",
        rf"{before}(?<![\d/.])(?P<year>{_YEAR})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d){after}",
        rf"{before}(?<![\d:.]){day}{to_day}(?:\s*{of})?[\s-]*{month}(?!\s*\d\d?(?![\d:.]|\s*[ap]m)){year}{after}",
        rf"{before}{month}\s*{day}{after}{to_day}{not_a_day}{year}",
        rf"{before}{month}\s*{day}{year}",
        rf"{before}(?<![\d/.-])(?P<one>\d\d?)(?P<mark>[-/.])(?P<other>\d\d?)(?P=mark)"
        rf"(?P<year>{_YEAR}|(?<!-)\d\d)(?![\d/]|\.\d){after}",
        rf"{before}(?<![\d/.])(?P<one>\d\d?)(?:/|(?P<mark>\.)(?=\d\d?\.(?!\d)(?<=\d\d\.)))(?P<other>\d\d?)(?![\d/]){after}",
    ]
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def find_dates(text: Text, conventions: Conventions) -> list[Found]:
    written = _written_dates(text.text, conventions) if DIGIT.search(text.text) else []
    marked = _marked_dates(text)
    found: list[Found] = []
    while written:
        first = written.pop(0)
        last = None
        if first.last_day:
            last = replace(first, day=first.last_day, weekday=None)
        elif written and _BETWEEN_ENDS.fullmatch(text.text, first.end, written[0].start):
            last = written.pop(0)
        elif written and _BETWEEN_DAYS.fullmatch(text.text, first.end, written[0].start):
            is_next_day = (written[0].month, written[0].day) == (first.month, first.day + 1)
            last = written.pop(0) if is_next_day else None
        found += _range(first, last, conventions) if last else _single(first, conventions)
    # The markup's date stands in where the words give none, or no year.
    stated = [value for value in found if not value.is_inferred or value.part is not Part.WHOLE]
    marked = [value for value in marked if not overlaps(value.start, value.end, stated)]
    return marked + [value for value in found if not overlaps(value.start, value.end, marked)]


def day_comes_first(text: str) -> bool | None:
    """How a text means 3/4, if its other dates show it: 25/12 can only be read in one way."""
    day_first = month_first = 0
    for one, other in _SLASHED.findall(text):
        if (one, other) != ("24", "7"):
            day_first += 12 < int(one) <= 31 and 0 < int(other) <= 12
            month_first += 12 < int(other) <= 31 and 0 < int(one) <= 12
    return None if day_first == month_first else day_first > month_first


def _marked_dates(text: Text) -> list[Found]:
    found = []
    for mark in text.marks:
        if mark.kind == "time" and re.match(rf"{_YEAR}-\d\d-\d\d", mark.value):
            with suppress(ValueError):
                found.append(Found(mark.start, mark.end, date.fromisoformat(mark.value[:10]).isoformat()))
    return found


def _written_dates(text: str, conventions: Conventions) -> list[_Written]:
    found: list[_Written] = []
    for notation in _notations(conventions.language):
        for match in notation.finditer(text):
            if not any(other.start < match.end() and match.start() < other.end for other in found):
                written = _read(match, conventions)
                if written:
                    found.append(written)
    return sorted(found, key=lambda written: written.start)


def _read(match: re.Match[str], conventions: Conventions) -> _Written | None:
    parts = {name: text.lower() for name, text in match.groupdict().items() if text}
    year = int(parts["year"]) if "year" in parts else None
    if "era" in parts:
        year = _WORDS["eras"][parts["era"]] + (int(parts["era_year"]) if parts["era_year"].isdigit() else 1)
    elif year is not None and year < 100:
        year += 2000 if year < 70 else 1900
    weekday = calendar_names(conventions.language, "days").get(parts.get("weekday") or parts.get("weekday_after", ""))
    if "one" in parts:
        return _read_figures(match, year, weekday, conventions)

    name = parts["month"]
    month = int(name) if name.isdigit() else calendar_names(conventions.language, "months").get(name)
    if month is None or (match["month"] == "may" and year is None):  # "5 may attend"
        return None
    day, last_day = int(parts["day"]), int(parts.get("last_day", 0))
    if last_day and last_day <= day:
        # "Week 12 - 3 March" is no range. Where the month comes first, the smaller number is something else.
        day, last_day = (last_day if match.start("day") < match.start("month") else day), 0
    return _Written(*match.span(), year, month, day, last_day or None, weekday)


def _read_figures(
    match: re.Match[str], year: int | None, weekday: int | None, conventions: Conventions
) -> _Written | None:
    """A date in figures only, whose order the language, the page or the figures themselves must settle."""
    one, other = int(match["one"]), int(match["other"])
    is_day_first = conventions.is_day_first
    if conventions.language in listed(_WORDS["month_first"]):
        is_day_first = False
    elif conventions.language != "en" or match["mark"] == ".":
        is_day_first = True
    if match["mark"] == "." and len(match.groupdict().get("year") or "") != 4 and conventions.language == "en":
        return None  # the number of a version or a section
    if max(one, other) > 12:
        if year is None and is_day_first is not (one > 12):
            return None  # a fraction, or 24/7
        is_day_first = one > 12
    month, day = (other, one) if is_day_first else (one, other)
    return _Written(*match.span(), year, month, day, None, weekday, is_day_first is None and one != other)


def _single(written: _Written, conventions: Conventions) -> list[Found]:
    day = _settled(written, conventions.around)
    if day is None:
        return []
    return [Found(written.start, written.end, day.isoformat(), is_inferred=written.year is None)]


def _range(first: _Written, last: _Written, conventions: Conventions) -> list[Found]:
    """A year that one end has holds for the other, which may lie across New Year."""
    crosses_new_year = last.month < first.month
    if first.year is None and last.year is not None:
        first = replace(first, year=last.year - crosses_new_year)
    start = _settled(first, conventions.around)
    end = start and _settled(replace(last, year=last.year or start.year + crosses_new_year), None)
    if not start or not end or not 0 <= (end - start).days <= MAX_RANGE_DAYS:
        return _single(first, conventions) + ([] if first.last_day else _single(last, conventions))
    found = Found(first.start, last.end, start.isoformat(), Part.START, is_inferred=first.year is None)
    return [found, replace(found, value=end.isoformat(), part=Part.END)]


def _settled(written: _Written, around: date | None) -> date | None:
    """The one day that is meant. A missing year is the nearest in which the weekday is right."""
    if written.year is not None:
        years = [written.year]
    elif around:
        years = [around.year - 1, around.year, around.year + 1]
    else:
        return None
    orders = [(written.month, written.day)]
    if written.may_be_swapped:
        orders.append((written.day, written.month))
    days = []
    for year in years:
        for month, day in orders:
            with suppress(ValueError):
                days.append(date(year, month, day))
    if written.weekday is not None and (written.year is None or written.may_be_swapped):
        days = [day for day in days if day.weekday() == written.weekday]
    if len({(day.month, day.day) for day in days}) != 1:
        return None
    return min(days, key=lambda day: abs(day - (around or day)))
