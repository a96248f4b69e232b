"""Answers from a folder that `wget --mirror` wrote: a folder for each host, and in it a file for each URL."""

import mimetypes
import os
import re
from pathlib import Path
from urllib.parse import unquote

from webdir import urls
from webdir.crawl.archives.capture import Capture

_HOST = re.compile(r"([\w-]+(\.[\w-]+)+|localhost|\[?[\da-f]*:[\da-f:]+\]?)([:+]\d+)?", re.IGNORECASE)
_QUERY_ON_WINDOWS = re.compile(r"@(?=[^/@]*=[^/]*$)")
_ESCAPED_QUERY = re.compile(r"(?:%3F|@(?=[^/]*=))([^/]*?)(?:\.html)?$", re.IGNORECASE)


class MirrorArchive:
    """The folders are listed once, so a URL can never lead to a file outside them."""

    def __init__(self) -> None:
        self._files: dict[str, Path] = {}
        """By host and path, with the query, spelled as `_name` spells a URL."""

    def add(self, folder: Path) -> bool:
        """Takes the folder that wget wrote into, or one host's folder. Returns whether it is either."""
        folder = folder.resolve()
        hosts = [child for child in sorted(folder.iterdir()) if child.is_dir() and _HOST.fullmatch(child.name)]
        if _HOST.fullmatch(folder.name) and (not hosts or (folder / "index.html").exists()):
            hosts = [folder]
        for host in hosts:
            self._add_host(host)
        return bool(hosts)

    def _add_host(self, host: Path) -> None:
        host_name = host.name.lower().replace("+", ":").removeprefix("www.")
        for folder, _, names in os.walk(host):
            for name in names:
                file = Path(folder, name)
                if not file.is_symlink():
                    path = _QUERY_ON_WINDOWS.sub("?", file.relative_to(host).as_posix())
                    self._files[f"{host_name}/{_unescaped(path)}"] = file

    def close(self) -> None:
        pass

    def get(self, url: str, max_bytes: int) -> Capture | None:
        """`max_bytes` bounds what is read of the body."""
        original = _before_conversion(url)
        if original != url and self._file_of(original):
            return Capture(301, [("Location", original)])
        if file := self._file_of(url):
            with file.open("rb") as stream:
                return Capture(200, _content_type(url), stream.read(max_bytes))
        path, mark, query = url.partition("?")
        other = path.removesuffix("/") if path.endswith("/") else f"{path}/"
        if self._file_of(other + mark + query):
            return Capture(301, [("Location", other + mark + query)])
        return None

    def _file_of(self, url: str) -> Path | None:
        name = _name(url)
        # `--backup-converted` keeps a page as the server sent it, and `--adjust-extension` adds `.html`.
        candidates = [f"{name}.orig", name, f"{name}.html.orig", f"{name}.html"]
        return next((self._files[candidate] for candidate in candidates if candidate in self._files), None)


def _name(url: str) -> str:
    place, mark, query = url.partition("://")[2].removeprefix("www.").partition("?")
    return _unescaped(place + ("index.html" if place.endswith("/") else "") + mark + query)


def _unescaped(name: str) -> str:
    """wget unescapes a URL, but for the characters that the system does not allow in a file's name."""
    return unquote(name, errors="surrogateescape")


def _before_conversion(url: str) -> str:
    """`--convert-links` makes each link name a file. This is the address on the web, as far as the name tells.

    >>> _before_conversion("http://example.org/index.html%3Fpage=2.html")
    'http://example.org/?page=2'
    """
    if "?" in url:
        return url
    query = ""
    if escaped := _ESCAPED_QUERY.search(url):
        url, query = url[: escaped.start()], "?" + escaped[1].replace("%25", "%")
    if urls.is_page_file(url.removesuffix(".html")):
        url = url.removesuffix(".html")  # `news.php.html`
    return (url.removesuffix("index.html") if url.endswith("/index.html") else url) + query


def _content_type(url: str) -> list[tuple[str, str]]:
    """wget keeps no headers. Without this one, the bytes decide whether it is a page."""
    media = mimetypes.guess_type(urls.location(url))[0] if urls.is_file(url) or url.endswith(".xhtml") else None
    return [("Content-Type", media)] if media else []
