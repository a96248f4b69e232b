"""A hit: a URL, with whatever else its source says of the page."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from webdir.categories.url_parts import parse_url
from webdir.errors import WebdirError
from webdir.page import Link

# The names that search engines and spreadsheets give each field, the best first.
FIELD_NAMES = {
    "url": ("url", "urls", "link", "href", "uri", "address", "website", "adresse", "adresa", "odkaz"),
    "title": ("title", "name", "titel", "název", "titulek", "タイトル"),
    "snippet": ("snippet", "content", "description", "body", "beschreibung", "popis", "説明"),
    "size": ("size", "bytes"),
}

_UNDECODED = re.compile("[\ud800-\udfff]")

Warn = Callable[[str], None]
"""Is told, in one line, of each piece of input that is skipped."""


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
            yield parse_hit(fields)
        except WebdirError as error:
            warn(f"{place}: {error}")


def parse_hit(fields: Mapping[str, object]) -> Hit:
    url, title, snippet, size = (_first(fields, names) for names in FIELD_NAMES.values())
    if _UNDECODED.search(url + title + snippet):
        raise WebdirError("not Unicode text: save the file as UTF-8")
    if not url:
        raise WebdirError("no URL")
    parse_url(url)
    return Hit(url, " ".join(title.split()), " ".join(snippet.split()), _size(size) if size else None, fields)


def _first(fields: Mapping[str, object], names: tuple[str, ...]) -> str:
    for name in names:
        value = fields.get(name)
        if isinstance(value, str | int | float):
            return str(value).replace("\0", "").strip()
    return ""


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
