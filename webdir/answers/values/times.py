"""Times of day and their ranges, as 24-hour HH:MM."""

import re
from dataclasses import dataclass, replace

from webdir.answers.knowledge import listed
from webdir.answers.values.found import LETTER, NOTATION, RANGE, Conventions, Found, Part, any_of, overlaps
from webdir.page.content import Text

LAST_AFTERNOON_HOUR = 6
"""In English, "2:30" with no "am" or "pm" and no leading zero is in the afternoon, up to this hour."""

_WORDS = NOTATION["time"]
_AFTERNOON = listed(_WORDS["afternoon"])
_HALF = any_of(listed(_WORDS["morning"]) + _AFTERNOON)
_CLOCK = re.compile(
    rf"(?<!{LETTER})(?P<named>(?a:{any_of(_WORDS['named'])}))"
    r"|(?:(?P<half_before>午前|午後)\s*)?(?<![\d:/$€£¥+])(?<!\d[.,])(?P<hour>\d\d?)"
    r"(?:(?P<mark>[:.h])(?P<minute>\d\d)(?::\d\d)?|\s*(?P<kanji>時)(?!間)(?:\s*(?P<kanji_minute>\d\d?)\s*分|(?P<half_past>半))?)?"
    rf"(?![\d%]|[./]\d|\s*時間)(?:\s*(?:(?P<half>{_HALF})|(?P<oclock>{any_of(_WORDS['oclock'])})|(?P<noon>noon)))?",
    re.IGNORECASE,
)
_BETWEEN_ENDS = re.compile(rf"\s*{RANGE}\s*", re.IGNORECASE)
_UTC_OFFSET = re.compile(r"(?:UTC|GMT|\d:\d\d:\d\d(?:\.\d+)?)\s?[-−]$")
_HINT = re.compile(rf"\d\s*(?:[:.h時]|{_HALF}|{any_of(_WORDS['oclock'])})|{any_of(_WORDS['named'])}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Clock:
    start: int
    end: int
    hour: int
    minute: int
    is_afternoon: bool | None
    is_sure: bool
    """False for "9" or "9.30", which are times only at one end of a range."""
    is_padded: bool = False

    @property
    def minutes(self) -> int:
        hour = self.hour
        if self.is_afternoon is not None and hour <= 12:
            hour = hour % 12 + 12 * self.is_afternoon
        return hour * 60 + self.minute


def find_times(text: Text, conventions: Conventions) -> list[Found]:
    clocks = _clocks(text.text, conventions) if _HINT.search(text.text) else []
    found = []
    while clocks:
        first = clocks.pop(0)
        if clocks and _is_range(first, clocks[0], text.text):
            last = clocks.pop(0)
            start, end = _range(first, last, conventions)
            found.append(Found(first.start, last.end, _written(start), Part.START))
            found.append(Found(first.start, last.end, _written(end), Part.END))
        elif first.is_sure:
            found.append(Found(first.start, first.end, _written(_usual(first, conventions).minutes)))
    for mark in text.marks:
        marked = re.search(r"(?:^|[T ])((?:[01]\d|2[0-3]):[0-5]\d)(?::[\d.]+)?$", mark.value)
        if mark.kind == "time" and marked and not overlaps(mark.start, mark.end, found):
            found.append(Found(mark.start, mark.end, marked[1]))
    return found


def _clocks(text: str, conventions: Conventions) -> list[_Clock]:
    clocks = []
    for match in _CLOCK.finditer(text):
        if match["named"]:
            hour, minute = map(int, _WORDS["named"][match["named"].lower()].split(":"))
            clocks.append(_Clock(*match.span(), hour, minute, None, is_sure=True, is_padded=True))
            continue
        hour = int(match["hour"])
        minute = 30 if match["half_past"] else int(match["minute"] or match["kanji_minute"] or 0)
        if hour > 24 or minute > 59 or _UTC_OFFSET.search(text, max(0, match.start() - 16), match.start()):
            continue
        half = (match["half"] or match["half_before"] or "").lower()
        is_duration = conventions.language == "en" and not match["minute"] and match["oclock"] in ("h", "hrs")
        has_sign = bool(half or match["kanji"] or match["noon"] or match["oclock"]) and not is_duration
        is_afternoon = half in _AFTERNOON if half else None
        is_sure = has_sign or match["mark"] in (":", "h")
        clocks.append(_Clock(*match.span(), hour, minute, is_afternoon, is_sure, match["hour"].startswith("0")))
    return clocks


def _is_range(first: _Clock, last: _Clock, text: str) -> bool:
    if not _BETWEEN_ENDS.fullmatch(text, first.end, last.start):
        return False
    if first.is_sure or last.is_sure:
        # "May 5 - 10:00" is a day and a time. A bare hour counts only before one that is not in 24-hour form.
        is_bare = text[first.start : first.end].isdigit()
        return not is_bare or not text[last.end - 1].isdigit() or " " not in text[first.end : last.start]
    both_have_minutes = "." in text[first.start : first.end] and "." in text[last.start : last.end]
    return both_have_minutes and first.minute % 5 == last.minute % 5 == 0


def _range(first: _Clock, last: _Clock, conventions: Conventions) -> tuple[int, int]:
    """The "pm" of "2-3:20pm" holds for both ends, and that of "11-1pm" does not."""
    if first.is_afternoon is None and last.is_afternoon is not None:
        first = replace(first, is_afternoon=last.is_afternoon)
        if first.minutes > last.minutes:
            first = replace(first, is_afternoon=not last.is_afternoon)
    start, end = _usual(first, conventions).minutes, last.minutes
    if last.is_afternoon is None and not last.is_padded and end < start < end + 12 * 60:
        end += 12 * 60
    return start, end


def _usual(clock: _Clock, conventions: Conventions) -> _Clock:
    is_open = clock.is_afternoon is None and not clock.is_padded and conventions.language == "en"
    return replace(clock, is_afternoon=True) if is_open and 0 < clock.hour <= LAST_AFTERNOON_HOUR else clock


def _written(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"
