"""Checking what someone else says that a page says: the quotation must be on the page, and must hold the value."""

import re
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from itertools import accumulate

from webdir import urls
from webdir.answers.cell import Answer, Origin
from webdir.answers.questions import Question, ValueType
from webdir.answers.retrieval import PageLine, page_lines
from webdir.answers.short_passages import MAX_TEXT_LENGTH
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import SiteText, SourcePage
from webdir.answers.statements import is_struck, part_of, quotable_part
from webdir.answers.values import find_values, same_value
from webdir.answers.values.amounts import bare_amount, named_currency
from webdir.answers.values.contacts import phone_number
from webdir.answers.values.found import Conventions, Found, same_width
from webdir.page.content import Text, joined
from webdir.text.phrases import bare

CLAIM_CONFIDENCE = 0.9
MAX_CLAIMED_LENGTH = 600
MAX_YEARS_OFF = 1

_GAP = re.compile(r"…|\.\.\.|\n")


@dataclass(frozen=True, slots=True)
class Claim:
    url: str
    quote: str
    """Case, spaces and punctuation do not matter. Something may be left out at an ellipsis or a line's end."""
    value: str


class Refusal(Enum):
    BAD_VALUE = auto()
    """It is not a value of the question's type."""
    NO_SUCH_PAGE = auto()
    QUOTE_NOT_ON_PAGE = auto()
    VALUE_NOT_IN_QUOTE = auto()


@dataclass(frozen=True, slots=True)
class Stretch:
    """The part of one line that a quotation covers."""

    line: PageLine
    start: int
    end: int


def check_claim(site: SiteText, question: Question, claim: Claim) -> Answer | Refusal:
    """The answer has the page's own wording of the quotation, with what is struck out in it."""
    claimed = typed_value(claim.value, question.type)
    if claimed is None:
        return Refusal.BAD_VALUE
    page = page_at(site, claim.url)
    if page is None:
        return Refusal.NO_SUCH_PAGE
    places = places_of(claim.quote, page)
    for stretches in places:
        held = _held_value(claimed, question.type, stretches, page, site)
        if held:
            found, stretch = held
            answer = quoting(stretches, page, Answer(question.id, site.id, found.value, found.currency), stretch)
            is_year_inferred = found.is_inferred and question.type is ValueType.DATE
            return replace(answer, confidence=CLAIM_CONFIDENCE, origin=Origin.MODEL, is_year_inferred=is_year_inferred)
    return Refusal.VALUE_NOT_IN_QUOTE if places else Refusal.QUOTE_NOT_ON_PAGE


def typed_value(typed: str, value_type: ValueType) -> Found | None:
    """A value as a person or a model gives it, if it is one value of the type and can be read in only one way."""
    text = " ".join(typed.split())
    if value_type is ValueType.TEXT:
        return Found(0, 0, text) if bare(text) and len(text) <= MAX_TEXT_LENGTH else None
    text = same_width(text)
    if value_type is ValueType.PHONE:
        number = phone_number(text) if re.fullmatch(r"[-+\d ()./‐‑–]+", text) else ""
        return Found(0, 0, number) if number else None
    if value_type in (ValueType.MONEY, ValueType.NUMBER) and re.fullmatch(r"\d{1,15}(\.\d{1,6})?", text):
        return Found(0, 0, text if value_type is ValueType.NUMBER else bare_amount(Decimal(text)))
    # Japanese conventions read a time as it is written, and 2027/3/1 as everyone does.
    conventions = Conventions("ja" if value_type is ValueType.TIME else "en", currency="")
    found = find_values(value_type, Text(text), conventions)
    is_negative = text.startswith(("-", "−"))
    return found[0] if len(found) == 1 and not is_negative else None


def page_at(site: SiteText, url: str) -> SourcePage | None:
    with suppress(ValueError):
        key = urls.page_key(url)
        return next((page for page in site.pages if page.url == url or urls.page_key(page.url) == key), None)
    return None


def places_of(quote: str, page: SourcePage) -> list[list[Stretch]]:
    """Each place where the page has the quotation. Its pieces must stand in order, under one heading."""
    pieces = [bare(piece) for piece in _GAP.split(quote) if bare(piece)]
    if not pieces or sum(map(len, pieces)) > MAX_CLAIMED_LENGTH:
        return []
    lines = page_lines(page)
    letters = ["".join(map(bare, line.text.text)) for line in lines]
    offsets = [0, *accumulate(map(len, letters))]
    whole = "".join(letters)

    places = []
    for first in list(re.finditer(re.escape(pieces[0]), whole))[:20]:
        spans = [first.span()]
        for piece in pieces[1:]:
            start = whole.find(piece, spans[-1][1])
            if start < 0:
                break
            before, after = (lines[bisect_right(offsets, place) - 1] for place in (spans[-1][1] - 1, start))
            if start > spans[-1][1] and before.passage is not after.passage:
                break
            spans.append((start, start + len(piece)))
        else:
            places.append([stretch for span in spans for stretch in _stretches(lines, offsets, *span)])
    return places


def _stretches(lines: list[PageLine], offsets: list[int], start: int, end: int) -> list[Stretch]:
    """From places among the page's letters and digits to places in its lines."""
    stretches = []
    for number in range(bisect_right(offsets, start) - 1, bisect_right(offsets, end - 1)):
        places = [place for place, character in enumerate(lines[number].text.text) for _ in bare(character)]
        covered = places[max(0, start - offsets[number]) : end - offsets[number]]
        if covered:
            stretches.append(Stretch(lines[number], covered[0], covered[-1] + 1))
    return stretches


def quoting(stretches: list[Stretch], page: SourcePage, answer: Answer, main: Stretch | None = None) -> Answer:
    """The answer with this source. A short line is quoted whole, so that nothing which qualifies the value is lost."""
    parts: dict[int, Text] = {}
    for stretch in stretches:
        length = max(200, stretch.end - stretch.start + 40)
        if id(stretch.line) not in parts or stretch is main:
            parts[id(stretch.line)] = quotable_part(stretch.line.text, stretch.start, stretch.end, length)
    quote, passage = joined(list(parts.values()), " | "), (main or stretches[-1]).line.passage
    context = tuple(heading for heading in passage.trail[-1:] if heading not in quote.text)
    return replace(answer, quote=quote, context=context, url=page.url, link=passage.link(page.url))


def _held_value(
    claimed: Found, value_type: ValueType, stretches: list[Stretch], page: SourcePage, site: SiteText
) -> tuple[Found, Stretch] | None:
    if value_type is ValueType.TEXT:
        live = "".join(part_of(one.line.text, one.start, one.end).live for one in stretches)
        return (claimed, stretches[-1]) if bare(claimed.value) in bare(live) else None
    for stretch in stretches:
        # The whole line is read, or "$50" would be found in "$500".
        text = stretch.line.text
        values = _values_in(stretch, claimed, value_type, page, site)
        for found in values:
            is_quoted = found.start < stretch.end and stretch.start < found.end
            is_replaced = is_struck(text, found) and not all(is_struck(text, other) for other in values)
            if is_quoted and not is_replaced and same_value(found.value, claimed.value, value_type):
                return found, stretch
    return None


def _values_in(
    stretch: Stretch, claimed: Found, value_type: ValueType, page: SourcePage, site: SiteText
) -> list[Found]:
    """Every way in which the line's values can be read. Where the page leaves something open, the claim settles it."""
    text, conventions = stretch.line.text, Conventions(page.language)
    values = find_values(value_type, text, conventions)
    if value_type is ValueType.DATE:
        known = SiteReading(site).date_conventions(page)
        day = date.fromisoformat(claimed.value)
        around = day if known.around is None or abs(day.year - known.around.year) <= MAX_YEARS_OFF else known.around
        for is_day_first in (True, False) if known.is_day_first is None else (known.is_day_first,):
            values += find_values(value_type, text, replace(known, around=around, is_day_first=is_day_first))
    elif value_type is ValueType.MONEY:
        currency = named_currency(same_width(stretch.line.passage.text)) or ""
        values += [replace(number, currency=currency) for number in find_values(ValueType.NUMBER, text, conventions)]
    elif value_type is ValueType.TIME:
        for match in re.finditer(r"(?<![\d:])(\d\d?)[ :.](\d\d)(?!\d|\s*[apAP]\.?[mM])", same_width(text.text)):
            hours = {int(match[1])} if match[1].startswith("0") else {int(match[1]), int(match[1]) + 12}
            values += [Found(*match.span(), f"{hour:02}:{match[2]}") for hour in hours]
    elif value_type is ValueType.PHONE:
        for match in re.finditer(r"\+?\d[-\d ().]{5,20}\d", same_width(text.text)):
            values.append(Found(*match.span(), phone_number(match[0])))
    return values
