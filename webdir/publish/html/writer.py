"""Rendering pages, and cutting long lists into several."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar
from urllib.parse import unquote

import orjson
from markupsafe import Markup
from w3lib.url import safe_url_string

from webdir.analysis.titles import shortened
from webdir.categories.dimensions import DIMENSIONS
from webdir.options import Options
from webdir.publish.html.theme import Theme
from webdir.publish.html.views import DirectoryView, categories_among, kinds_of

T = TypeVar("T")

Save = Callable[[str, bytes], None]
"""Takes a file's path in the site, and its content."""
Written = dict[str, bool]
"""By the path of each page, whether the sitemap lists it."""

MAX_LIST_BYTES = 36_000
MAX_SITEMAP_URLS = 50_000  # the protocol's limit for one file

_WEB = re.compile(r"https?://(?:www\.)?", re.IGNORECASE)


def as_json(value: object) -> str:
    return orjson.dumps(value).decode()


@dataclass(frozen=True, slots=True)
class Pager:
    """One page's place among those of its list."""

    first: str
    number: int = 1
    count: int = 1
    joint: str = "."
    """What stands before the number in a file's name. No folder id has a full stop."""

    def path_of(self, number: int) -> str:
        return self.first if number == 1 else f"{self.first.removesuffix('.html')}{self.joint}{number}.html"

    @property
    def path(self) -> str:
        return self.path_of(self.number)

    @property
    def near(self) -> list[int]:
        """The pages to link to: both ends, the neighbours, and strides that bring any page within a few clicks."""
        numbers = {1, self.count}
        for step in (0, 1, 2, 10, 100):
            numbers |= {self.number - step, self.number + step}
        return sorted(number for number in numbers if 1 <= number <= self.count)


class Writer:
    def __init__(
        self,
        catalog: DirectoryView,
        theme: Theme,
        options: Options,
        save: Save,
        navigation: Sequence[str],
    ) -> None:
        """`navigation` has the names of the views that every page links to."""
        self.theme, self.save, self.navigation = theme, save, navigation
        self.title = options.title or theme.text("title")
        self.base_url = options.base_url and safe_url_string(options.base_url).rstrip("/") + "/"
        """Empty, or escaped and with a slash at its end."""
        self._assets = theme.assets()
        self.written: Written = {}
        theme.environment.filters.update(
            number="{:,}".format, outside=outside, address=address, kinds=kinds_of, shortened=shortened
        )
        theme.environment.globals.update(
            t=lru_cache(maxsize=1 << 12)(theme.text),
            category=self.category,
            dimensions=DIMENSIONS,
            categories_among=categories_among,
            title=self.title,
            language=theme.language,
            base_url=self.base_url,
            catalog=catalog,
            navigation=navigation,
            language_name=self._language_name,
            assets=frozenset(self._assets),
        )
        self.rows = theme.macros("rows.html")
        """The macros that render one row of a list."""

    def category(self, name: str) -> str:
        return self.theme.strings.get(f"category_{name}", name)

    def _language_name(self, code: str) -> str:
        """Nothing, for a language that the interface has no name for."""
        return self.theme.strings.get(f"language_{code.partition('-')[0]}", "")

    def data(self, name: str, value: object) -> None:
        """Write `search/NAME.js`, for site.js to load. It is a script because a page on `file://` cannot `fetch`."""
        self.encoded_data(name, as_json(value))

    def encoded_data(self, name: str, text: str) -> None:
        self.save(f"search/{name}.js", f"webdir.receive({json.dumps(name)},{text});\n".encode())

    def page(self, template: str, pager: Pager, **context: object) -> None:
        self.unlisted_page(template, pager, **context)
        self.written[pager.path] = True

    def unlisted_page(self, template: str, pager: Pager, **context: object) -> None:
        """Write a page that the sitemap leaves out."""
        self.written[pager.path] = False
        context.setdefault("canonical", pager.path)
        html = self._rendered(template, root="../" * pager.path.count("/"), pager=pager, **context)
        self.theme.check_page(template, html)
        self.save(pager.path, html.encode())

    def pages(self, template: str, path: str, parts: Sequence[Sequence[object]], **context: object) -> None:
        """A page for each part of a list, which the template gets as `rows`. An empty list still has its page."""
        for number, rows in enumerate(parts or [[]], 1):
            self.page(template, Pager(path, number, len(parts) or 1), rows=rows, **context)

    def finish(self) -> None:
        for path, content in self._assets.items():
            self.save(path, content)
        if not self.base_url:
            return
        listed = sorted(path for path, is_listed in self.written.items() if is_listed)
        parts = by_count(listed, MAX_SITEMAP_URLS)
        if len(parts) == 1:
            self._write_sitemap("sitemap.xml", paths=listed, is_index=False)
            return
        names = [f"sitemap.{number}.xml" for number in range(1, len(parts) + 1)]
        self._write_sitemap("sitemap.xml", paths=names, is_index=True)
        for name, paths in zip(names, parts, strict=True):
            self._write_sitemap(name, paths=paths, is_index=False)

    def _write_sitemap(self, path: str, paths: Sequence[str], *, is_index: bool) -> None:
        self.save(path, self._rendered("sitemap.xml", paths=paths, is_index=is_index).encode())

    def _rendered(self, template: str, **context: object) -> str:
        return self.theme.environment.get_template(template).render(context)


def by_count(rows: Sequence[T], limit: int) -> list[Sequence[T]]:
    return [rows[start : start + limit] for start in range(0, len(rows), limit)]


def by_size(sizes: Sequence[int], enough: int) -> list[range]:
    """Runs of neighbours, each of which ends once their sizes add up to enough.

    >>> by_size([2, 2, 9, 1], 4)
    [range(0, 2), range(2, 3), range(3, 4)]
    """
    runs, start, total = [], 0, 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= enough or end == len(sizes):
            runs.append(range(start, end))
            start, total = end, 0
    return runs


def by_weight(rows: Iterable[tuple[str, Markup]]) -> list[list[tuple[str, Markup]]]:
    """Rendered rows, each with its kind, in parts that are light to load, however long their titles and URLs are."""
    parts: list[list[tuple[str, Markup]]] = []
    room = 0
    for row in rows:
        weight = len(row[1].encode())
        if weight > room:
            parts.append([])
            room = MAX_LIST_BYTES
        parts[-1].append(row)
        room -= weight
    return parts


def outside(url: str) -> str:
    """A crawled URL as a link's target. Nothing but http and https may be one."""
    return url if _WEB.match(url) else "#"


def address(url: str) -> str:
    """A URL as people read it, unless its escapes are not UTF-8 or hide control characters."""
    url = url.partition("#:~:")[0]  # only tells the browser where to scroll
    text = unquote(url)
    text = text if text.isprintable() and "\ufffd" not in text else url
    return shortened(_WEB.sub("", text, count=1).removesuffix("/"), 90)
