"""A hit: a URL, with whatever else its source says of the page."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from types import MappingProxyType
from typing import NamedTuple

from webdir.categories.url_parts import parse_url
from webdir.errors import WebdirError
from webdir.page import Link
from webdir.sites.url_tables import FIELD_NAMES, Warn, field_of

_UNDECODED = re.compile("[\ud800-\udfff]")
# Search engines mark the query's words with a pair of these tags. Any other tag may be what the text is about.
_HIGHLIGHT = re.compile(r"<(b|strong|em|mark|span)(?:\s[^<>]*)?>([^<>]*)</\1>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d*)?(?:e\+?0?\d)?", re.IGNORECASE)  # a spreadsheet may write 12 as 1.20E+01
_QUERY_NAMES = ("query", "q", "keyword", "search term")
_RANK_NAMES = ("rank", "position")


class Hit(NamedTuple):
    url: str
    title: str = ""
    snippet: str = ""
    size: int | None = None
    fields: Mapping[str, object] = MappingProxyType({})
    """The whole row or object that it came from."""
    link: Link | None = None
    """The link that it came from, on a saved page."""

    @property
    def page_title(self) -> str:
        """A link's text is shown as its title, but is not the title of the page."""
        return "" if self.link else self.title

    @property
    def query(self) -> str:
        """What was searched for, if the source says."""
        return field_of(self.fields, _QUERY_NAMES)

    @property
    def rank(self) -> int | None:
        """Its place among the hits for that query, if the source says."""
        text = field_of(self.fields, _RANK_NAMES)
        if not _NUMBER.fullmatch(text):
            return None
        number = Decimal(text.replace(",", "."))
        return int(number) if number == int(number) else None

    @property
    def other_fields(self) -> dict[str, object]:
        """The plain values of its row besides the URL, title and snippet, such as a query and a rank."""
        plain = {name: value for name, value in self.fields.items() if name and not isinstance(value, list | dict)}
        for field in ("url", "title", "snippet"):
            present = [name for name in FIELD_NAMES[field] if name in plain]
            if present:
                del plain[present[0]]
        return plain


def hits_from(records: Iterable[tuple[str, Mapping[str, object]]], warn: Warn) -> Iterator[Hit]:
    """A hit for each sound record. A record is its place in the input, and its fields by lower-case name."""
    for place, fields in records:
        try:
            hit = parse_hit(fields)
        except WebdirError as error:
            warn(f"{place}: {error}")
            continue
        if hit.title or hit.snippet:
            hit = hit._replace(title=_without_markup(hit.title), snippet=_without_markup(hit.snippet))
        yield hit


def _without_markup(text: str) -> str:
    plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _HIGHLIGHT.sub(r"\2", text))
    return " ".join(plain.split())


def parse_hit(fields: Mapping[str, object]) -> Hit:
    url, title, snippet, size = (field_of(fields, names) for names in FIELD_NAMES.values())
    if _UNDECODED.search(url + title + snippet):
        raise WebdirError("not Unicode text")
    if not url:
        raise WebdirError("no URL")
    parse_url(url)
    return Hit(url, " ".join(title.split()), " ".join(snippet.split()), _size(size) if size else None, fields)


def _size(text: str) -> int | None:
    """Bytes, from `3072`, `3,072` or `3K`. Anything else, such as a shoe size, is unknown."""
    text = text.lower().removesuffix("bytes").strip()
    if scaled := re.fullmatch(r"(\d{1,9}(?:[.,]\d\d?)?) ?([km])i?b?", text):
        return round(float(scaled[1].replace(",", ".")) * (2**10 if scaled[2] == "k" else 2**20))
    if re.fullmatch(r"\d(?:\.\d+)?e\+?\d\d?", text):
        return round(float(text))
    if whole := re.fullmatch(r"(\d{1,12}(?:[,.'\s]\d{3}){0,4})(?:[.,]00?)?", text):
        return int(re.sub(r"\D", "", whole[1]))
    return None
