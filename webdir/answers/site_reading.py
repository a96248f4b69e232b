"""A site's statements, read with what the site takes for granted: its year, its language and its order of dates."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from itertools import islice
from statistics import median_low
from urllib.parse import urlsplit

from webdir.answers.keywords import Query
from webdir.answers.lexicon import terms_of
from webdir.answers.questions import ValueType
from webdir.answers.short_passages import pieces_of, short_passages
from webdir.answers.site_text import PAGES_PER_QUESTION, SiteText, SourcePage, promise
from webdir.answers.statements import MAX_LABEL_LENGTH, Finder, Statement, line_statements, placed_lines
from webdir.answers.table_statements import table_statements
from webdir.answers.values import find_values
from webdir.answers.values.amounts import named_currency
from webdir.answers.values.dates import day_comes_first
from webdir.answers.values.found import Conventions, Found, same_width
from webdir.page.content import Line, Passage, Table, Text

MIN_DATES_OF_A_PAGE = 2
PAGES_PER_TEXT_QUESTION = 15
"""Fewer than for other types, since any line may be the answer."""
MAX_OF_A_PAGE = 500
MAX_UNFILED_LENGTH = 8_000
"""How many characters are read of a deep page that is in no folder. Long ones are mostly articles and lists."""

_SHORT_YEAR = re.compile(r"/[a-z-]*[a-z]{2}-?([12]\d)$")
_YEAR = re.compile(r"(?<!\d)(?:199\d|20[0-4]\d)(?!\d)")


def year_in(text: str) -> int | None:
    """The year that a name or an address has. Of "2025-2026", the first."""
    match = _YEAR.search(same_width(text))
    return int(match[0]) if match else None


class SiteReading:
    """Finds the values of each type once, however many questions ask for that type."""

    def __init__(self, site: SiteText) -> None:
        self.site = site
        self.passages: dict[SourcePage, list[Passage]] = {}
        """A passage that several pages have is read on the first of them only."""
        self._copies: Counter[int] = Counter()
        self._statements: dict[tuple[SourcePage, ValueType], list[Statement]] = {}
        self._conventions: dict[SourcePage, Conventions] = {}

        first_copies: dict[tuple[str, str], Passage] = {}
        for page in site.pages:
            self.passages[page] = []
            length = 0
            for passage in page.passages:
                if length > MAX_UNFILED_LENGTH and passage.area == "body" and page.depth > 1 and not page.folders:
                    continue
                text = passage.text
                first = first_copies.setdefault((passage.heading.text, text), passage)
                self._copies[id(first)] += 1
                if first is passage or not passage.blocks:
                    self.passages[page].append(passage)
                    length += len(text)

    def copies_of(self, passage: Passage) -> int:
        return self._copies[id(passage)] or 1

    def statements(self, query: Query) -> list[Statement]:
        """Those on the question's own likeliest pages, so that a further question changes little for the others."""
        value_type = query.question.type
        count = PAGES_PER_TEXT_QUESTION if value_type is ValueType.TEXT else PAGES_PER_QUESTION
        likeliest = sorted(self.site.pages, key=lambda page: -promise(page, query))[:count]
        statements = []
        for page in self.site.pages:
            if page in likeliest:
                if (page, value_type) not in self._statements:
                    self._statements[page, value_type] = self._read(page, value_type)
                statements += self._statements[page, value_type]
        return list(short_passages(statements, query)) if value_type is ValueType.TEXT else statements

    def _read(self, page: SourcePage, value_type: ValueType) -> list[Statement]:
        if value_type is not ValueType.TEXT:
            return _statements_of(page, self.passages[page], partial(self.values, value_type, page))[:MAX_OF_A_PAGE]
        # The footer has the address, and must not be what a long page loses.
        passages = sorted(self.passages[page], key=lambda passage: passage.area == "body")
        return list(islice(pieces_of(page, passages), MAX_OF_A_PAGE))

    def values(self, value_type: ValueType, page: SourcePage, text: Text, around: str = "") -> list[Found]:
        """`around` is the text around a table's cell, by which a bare number may be known for a price."""
        conventions = Conventions(page.language, (urlsplit(page.url).hostname or "").rpartition(".")[2])
        if value_type is ValueType.DATE:
            conventions = self.date_conventions(page)
        elif value_type is ValueType.MONEY and around:
            conventions = replace(conventions, currency=_currency_of_table(around))
        return find_values(value_type, text, conventions)

    @cached_property
    def year(self) -> int | None:
        """The year that the site is about, if it is about one."""
        titles = [page.title for page in self.site.pages if page.depth == 0]
        return year_in(" ".join([self.site.name, *titles, self.site.id]))

    def year_of(self, page: SourcePage) -> int | None:
        """The year that a page is about or was posted in, if its title or address has one."""
        return year_in(page.title) or year_in(page.url.partition(self.site.id)[2])

    def date_conventions(self, page: SourcePage) -> Conventions:
        if page not in self._conventions:
            is_day_first = day_comes_first(" ".join(passage.text for passage in page.passages))
            if is_day_first is None:
                is_day_first = self._is_day_first
            self._conventions[page] = Conventions(page.language, "", self._around(page), is_day_first)
        return self._conventions[page]

    @cached_property
    def _is_day_first(self) -> bool | None:
        return day_comes_first(" ".join(passage.text for passages in self.passages.values() for passage in passages))

    def _around(self, page: SourcePage) -> date | None:
        """The middle of the page's full dates, or else of the site's, as far as they fit the year that is known."""
        year = self.year_of(page) or self.year
        own = self._full_dates[page]
        everywhere = [day for days in self._full_dates.values() for day in days]
        if year:
            for days in (own, everywhere):
                fitting = [day for day in days if day.year == year or (days is own and day.year == year - 1)]
                if len(fitting) >= MIN_DATES_OF_A_PAGE:
                    return median_low(fitting)
            return date(year, 7, 1)
        if own:
            return median_low(own)
        year = self._hinted_year(page)
        return date(year, 7, 1) if year else max(everywhere, default=None)

    def _hinted_year(self, page: SourcePage) -> int | None:
        """That of the first headings, or of an address such as /summit-24/."""
        start = self.site.pages[0]
        headings = " ".join(passage.heading.text for each in (page, start) for passage in each.passages[:4])
        if year := year_in(headings):
            return year
        short = _SHORT_YEAR.search(self.site.id)
        return 2000 + int(short[1]) if short else None

    @cached_property
    def _full_dates(self) -> dict[SourcePage, list[date]]:
        dates: dict[SourcePage, list[date]] = {}
        for page, passages in self.passages.items():
            dates[page] = []
            for passage in passages:
                for line in (passage.heading, *passage.lines()):
                    if passage.area != "footer" and _YEAR.search(line.text):
                        found = find_values(ValueType.DATE, line, Conventions(page.language))
                        dates[page] += [date.fromisoformat(value.value) for value in found]
        return dates


def _currency_of_table(around: str) -> str | None:
    currency = named_currency(same_width(around))
    if currency is None and not {"price", "register"}.isdisjoint(terms_of(around).concepts):
        return ""
    return currency


def _statements_of(page: SourcePage, passages: list[Passage], find: Finder) -> list[Statement]:
    """In the order of the passages."""
    statements = list(line_statements(page, placed_lines(passages), find))
    for passage in passages:
        lead = ""
        for block in passage.blocks:
            if isinstance(block, Table):
                statements += table_statements(page, passage, block, block.caption.text or lead, find)
            lead = block.text if isinstance(block, Line) and len(block.text) <= MAX_LABEL_LENGTH else ""
    order = {id(passage): number for number, passage in enumerate(passages)}
    return sorted(statements, key=lambda statement: order[id(statement.passage)])
