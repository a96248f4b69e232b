"""The bookmarks that browsers export: as HTML, which all write, or in the JSON of Chrome and Firefox."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

_DOCTYPE = re.compile(r"<!DOCTYPE\s+NETSCAPE-Bookmark-file", re.IGNORECASE)
_WEB_URL = re.compile("https?://", re.IGNORECASE)


class Bookmark(NamedTuple):
    url: str
    title: str


def is_bookmarks_html(text: str) -> bool:
    return _DOCTYPE.search(text[:1000]) is not None


def is_bookmarks_json(document: object) -> bool:
    """Chrome's file has `roots`, and a backup of Firefox's has `root`."""
    return isinstance(document, dict) and ("roots" in document or document.get("root") == "placesRoot")


def html_bookmarks(text: str) -> list[Bookmark]:
    """Those that lead to the web. A browser also keeps scripts, saved searches and its own pages there."""
    parser = _LinkParser()
    parser.feed(text)
    parser.close()
    return [Bookmark(url, "".join(pieces)) for url, pieces in parser.links if _WEB_URL.match(url)]


def json_bookmarks(document: object) -> Iterator[Bookmark]:
    waiting = [document]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, dict):
            url = node.get("url") or node.get("uri")
            if isinstance(url, str) and _WEB_URL.match(url):
                yield Bookmark(url, str(node.get("name") or node.get("title") or ""))
            roots = node.get("roots")
            waiting.append(list(roots.values()) if isinstance(roots, dict) else node.get("children"))


class _LinkParser(HTMLParser):
    """The format never closes its `<DT>` and `<p>`, so a parser that builds a tree would nest them past its limit."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[tuple[str, list[str]]] = []
        """Each link's URL, and the pieces of its text."""
        self._in_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.links.append(((dict(attrs).get("href") or "").strip(), []))
            self._in_link = True

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._in_link = False

    def handle_data(self, data: str) -> None:
        if self._in_link:
            self.links[-1][1].append(data)
